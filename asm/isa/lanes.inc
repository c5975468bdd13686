; What moves whole limbs between vectors and lanes, whatever a limb means.
; Secret masks only ever blend registers: no load or store is masked by one.

%if HALVES
    %include "isa/ymm.inc"
%else
    %include "isa/zmm.inc"
%endif

%define v0 vector(0)
%define v1 vector(1)
%define v2 vector(2)
%define v3 vector(3)

; In a narrow table, item k stands in lanes 2k and 2k + 1, and again every 2 * WIDTH lanes.
; avx2 has two items at most, and avoids pdep and pext: they need BMI2, and are not constant-time on Zen 2.
%define FIRST_LANES (0x55 & ((1 << (2 * WIDTH)) - 1))

; mask_1 = the lanes of the items in the mask.
%macro PREPARE_MASK 1
    %if NARROW && HALVES
        and     %1, (1 << WIDTH) - 1
        mov     eax, %1
        and     eax, 2
        add     %1, eax
        imul    %1, 0xff / FIRST_LANES
    %elif NARROW
        mov     eax, FIRST_LANES
        pdep    %1, %1, eax
        imul    %1, 0xff / FIRST_LANES
    %endif
    SET_MASK mask_1, %1
%endmacro

; eax = the items whose lanes are all in the mask eax.
%macro ITEMS_OF_LANES 0
    %if NARROW
        mov     ecx, eax
        shr     ecx, 1
        and     eax, ecx
    %endif
    %if NARROW && HALVES
        and     eax, FIRST_LANES
        mov     ecx, eax
        shr     ecx, 1
        or      eax, ecx
        and     eax, 3
    %elif NARROW
        mov     ecx, FIRST_LANES
        pext    eax, eax, ecx
    %endif
%endmacro

%macro LANE_MASK 2                      ; mask register, constant
    mov     eax, %2
    SET_MASK %1, eax
%endmacro

; ---- Steps for EACH_LIMB

%macro COPY_STEP 2
    MOVE    v0, LIMB_OF(%2)
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro CLEAR_STEP 1
    vpxor   xmm0, xmm0, xmm0
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro CONSTANT_STEP 2
    BROADCAST_TO_LANES v0, mask_1, WORD_OF(%2)
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro SELECT_STEP 3
    MOVE    v0, LIMB_OF(%2)
    MOVE    v1, LIMB_OF(%3)
    BLEND   v0, mask_1, v1, v0
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro CSWAP_STEP 2
    MOVE    v0, LIMB_OF(%1)
    MOVE    v1, LIMB_OF(%2)
    BLEND   v2, mask_1, v0, v1
    BLEND   v3, mask_1, v1, v0
    MOVE    LIMB_OF(%1), v2
    MOVE    LIMB_OF(%2), v3
%endmacro

%macro SHUFFLE_STEP 2
    MOVE    v0, LIMB_OF(%1)
    MOVE    v1, LIMB_OF(%2)
    PERMUTE_INTO_LANES v0, mask_1, v2, v1
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro GATHER_BITS_STEP 1
    BITS_OR v0, v0, LIMB_OF(%1)
%endmacro

%macro CORE_CONSTANT 1
    LANE_MASK mask_1, 0xff / (1 + 2 * (NARROW && DEGREE == 2))  ; the lanes of re
    EACH_LIMB LIMBS, CONSTANT_STEP %1, rsi
%endmacro

%macro CORE_SHUFFLE 0                   ; (r, a, from, mask, vectors)
    SET_PERMUTATION 2, rdx
    SET_MASK mask_1, ecx
%%next:
    sub     r8, 1
    jc      %%done
    EACH_LIMB LIMBS, SHUFFLE_STEP rdi, rsi
    add     rdi, FP_BYTES
    add     rsi, FP_BYTES
    jmp     %%next
%%done:
%endmacro

%macro BEGIN_ZERO_TEST 0
    vpxor   xmm0, xmm0, xmm0
%endmacro

%macro END_ZERO_TEST 0
    %if DOUBLES
        LANE_ADD v0, v0, v0             ; drops the sign of -0
    %endif
    ZERO_LANES mask_1, v0
    GET_MASK eax, mask_1
    ITEMS_OF_LANES
%endmacro
