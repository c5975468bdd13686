; Between 64-bit words and limbs, in eight lanes.  Word k of every lane is one vector.

section .rodata
align 8, db 0
limb_mask:  dq (1 << RADIX) - 1
p_integers: dq DATA_P_INTEGERS
section .text

%macro COMPARE_STEP 2                   ; k1 = the lanes where the words so far are below the constant
    vmovdqu64 zmm0, LIMB_OF(%1)
    vpcmpuq k2, zmm0, WORD_OF(%2){1to8}, 1                      ; below
    vpcmpuq k3, zmm0, WORD_OF(%2){1to8}, 0                      ; equal: the lower words decide
    kandb   k1, k1, k3
    korb    k1, k1, k2
%endmacro

%macro ADMIT_STEP 1                     ; an integer becomes a limb, or zero outside k1
    vmovdqa64 zmm0, LIMB_OF(%1)
    vmovdqa64 zmm0{k1}{z}, zmm0
    %if DOUBLES
        vcvtqq2pd zmm0, zmm0
        CARRY   zmm0, 0, this_limb
    %endif
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

; Stores zmm0 as an integer limb, with the carry in zmm1 running behind.  The last stays in zmm0.
%macro STORE_CARRIED 1
    %if this_limb
        vpaddq  zmm0, zmm0, zmm1
    %endif
    %if this_limb < last_limb
        vpsraq  zmm1, zmm0, RADIX
        vpandq  zmm0, zmm0, [limb_mask]{1to8}
    %endif
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro BELOW_P_STEP 2                   ; a, p
    %if DOUBLES
        vcvtpd2qq zmm0, LIMB_OF(%1)
    %else
        vmovdqa64 zmm0, LIMB_OF(%1)
        vpsubq  zmm0, zmm0, WORD_OF(%2){1to8}
    %endif
    STORE_CARRIED %1
%endmacro

%macro RESTORE_STEP 2                   ; adds p in the lanes of k1
    vmovdqa64 zmm0, LIMB_OF(%1)
    vpbroadcastq zmm2, WORD_OF(%2)
    vpaddq  zmm0{k1}, zmm0, zmm2
    STORE_CARRIED %1
%endmacro

%macro CONVERSION_ROUTINES 0
; r = the integer in `words` if it is below p, else 0.  Returns the lanes where it is.
ROUTINE from_words
    kxorb   k1, k1, k1
    lea     rcx, [p_words]
    EACH_LIMB WORDS, COMPARE_STEP rsi, rcx
    REGROUP LIMBS, RADIX, WORDS, 64
    PREPARE_CARRIES
    EACH_LIMB LIMBS, ADMIT_STEP rdi - FP_BYTES
    kmovb   eax, k1
ENDROUTINE

; words = a mod p, for a product with 1, which lies in [0, p] or, in doubles, in (-p, p).
; Unsigned, p is taken off first.  Then p is added where the value is negative.  a is destroyed.
ROUTINE to_words
    lea     rcx, [p_integers]
    EACH_LIMB LIMBS, BELOW_P_STEP rsi, rcx
    vpmovq2m k1, zmm0
    EACH_LIMB LIMBS, RESTORE_STEP rsi, rcx
    REGROUP WORDS, 64, LIMBS, RADIX
ENDROUTINE

ROUTINE low_bits
    vpsllq  zmm0, [rdi], 63
    vpmovq2m k1, zmm0
    kmovb   eax, k1
ENDROUTINE
%endmacro
