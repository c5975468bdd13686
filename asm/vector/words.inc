; Between 64-bit words and limbs, in eight lanes.  Word k of every lane is one vector.

section .rodata
align 8, db 0
limb_mask:  dq (1 << RADIX) - 1
p_integers: dq DATA_P_INTEGERS
section .text

%define WORD_OF(i)  ((RADIX * (i)) / 64)
%define SHIFT_OF(i) ((RADIX * (i)) % 64)

%macro CONVERSION_ROUTINES 0
; r = the integer in `words` if it is below p, else 0.  Returns the lanes where it is.
ROUTINE from_words
    kxorb   k1, k1, k1
    %assign k 0
    %rep WORDS
        vmovdqu64 zmm0, [rsi + LIMB * k]
        vpcmpuq k2, zmm0, [p_words + 8 * k]{1to8}, 1            ; below
        vpcmpuq k3, zmm0, [p_words + 8 * k]{1to8}, 0            ; equal: the lower words decide
        kandb   k1, k1, k3
        korb    k1, k1, k2
        %assign k k + 1
    %endrep

    PREPARE_CARRIES
    vpbroadcastq zmm3, [limb_mask]
    %assign i 0
    %rep LIMBS
        %if WORD_OF(i) < WORDS
            vpsrlq  zmm0, [rsi + LIMB * WORD_OF(i)], SHIFT_OF(i)
        %else
            vpxor   xmm0, xmm0, xmm0
        %endif
        %if SHIFT_OF(i) + RADIX > 64 && WORD_OF(i) + 1 < WORDS
            vpsllq  zmm2, [rsi + LIMB * (WORD_OF(i) + 1)], 64 - SHIFT_OF(i)
            vporq   zmm0, zmm0, zmm2
        %endif
        vpandq  zmm0{k1}{z}, zmm0, zmm3
        %if DOUBLES
            vcvtqq2pd zmm0, zmm0
            CARRY   zmm0, 0, i
        %endif
        vmovdqa64 [rdi + LIMB * i], zmm0
        %assign i i + 1
    %endrep
    kmovb   eax, k1
ENDROUTINE

; words = a mod p, for a product with 1, which lies in [0, p] or, in doubles, in (-p, p).
; Unsigned, p is taken off first.  Then p is added where the value is negative.
ROUTINE to_words
    vpbroadcastq zmm31, [limb_mask]
    %assign i 0
    %rep LIMBS
        %if DOUBLES
            vcvtpd2qq vector(i), [rsi + LIMB * i]
        %else
            vmovdqa64 vector(i), [rsi + LIMB * i]
            vpsubq  vector(i), vector(i), [p_integers + 8 * i]{1to8}
        %endif
        CARRY_INTO i
        %assign i i + 1
    %endrep
    vpmovq2m k1, vector(LIMBS - 1)
    %assign i 0
    %rep LIMBS
        vpbroadcastq zmm30, [p_integers + 8 * i]
        vpaddq  vector(i){k1}, vector(i), zmm30
        CARRY_INTO i
        %assign i i + 1
    %endrep

    %assign k 0
    %rep WORDS
        %assign i 64 * k / RADIX
        vpsrlq  zmm29, vector(i), 64 * k - RADIX * i
        %rep 2
            %assign i i + 1
            %if i < LIMBS && RADIX * i < 64 * (k + 1)
                vpsllq  zmm30, vector(i), RADIX * i - 64 * k
                vporq   zmm29, zmm29, zmm30
            %endif
        %endrep
        vmovdqu64 [rdi + LIMB * k], zmm29
        %assign k k + 1
    %endrep
ENDROUTINE

ROUTINE low_bits
    vpsllq  zmm0, [rdi], 63
    vpmovq2m k1, zmm0
    kmovb   eax, k1
ENDROUTINE
%endmacro

; Moves the excess of integer limb i - 1 to limb i.
%macro CARRY_INTO 1
    %if %1
        vpsraq  zmm30, vector(%1 - 1), RADIX
        vpandq  vector(%1 - 1), vector(%1 - 1), zmm31
        vpaddq  vector(%1), vector(%1), zmm30
    %endif
%endmacro
