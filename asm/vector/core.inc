; Sums and carries, as both vector cores build them from their own macros.

; r = a + b and r = a - b, limb by limb, with the carry running behind.
%macro ADD_STEP 3
    vmovdqa64 zmm0, LIMB_OF(%2)
    LIMB_ADD zmm0, zmm0, LIMB_OF(%3)
    CARRY   zmm0, 0, this_limb
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro SUB_STEP 4                       ; r, a, b, a multiple of p
    vmovdqa64 zmm0, LIMB_OF(%2)
    LIMB_SUB zmm0, zmm0, LIMB_OF(%3)
    KEEP_POSITIVE zmm0, zmm0, WORD_OF(%4)
    CARRY   zmm0, 0, this_limb
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro ADDSUB_STEP 1                    ; distance from the pointers of lazy_addsub
    vmovdqa64 zmm1, LIMB_OF(rsi + %1)
    vmovdqa64 zmm2, LIMB_OF(rdx + %1)
    LIMB_ADD zmm0, zmm1, zmm2
    LIMB_SUB zmm1, zmm1, zmm2
    KEEP_POSITIVE zmm1, zmm1, WORD_OF(rcx)
    CARRY   zmm0, 0, this_limb
    CARRY   zmm1, 1, this_limb
    vmovdqa64 LIMB_OF(rdi + %1), zmm0
    vmovdqa64 LIMB_OF(r8 + %1), zmm1
%endmacro

%macro CORE_SUB 4                       ; limbs, r, a, b.  rcx points at a multiple of p.
    EACH_LIMB %1, SUB_STEP %2, %3, %4, rcx
%endmacro

; ---- Sums and differences of weight 1, in one pass: the top limbs tell how often p has to go.

%macro REDUCED_STEP 4                   ; operation, distance from the pointers, half, halves
    vmovdqa64 zmm0, LIMB_OF(rsi + %2)
    %1      zmm0, zmm0, LIMB_OF(rdx + %2)
    %if %3 == %4 - 1
        REMOVE_EXCESS %1, WORD_OF(rcx)
    %endif
    %assign last_limb %4 * LIMBS - 1
    CARRY   zmm0, 0, %3 * LIMBS + this_limb
    %assign last_limb LIMBS - 1
    vmovdqa64 LIMB_OF(rdi + %2), zmm0
%endmacro

; REDUCED_SUM operation, halves, distance from rdi, rsi and rdx.  With two halves it is that of wide
; values, mod pR.
%macro REDUCED_SUM 3
    %assign %%upper %3 + (%2 - 1) * FP_BYTES
    vmovdqa64 zmm0, [rsi + %%upper + LIMB * TOP_LIMB]
    vmovdqa64 zmm1, [rsi + %%upper + LIMB * (TOP_LIMB - 1)]
    %1      zmm0, zmm0, [rdx + %%upper + LIMB * TOP_LIMB]
    %1      zmm1, zmm1, [rdx + %%upper + LIMB * (TOP_LIMB - 1)]
    ESTIMATE_EXCESS %1
    lea     rcx, [p_limbs]
    %if %2 == 2
        EACH_LIMB LIMBS, REDUCED_STEP %1, %3, 0, 2
    %endif
    EACH_LIMB LIMBS, REDUCED_STEP %1, %%upper, (%2 - 1), %2
%endmacro

%macro CARRY_STEP 2
    vmovdqa64 zmm0, LIMB_OF(%2)
    CARRY   zmm0, 0, this_limb
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

; CARRY_LIMBS count, r, a.  The last limb takes all that is left.
%macro CARRY_LIMBS 3
    EACH_LIMB %1, CARRY_STEP %2, %3
%endmacro

%define PREPARE_TRIM PREPARE_CARRIES
