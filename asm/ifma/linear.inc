; Sums in unsigned limbs of RADIX bits.  Every result is fully carried, since vpmadd52 reads only 52
; bits of a limb.

%define TRIMMED(weight) (((weight) + 1) / 2)
%define LIMB_ADD vpaddq
%define LIMB_SUB vpsubq
%define low_bits_mask zmm31
%define carry_of(stream) vector(28 - (stream))

%macro PREPARE_CARRIES 0
    vpbroadcastq low_bits_mask, [limb_mask]
%endmacro

; CARRY limb, stream, index.  Takes the carry of the limb before, and leaves its own.  Two streams
; may run at once.
%macro CARRY 3
    %if %3
        vpaddq  %1, %1, carry_of(%2)
    %endif
    %if %3 < last_limb
        vpsraq  carry_of(%2), %1, RADIX
        vpandq  %1, %1, low_bits_mask
    %endif
%endmacro

; KEEP_POSITIVE result, limb, word.  Adds a limb of a multiple of p.
%macro KEEP_POSITIVE 3
    vpaddq  %1, %2, %3{1to8}
%endmacro

; NEGATE_LANES limb, mask register, address, index.  Takes those lanes from a multiple of p.
%macro NEGATE_LANES 4
    vpbroadcastq zmm30, [%3]
    vpsubq  %1{%2}, zmm30, %1
    CARRY   %1, 0, %4
%endmacro

; ---- Reduced sums.  A sum of two values of weight 1 loses p above 1.5p, and again above 2.5p.  A
; difference gains it below 0.5p, and again below -0.5p.  So a rough estimate is enough.

section .rodata
align 8, db 0
sum_bounds: dq DATA_SUM_BOUNDS          ; the leading bits of those four
section .text

; ESTIMATE_EXCESS operation.  From its top limb in zmm0 and the next in zmm1, into k1 and k2.
%macro ESTIMATE_EXCESS 1
    vpsllq  zmm0, zmm0, LEADING_BITS
    vpsraq  zmm1, zmm1, RADIX - LEADING_BITS
    vpaddq  zmm0, zmm0, zmm1
    %ifidn %1, LIMB_ADD
        vpcmpgtq k1, zmm0, [sum_bounds]{1to8}
        vpcmpgtq k2, zmm0, [sum_bounds + 8]{1to8}
    %else
        vpcmpltq k1, zmm0, [sum_bounds + 16]{1to8}
        vpcmpltq k2, zmm0, [sum_bounds + 24]{1to8}
    %endif
%endmacro

; REMOVE_EXCESS operation, word of p.  From the limb in zmm0.
%macro REMOVE_EXCESS 2
    vpbroadcastq zmm1, %2
    %ifidn %1, LIMB_ADD
        vpsubq  zmm0{k1}, zmm0, zmm1
        vpsubq  zmm0{k2}, zmm0, zmm1
    %else
        vpaddq  zmm0{k1}, zmm0, zmm1
        vpaddq  zmm0{k2}, zmm0, zmm1
    %endif
%endmacro

; ---- Trimming.  The difference waits in registers for its sign, or is formed twice if it is long.

%macro HOLD_DIFFERENCE_STEP 2
    vmovdqa64 vector(this_limb), LIMB_OF(%1)
    vpsubq  vector(this_limb), vector(this_limb), WORD_OF(%2){1to8}
    CARRY   vector(this_limb), 0, this_limb
%endmacro

%macro RELEASE_STEP 1
    vmovdqa64 zmm30, LIMB_OF(%1)
    vpblendmq zmm30{k1}, vector(this_limb), zmm30
    vmovdqa64 LIMB_OF(%1), zmm30
%endmacro

%macro SIGN_STEP 2
    vmovdqa64 zmm1, LIMB_OF(%1)
    vpsubq  zmm1, zmm1, WORD_OF(%2){1to8}
    vpaddq  zmm0, zmm0, zmm1
    vpsraq  zmm0, zmm0, RADIX
%endmacro

%macro UNLESS_NEGATIVE_STEP 2           ; zmm0 is all ones where the difference is negative
    vmovdqa64 zmm1, LIMB_OF(%1)
    vpandnq zmm2, zmm0, WORD_OF(%2){1to8}
    vpsubq  zmm1, zmm1, zmm2
    CARRY   zmm1, 0, this_limb
    vmovdqa64 LIMB_OF(%1), zmm1
%endmacro

%macro CORE_TRIM 1
    %if LIMBS <= UNROLLED_LIMBS
        EACH_LIMB LIMBS, HOLD_DIFFERENCE_STEP %1, rsi
        vpmovq2m k1, vector(LIMBS - 1)
        EACH_LIMB LIMBS, RELEASE_STEP %1
    %else
        vpxor   xmm0, xmm0, xmm0
        EACH_LIMB LIMBS, SIGN_STEP %1, rsi
        EACH_LIMB LIMBS, UNLESS_NEGATIVE_STEP %1, rsi
    %endif
%endmacro
