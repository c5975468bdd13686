; Sums and carries, as the vector cores build them from their own macros.

; r = a + b and r = a - b, limb by limb, with the carry running behind.
%macro ADD_STEP 3
    MOVE    v0, LIMB_OF(%2)
    LIMB_ADD v0, v0, LIMB_OF(%3)
    CARRY   v0, 0, this_limb
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro SUB_STEP 4                       ; r, a, b, a multiple of p
    MOVE    v0, LIMB_OF(%2)
    LIMB_SUB v0, v0, LIMB_OF(%3)
    KEEP_POSITIVE v0, v0, WORD_OF(%4)
    CARRY   v0, 0, this_limb
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro ADDSUB_STEP 1                    ; distance from the pointers of lazy_addsub
    MOVE    v1, LIMB_OF(rsi + %1)
    MOVE    v2, LIMB_OF(rdx + %1)
    LIMB_ADD v0, v1, v2
    LIMB_SUB v1, v1, v2
    KEEP_POSITIVE v1, v1, WORD_OF(rcx)
    CARRY   v0, 0, this_limb
    CARRY   v1, 1, this_limb
    MOVE    LIMB_OF(rdi + %1), v0
    MOVE    LIMB_OF(r8 + %1), v1
%endmacro

%macro CORE_SUB 4                       ; limbs, r, a, b.  rcx points at a multiple of p.
    EACH_LIMB %1, SUB_STEP %2, %3, %4, rcx
%endmacro

; ---- Sums and differences of magnitude 1, in one pass: the top limbs tell how often p has to go.

%macro REDUCED_STEP 4                   ; operation, distance from the pointers, half, halves
    MOVE    v0, LIMB_OF(rsi + %2)
    %1      v0, v0, LIMB_OF(rdx + %2)
    %if %3 == %4 - 1
        REMOVE_EXCESS %1, WORD_OF(rcx)
    %endif
    %assign last_limb %4 * LIMBS - 1
    CARRY   v0, 0, %3 * LIMBS + this_limb
    %assign last_limb LIMBS - 1
    MOVE    LIMB_OF(rdi + %2), v0
%endmacro

; REDUCED_SUM operation, halves, distance from rdi, rsi and rdx.  With two halves it is that of wide
; values, mod pR.
%macro REDUCED_SUM 3
    %assign %%upper %3 + (%2 - 1) * FP_BYTES
    FIND_TOP_LIMB
    MOVE    v0, [rsi + %%upper + top_limb]
    MOVE    v1, [rsi + %%upper + top_limb - LIMB]
    %1      v0, v0, [rdx + %%upper + top_limb]
    %1      v1, v1, [rdx + %%upper + top_limb - LIMB]
    ESTIMATE_EXCESS %1
    lea     rcx, [p_limbs]
    %if %2 == 2
        EACH_LIMB LIMBS, REDUCED_STEP %1, %3, 0, 2
    %endif
    EACH_LIMB LIMBS, REDUCED_STEP %1, %%upper, (%2 - 1), %2
%endmacro

%macro CARRY_STEP 2
    MOVE    v0, LIMB_OF(%2)
    CARRY   v0, 0, this_limb
    MOVE    LIMB_OF(%1), v0
%endmacro

; CARRY_LIMBS count, r, a.  The last limb takes all that is left.
%macro CARRY_LIMBS 3
    EACH_LIMB %1, CARRY_STEP %2, %3
%endmacro

%define PREPARE_WEAK_REDUCTION PREPARE_CARRIES
