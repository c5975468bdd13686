; The prime's constants, one word per limb.  asm/gen computes them.  They lie in the object of Fp's
; field module.

%ifidn %[MODULE]%[DEGREE], field1
    %define HOLDS_CONSTANTS
%endif

%macro PRIME_CONSTANT 2+                ; name, data
    %xdefine %1 OBJECT %+ _%1
    %ifdef HOLDS_CONSTANTS
        global %1:data hidden
        %1: %2
    %else
        extern %1
    %endif
%endmacro

section .rodata
PRIME_CONSTANT modulus,                    dq DATA_MODULUS      ; p, or p + 1 if that has zero limbs
PRIME_CONSTANT modulus_inverse,            dq DATA_INVERSE      ; -1/p mod 2^RADIX
PRIME_CONSTANT p_limbs,                    dq DATA_P_LIMBS
PRIME_CONSTANT p_words,                    dq DATA_P_WORDS
PRIME_CONSTANT limb_mask,                  dq (1 << (RADIX - 1) << 1) - 1
PRIME_CONSTANT multiples,                  dq DATA_MULTIPLES    ; of UNIT * p, up to MAX_MAGNITUDE
PRIME_CONSTANT constant_one,               dq DATA_ONE
PRIME_CONSTANT constant_half,              dq DATA_HALF
PRIME_CONSTANT constant_into_montgomery,   dq DATA_INTO_MONTGOMERY
PRIME_CONSTANT constant_out_of_montgomery, dq DATA_OUT_OF_MONTGOMERY
PRIME_CONSTANT constant_root_of_unity,     dq DATA_ROOT_OF_UNITY    ; of order 2^TWO_ADICITY
PRIME_CONSTANT windows,                    dw DATA_WINDOWS      ; of the exponent of `power`
%define constant_zero multiples
section .text
