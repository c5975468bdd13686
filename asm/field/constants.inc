; The prime's constants, one word per limb.  asm/constants/generate.py computes them.

section .rodata
align 64, db 0
modulus:                    dq DATA_MODULUS     ; p, or p + 1 where that has zero limbs
                            times LIMBS - MODULUS_LIMBS dq 0
modulus_inverse:            dq DATA_INVERSE     ; -1/p mod 2^RADIX
p_limbs:                    dq DATA_P_LIMBS
p_words:                    dq DATA_P_WORDS
multiples:                  dq DATA_MULTIPLES   ; of UNIT * p, from 0 to MAX_WEIGHT
constant_one:               dq DATA_ONE
constant_half:              dq DATA_HALF
constant_into_montgomery:   dq DATA_INTO_MONTGOMERY
constant_out_of_montgomery: dq DATA_OUT_OF_MONTGOMERY
constant_root_of_unity:     dq DATA_ROOT_OF_UNITY       ; of order 2^TWO_ADICITY
windows:                    dw DATA_WINDOWS     ; of the exponent of `power`
%define constant_zero multiples
section .text
