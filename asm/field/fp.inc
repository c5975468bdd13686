; Fp above its core: conversion, and everything that takes an exponentiation.  p = 3 mod 4.
; Operands and results have weight 1, and may alias.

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
    LOCALS  words
    CALL    store, words, a
    CALL    low_bits, words
ENDKERNEL

; r = a^((p - 3)/4), by sliding windows over the public exponent.  Then ra is the root of a or of
; -a, and r^4 a is the inverse of a.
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

    lea     rax, [windows]
    mov     VARIABLE(window), rax
    READ_WINDOW digit
    CHOOSE_FACTOR
    COPY    r, factor
    mov     VARIABLE(left), WINDOW_COUNT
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

; r = 1/a, and 0 for 0.
KERNEL inv, r, a
    LOCALS  t
    CALL    power, t, a
    SQR     t, t
    SQR     t, t
    MUL     r, t, a
ENDKERNEL

; r = a root of a or of -a.  Returns the items where it is that of a.
KERNEL any_root, r, a
    LOCALS  root, back
    VARIABLES square
    CALL    power, root, a
    MUL     root, root, a
    SQR     back, root
    TEST    square, equal, back, a
    COPY    r, root
    mov     rax, VARIABLE(square)
ENDKERNEL

KERNEL is_square, a
    LOCALS  root
    CALL    any_root, root, a
ENDKERNEL

%include "field/sqrt.inc"
