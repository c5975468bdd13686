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

; For a wide value, rcx points at the first multiple of p, which has zeros before it.
%macro CORE_SUB 4                       ; limbs, r, a, b
    EACH_LIMB %1, SUB_STEP %2, %3, %4, rcx - 8 * (%1 - LIMBS)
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
