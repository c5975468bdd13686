; The prime's constants, one word per limb.  For a prime of the build, asm/gen computes them, and they
; lie in the object of Fp's field module.  Otherwise they lie in a context.

%ifidn %[MODULE]%[DEGREE], field1
    %define HOLDS_CONSTANTS
%endif

%macro SHARED_CONSTANT 2+               ; name, data
    %xdefine %1 OBJECT %+ _%1
    %ifdef HOLDS_CONSTANTS
        global %1:data hidden
        %1: %2
    %elif !ANY_SIZE
        extern %1
    %endif
%endmacro

section .rodata
SHARED_CONSTANT limb_mask,                      dq (1 << (RADIX - 1) << 1) - 1
SHARED_CONSTANT zero_word,                      dq 0
%if RUNTIME
    %include "base/context.inc"
%else
    SHARED_CONSTANT modulus,                    dq DATA_MODULUS     ; p, or p + 1 if that has zero limbs
    SHARED_CONSTANT modulus_inverse,            dq DATA_INVERSE     ; -1/p mod 2^RADIX
    SHARED_CONSTANT two_adicity,                dq TWO_ADICITY      ; of p - 1
    SHARED_CONSTANT p_limbs,                    dq DATA_P_LIMBS
    SHARED_CONSTANT p_words,                    dq DATA_P_WORDS
    SHARED_CONSTANT multiples,                  dq DATA_MULTIPLES   ; of UNIT * p, up to MAX_MAGNITUDE
    SHARED_CONSTANT constant_one,               dq DATA_ONE
    SHARED_CONSTANT constant_half,              dq DATA_HALF
    SHARED_CONSTANT constant_into_montgomery,   dq DATA_INTO_MONTGOMERY
    SHARED_CONSTANT constant_out_of_montgomery, dq DATA_OUT_OF_MONTGOMERY
    SHARED_CONSTANT constant_root_of_unity,     dq DATA_ROOT_OF_UNITY   ; of order 2^two_adicity
    SHARED_CONSTANT windows,                    dw DATA_WINDOWS     ; of the exponent of `power`
%endif
%define constant_zero multiples
section .text

; PRIME_CONSTANT name, data.  One more, which only this object reads.
%macro PRIME_CONSTANT 2+
    %if !RUNTIME
        section .rodata
        align 8, db 0
        %1: %2
        section .text
    %endif
%endmacro

; CONSTANT_AT register, address.  It serves everywhere, and a formula loses rax to it.  Only the field
; module of a vector back end may also name a constant in any instruction.
%macro CONSTANT_AT 2
    %if ANY_SIZE
        %define context 0
        imul    %1, TRUE_ROW_BYTES, (%2 - FIRST_ROW_OFFSET) / ROW_BYTES
        FETCH_CONTEXT rax
        lea     %1, [context + %1 + FIRST_ROW_OFFSET]
        FORGET_CONTEXT
    %else
        WITH_CONTEXT lea, %1, %2
    %endif
%endmacro

; WITH_CONTEXT mov or lea, register, address
%macro WITH_CONTEXT 3
    %if RUNTIME
        FETCH_CONTEXT %2
        %1      %2, [%3]
        FORGET_CONTEXT
    %else
        %1      %2, [%3]
    %endif
%endmacro
