; Fp above its core: conversion, inversion and roots.
; Operands and results have magnitude 1, and may alias.

; Returns the items whose words are below p.  The others become zero.
KERNEL load, r, words
    LOCALS  factor
    VARIABLES in_range
    TEST    in_range, from_words, r, words
    CONSTANT factor, into_montgomery
    MUL     r, r, factor
    mov     rax, VARIABLE(in_range)
ENDKERNEL

; The words of the integer in [0, p).
KERNEL store, words, a
    LOCALS  plain
    CONSTANT plain, out_of_montgomery
    MUL     plain, plain, a
    CALL    to_words, words, plain
ENDKERNEL

; The items whose integer in [0, p) is odd.
KERNEL is_odd, a
    RESERVE WORDS * WORD_ROW, words
    CALL    store, words, a
    CALL    low_bits, words
ENDKERNEL

; r = a^((t - 1)/2), for p - 1 = 2^two_adicity t, by sliding windows over the public exponent.  For
; p = 3 mod 4, ra is then the root of a or of -a.
KERNEL power, r, a
    VARIABLES window, left, squarings, digit, factor
    LOCALS  a_squared
    RESERVE ODD_POWERS * ELEMENT, odd_powers
    SQR     a_squared, a
    COPY    odd_powers, a
    %assign k 1
    %rep ODD_POWERS - 1
        DEFINE_OPERAND previous, 0, distance_of_odd_powers + (k - 1) * ELEMENT, 1
        DEFINE_OPERAND next, 0, distance_of_odd_powers + k * ELEMENT, 0
        MUL     next, previous, a_squared
        %assign k k + 1
    %endrep

    %macro READ_WINDOW 1                ; the next number of the list
        mov     rcx, VARIABLE(window)
        movzx   eax, word [rcx]
        add     VARIABLE(window), 2
        mov     VARIABLE(%1), rax
    %endmacro
    %macro CHOOSE_FACTOR 0              ; a^(2 * digit - 1)
        imul    rax, VARIABLE(digit), ELEMENT
        lea     rax, [rsp + rax + distance_of_odd_powers - ELEMENT]
        mov     VARIABLE(factor), rax
    %endmacro

    CONSTANT_AT rax, windows
    mov     VARIABLE(window), rax
    READ_WINDOW left
    CONSTANT r, one
    REPEAT  left
        READ_WINDOW squarings
        REPEAT  squarings
            SQR     r, r
        ENDREPEAT squarings
        READ_WINDOW digit
        test    eax, eax                ; the exponent's trailing zeros have no digit
        jz      .repeat_left
        CHOOSE_FACTOR
        MUL     r, r, factor
    ENDREPEAT left
ENDKERNEL

%include "field/divsteps.inc"

; r = 1/a, and 0 for 0.
KERNEL inv, r, a
    RESERVE WORDS * WORD_ROW, words
    CALL    store, words, a
    ON_INTEGERS invert_words, words
    CALL    load, r, words
ENDKERNEL

KERNEL is_square, a
    RESERVE WORDS * WORD_ROW, words
    VARIABLES square
    CALL    store, words, a
    ON_INTEGERS symbol_of_words, words
    TEST    square, low_bits, words
    CALL    is_zero, a
    or      rax, VARIABLE(square)
ENDKERNEL

; Tonelli and Shanks, with every round taken.  root^2 = a error throughout.  For a square, a round
; that starts with error^(2^(order + 1)) = 1 ends with error^(2^order) = 1.
%macro TONELLI_SHANKS 0
    LOCALS  error, unity, one
    VARIABLES order, squarings, done
    MUL     error, root, t
    CONSTANT unity, root_of_unity
    CONSTANT one, one
    WITH_CONTEXT mov, rax, two_adicity
    dec     rax
    mov     VARIABLE(order), rax
    REPEAT  order
        COPY    t, error
        mov     rax, VARIABLE(order)
        mov     VARIABLE(squarings), rax
        REPEAT  squarings
            SQR     t, t
        ENDREPEAT squarings
        TEST    done, equal, t, one
        MUL     t, root, unity
        CALL    select, root, root, t, done
        SQR     unity, unity
        MUL     t, error, unity
        CALL    select, error, error, t, done
    ENDREPEAT order
%endmacro

; Returns the items that are squares, and r = one of their roots.  For the others, if p = 3 mod 4,
; r is a root of -a.
KERNEL any_root, r, a
    LOCALS  root, t
    VARIABLES square
    CALL    power, t, a
    MUL     root, t, a
    %if MAY_BE_1_MOD_4
        TONELLI_SHANKS
    %endif
    SQR     t, root
    TEST    square, equal, t, a
    COPY    r, root
    mov     rax, VARIABLE(square)
ENDKERNEL

%include "field/sqrt.inc"
