; The parts of fp/vector/words.inc that see 64-bit words, for AVX-512.

%macro COMPARE_STEP 2                   ; k1 = the lanes where the words so far are below the constant
    vmovdqu64 zmm0, WORDS_IN(%1)
    vpcmpuq k2, zmm0, WORD_OF(%2){1to8}, 1                      ; below
    vpcmpuq k3, zmm0, WORD_OF(%2){1to8}, 0                      ; equal: the lower words decide
    kandb   k1, k1, k3
    korb    k1, k1, k2
%endmacro

; mask_1 = the lanes where the words at rsi are below p.
%macro LANES_BELOW_P 0
    kxorb   k1, k1, k1
    lea     rcx, [p_words]
    EACH_LIMB WORDS, COMPARE_STEP rsi, rcx
%endmacro

; mask_1 = the lanes where the word at rdi is odd.
%macro ODD_LANES 0
    vpsllq  zmm0, [rdi], 63
    vpmovq2m k1, zmm0
%endmacro

; Each goes from rsi to rdi, and keeps mask_1.  The first leaves rdi past the last limb.
%define WORDS_TO_LIMBS REGROUP limbs, words
%define LIMBS_TO_WORDS REGROUP words, limbs
