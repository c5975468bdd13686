; The parts of fp/vector/words.inc that see 64-bit words, for AVX2.  A row of words is two vectors.
; isa/zmm_words.inc describes each macro.

section .rodata
align 8, db 0
sign_bit: dq 1 << 63
section .text

%define sign_bits   ymm4                ; flipping them makes the signed comparison an unsigned one
%define lower_below ymm5
%define upper_below ymm6

%macro COMPARE_HALF 2                   ; the lanes that are below so far, words.  v3 is that of p.
    BITS_XOR v0, sign_bits, WORDS_IN(%2)
    vpcmpgtq v1, v3, v0
    vpcmpeqq v0, v3, v0                 ; the lower words decide
    BITS_AND %1, %1, v0
    BITS_OR %1, %1, v1
%endmacro

%macro COMPARE_STEP 0
    vpbroadcastq v3, WORD_OF(rcx)
    BITS_XOR v3, v3, sign_bits
    COMPARE_HALF lower_below, rsi
    COMPARE_HALF upper_below, rsi + WORD_ROW / 2
%endmacro

%macro LANES_BELOW_P 0
    vpbroadcastq sign_bits, [sign_bit]
    BITS_XOR lower_below, lower_below, lower_below
    BITS_XOR upper_below, upper_below, upper_below
    lea     rcx, [p_words]
    EACH_LIMB WORDS, COMPARE_STEP
    vpblendd mask_1, lower_below, upper_below, UPPER_LANES
%endmacro

%macro ODD_LANES 0
    MOVE_UNALIGNED v0, [rdi]
    MOVE_UNALIGNED v1, [rdi + WORD_ROW / 2]
    vpsllq  v0, v0, 31
    vpsllq  v1, v1, 63
    vpblendd v0, v0, v1, UPPER_LANES
    NEGATIVE_LANES mask_1, v0
%endmacro

; ---- The two halves of packed limbs, as formats of REGROUP.  The lower one is written first.

%macro READ_LOWER 2
    vpmuludq %1, v2, %2
%endmacro

%macro READ_UPPER 2
    MOVE    %1, %2
    vpsrlq  %1, %1, 32
%endmacro

%macro WRITE_UPPER 2
    vpsllq  %2, %2, 32
    BITS_OR %2, %2, %1
    MOVE    %1, %2
%endmacro

FORMAT lower_limbs, LIMBS, RADIX, LIMB, READ_LOWER, INT_MOV
FORMAT upper_limbs, LIMBS, RADIX, LIMB, READ_UPPER, WRITE_UPPER

%macro WORDS_TO_LIMBS 0
    lea     rdx, [rsi + WORD_ROW / 2]
    REGROUP lower_limbs, words
    sub     rdi, FP_BYTES
    mov     rsi, rdx
    REGROUP upper_limbs, words
%endmacro

%macro LIMBS_TO_WORDS 0
    mov     rdx, rsi
    INT_SET v2, 1                       ; for READ_LOWER
    REGROUP words, lower_limbs
    add     rdi, WORD_ROW / 2 - WORDS * WORD_ROW
    mov     rsi, rdx
    REGROUP words, upper_limbs
%endmacro
