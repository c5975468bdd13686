; Fp2 = Fp[i]/(i^2 + 1), as formulas over Fp.  Results have magnitude 1, and may alias operands.

OVER fp

; The factors of ab = a.im b_dif + (a_dif b.re, a_sum b.im), and room for the first product.
%macro COMPLEX_FACTORS 0
    LOCALS  a_sum, a_dif, b_dif
    WIDES   shared
    SUB     b_dif, b.re, b.im
    ADDSUB  a_sum, a_dif, a.re, a.im
%endmacro

; Three products and two reductions.  Where even magnitude 1 leaves no room for the inner sums, they
; are weakly reduced.  Every sum is taken before a product, so no wide value is ever subtracted.
; Operands have magnitude COMPLEX_LIMIT at most.
KERNEL mul, r, a, b
    ASSUME  COMPLEX_LIMIT, a, b
    COMPLEX r, a, b
    COMPLEX_FACTORS
    PRODUCT shared, a.im, b_dif
    MULADD  r.re, a_dif, b.re, shared
    MULADD  r.im, a_sum, b.im, shared
ENDKERNEL

; Two multiplications.  The operand has magnitude COMPLEX_LIMIT at most.
KERNEL sqr, r, a
    ASSUME  COMPLEX_LIMIT, a
    COMPLEX r, a
    LOCALS  sum, dif, twice
    ADDSUB  sum, dif, a.re, a.im
    ADD     twice, a.re, a.re
    MUL     r.im, twice, a.im
    MUL     r.re, sum, dif
ENDKERNEL

; ---- From here on, operands have magnitude 1.

; Returns the items with both coordinates below p.  The others become zero.
KERNEL load, r, words
    COMPLEX r
    MEMBERS words, WORDS * WORD_ROW, re, im
    LOCALS  zero
    VARIABLES in_range
    TEST    in_range, load, r.re, words.re
    CALL    load, r.im, words.im
    and     VARIABLE(in_range), rax
    CONSTANT zero, zero
    CALL    select, r.re, r.re, zero, in_range
    CALL    select, r.im, r.im, zero, in_range
    mov     rax, VARIABLE(in_range)
ENDKERNEL

KERNEL store, words, a
    COMPLEX a
    MEMBERS words, WORDS * WORD_ROW, re, im
    CALL    store, words.re, a.re
    CALL    store, words.im, a.im
ENDKERNEL

; The items whose first non-zero coordinate is odd.
KERNEL is_odd, a
    COMPLEX a
    VARIABLES odd
    TEST    odd, is_odd, a.im
    CALL    is_zero, a.re
    and     VARIABLE(odd), rax
    CALL    is_odd, a.re
    or      rax, VARIABLE(odd)
ENDKERNEL

; r = re^2 + im^2, in Fp.
KERNEL norm, r, a
    COMPLEX a
    WIDES   re_squared
    PRODUCT re_squared, a.re, a.re
    MULADD  r, a.im, a.im, re_squared
ENDKERNEL

%macro NORM 2
    PASS    %1, %2
    STEP    norm, fp2
    WRITTEN %1, 1
%endmacro

; r = 1/a, and 0 for 0.
KERNEL inv, r, a
    COMPLEX r, a
    LOCALS  scale
    NORM    scale, a
    CALL    inv, scale, scale
    MUL2    r.re, a.re, scale,      r.im, a.im, scale
    CALL    neg, r.im, r.im
ENDKERNEL

KERNEL is_square, a
    LOCALS  norm
    NORM    norm, a
    CALL    is_square, norm
ENDKERNEL

; Returns the items that are squares, and r = one of their roots, with two exponentiations.
;
; With d = (re + sqrt(norm))/2 and t = d^((p - 3)/4), put x = td and y = t im/2.  Then x^2 = d and
; the root is x + yi, or x^2 = -d and it is y - xi.  Only im = 0 can give d = 0; then d = re serves.
KERNEL any_root, r, a
    COMPLEX r, a
    LOCALS  d, t, x, y, half
    VARIABLES square, vanishes, straight
    NORM    d, a
    TEST    square, any_root, d, d
    CONSTANT half, half
    ADD     d, d, a.re
    MUL     d, d, half
    TEST    vanishes, is_zero, d
    CALL    select, d, a.re, d, vanishes

    CALL    power, t, d
    MUL2    x, t, d,                y, t, half
    MUL2    y, y, a.im,             t, x, x
    TEST    straight, equal, t, d
    CALL    neg, t, x
    CALL    select, r.re, x, y, straight
    CALL    select, r.im, y, t, straight
    mov     rax, VARIABLE(square)
ENDKERNEL

OVER fp2

%include "field/sqrt.inc"
