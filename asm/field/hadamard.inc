; H(x, y, z, t) = (x + y + z + t, x - y + z - t, x + y - z - t, x - y - z + t), as routines (r, a).
; a has magnitude 1, and r has HADAMARD_MAGNITUDE.  r may be a.
;
; A vector core takes one pass over the limbs, and carries each result once.  On avx2 four limbs and a
; carry of 3 just fit a lane, as a limb has 29 bits at most.

%macro BUTTERFLY 3                      ; sum, a, b.  a becomes the difference.
    LIMB_ADD %1, %2, %3
    LIMB_SUB %2, %2, %3
%endmacro

%macro FINISH_COORDINATE 3              ; index, register, distance.  rcx points at a multiple of p.
    %if %1
        KEEP_POSITIVE %2, %2, WORD_OF(rcx)
    %endif
    CARRY   %2, %1, this_limb
    MOVE    LIMB_OF(rdi + %1 * ELEMENT + %3), %2
%endmacro

%macro HADAMARD_STEP 1                  ; distance of re or im
    MOVE    v0, LIMB_OF(rsi + %1)
    MOVE    v1, LIMB_OF(rsi + ELEMENT + %1)
    BUTTERFLY vector(4), v0, v1
    MOVE    v1, LIMB_OF(rsi + 2 * ELEMENT + %1)
    MOVE    v2, LIMB_OF(rsi + 3 * ELEMENT + %1)
    BUTTERFLY v3, v1, v2
    BUTTERFLY v2, vector(4), v3
    BUTTERFLY v3, v0, v1
    FINISH_COORDINATE 0, v2, %1
    FINISH_COORDINATE 1, v3, %1
    FINISH_COORDINATE 2, vector(4), %1
    FINISH_COORDINATE 3, v0, %1
%endmacro

; The transform within one element, on lists of two or four lanes.  mask_1 has all but each list's first.
%macro ACROSS_STEP 2                    ; length of a list, distance of re or im
    %if %1 == 4
        MOVE    v0, LIMB_OF(rsi + %2)
        LANE_BUTTERFLY 1, v1, v0, v2
    %else
        MOVE    v1, LIMB_OF(rsi + %2)
    %endif
    LANE_BUTTERFLY %1 / 2, v0, v1, v2
    %if !DOUBLES
        BROADCAST v1, WORD_OF(rcx)
        IN_LANES LANE_ADD, v0, mask_1, v1
    %endif
    CARRY   v0, 0, this_limb
    MOVE    LIMB_OF(rdi + %2), v0
%endmacro

; The transform of length two, over Fp: (a, b) in neighbouring lanes become (a + b, a - b).  rcx points at
; a multiple of p, as for lazy_sub, and the magnitude doubles.
%macro ADDSUB_ACROSS_ROUTINE 0
    ROUTINE addsub_across
        PREPARE_CARRIES
        PREPARE_BUTTERFLIES
        LANE_MASK mask_1, 0xaa
        EACH_LIMB LIMBS, ACROSS_STEP 2, 0
    ENDROUTINE
%endmacro

; Words carry through the flags, so each sum is a pass.  The frame holds x + y and x - y.
%macro HADAMARD_IN_WORDS 1
    %define %%r(k) rdi + k * ELEMENT + %1
    %define %%a(k) rsi + k * ELEMENT + %1
    EACH_LIMB LIMBS, ADD_STEP rsp, %%a(0), %%a(1)
    CORE_SUB LIMBS, rsp + FP_BYTES, %%a(0), %%a(1)
    EACH_LIMB LIMBS, ADD_STEP %%r(0), %%a(2), %%a(3)
    EACH_LIMB LIMBS, SUB_STEP %%r(1), %%a(2), %%a(3)
    CORE_SUB LIMBS, %%r(2), rsp, %%r(0)
    EACH_LIMB LIMBS, SUB_STEP %%r(3), rsp + FP_BYTES, %%r(1)
    EACH_LIMB LIMBS, ADD_STEP %%r(0), rsp, %%r(0)
    EACH_LIMB LIMBS, ADD_STEP %%r(1), rsp + FP_BYTES, %%r(1)
%endmacro

%macro HADAMARD_ROUTINES 0
%if VECTOR
    %if HADAMARD_MAGNITUDE < 4
        %fatal a vector core has no room for a sum of four values
    %endif
    ROUTINE hadamard
        PREPARE_CARRIES
        POINT_AT_MULTIPLE rcx, 2
        EACH_LIMB LIMBS, HADAMARD_STEP 0
        EACH_LIMB LIMBS, HADAMARD_STEP FP_BYTES
    ENDROUTINE

    ROUTINE hadamard_across
        PREPARE_CARRIES
        PREPARE_BUTTERFLIES
        LANE_MASK mask_1, 0xee
        POINT_AT_MULTIPLE rcx, 2
        EACH_LIMB LIMBS, ACROSS_STEP 4, 0
        EACH_LIMB LIMBS, ACROSS_STEP 4, FP_BYTES
    ENDROUTINE
%elif HADAMARD_MAGNITUDE == 4
    ROUTINE hadamard
        FRAME   2 * FP_BYTES
        POINT_AT_MULTIPLE rcx, 2
        HADAMARD_IN_WORDS 0
        HADAMARD_IN_WORDS FP_BYTES
    ENDROUTINE
%else                                   ; too few spare bits, so each sum is reduced
    KERNEL hadamard, r, a
        TYPED   {0, 1, 2, 3}, r, a
        LOCALS  s, d, u, v
        ADDSUB  s, d, a.0, a.1
        ADDSUB  u, v, a.2, a.3
        ADDSUB  r.0, r.2, s, u
        ADDSUB  r.1, r.3, d, v
    ENDKERNEL
%endif
%endmacro
