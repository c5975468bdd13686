; Between 64-bit words and limbs, in eight lanes.  Word k of every lane is one row of 64 bytes.

%if HALVES
    %include "isa/ymm_words.inc"
%else
    %include "isa/zmm_words.inc"
%endif

%macro TO_LIMB_STEP 1                     ; an integer becomes a limb, or zero outside mask_1
    MOVE    v0, LIMB_OF(%1)
    KEEP_LANES v0, mask_1
    %if DOUBLES
        vcvtqq2pd v0, v0
        CARRY   v0, 0, this_limb
    %endif
    MOVE    LIMB_OF(%1), v0
%endmacro

; Stores v0 as an integer limb, with the carry in v1 running behind.  The last stays in v0.
%macro STORE_CARRIED 1
    %if this_limb
        LANE_ADD v0, v0, v1
    %endif
    %if this_limb < last_limb
        LANE_SAR v1, v0, RADIX
        WITH_CONSTANT BITS_AND, v0, v0, [limb_mask]
    %endif
    MOVE    LIMB_OF(%1), v0
%endmacro

%macro BELOW_P_STEP 2                   ; a, p
    %if DOUBLES
        vcvtpd2qq v0, LIMB_OF(%1)
    %else
        MOVE    v0, LIMB_OF(%1)
        WITH_CONSTANT LANE_SUB, v0, v0, WORD_OF(%2)
    %endif
    STORE_CARRIED %1
%endmacro

%macro RESTORE_STEP 2                   ; adds p in the lanes of mask_1
    MOVE    v0, LIMB_OF(%1)
    BROADCAST v2, WORD_OF(%2)
    IN_LANES LANE_ADD, v0, mask_1, v2
    STORE_CARRIED %1
%endmacro

%macro CONVERSION_ROUTINES 0
PRIME_CONSTANT p_integers, dq DATA_P_INTEGERS

; r = the integer in `words` if it is below p, else 0.  Returns the lanes where it is.
ROUTINE from_words
    LANES_BELOW_P
    WORDS_TO_LIMBS
    PREPARE_CARRIES
    EACH_LIMB LIMBS, TO_LIMB_STEP rdi - FP_BYTES
    GET_MASK eax, mask_1
ENDROUTINE

; words = a mod p, for a product with 1, which lies in [0, 2p) or, in doubles, in (-p, p).
; Unsigned, p is taken off first.  Then p is added where the value is negative.  a is destroyed.
ROUTINE to_words
    lea     rcx, [p_integers]
    EACH_LIMB LIMBS, BELOW_P_STEP rsi, rcx
    NEGATIVE_LANES mask_1, v0
    EACH_LIMB LIMBS, RESTORE_STEP rsi, rcx
    LIMBS_TO_WORDS
ENDROUTINE

ROUTINE low_bits
    ODD_LANES
    GET_MASK eax, mask_1
ENDROUTINE
%endmacro
