; The leaves of Karatsuba's products (c/poly/products.c): polynomials of two and three coefficients.
; Coefficients have magnitude 1.  Results are sums (field/sums.inc), and alias nothing.

%macro SUMS 1
    MEMBERS %1, 2 * ELEMENT, 0, 1, 2, 3, 4
%endmacro

; TERM sum, a, b.  Over Fp the factors need no weak reduction first.
%macro TERM 3
    %if DEGREE == 1
        SUM_PRODUCT %1, %2, %3
    %else
        CALL    sum_product, %1, %2, %3
    %endif
%endmacro

; CROSS sum, i, j, square_i, square_j.  sum = ai bj + aj bi, given ai bi and aj bj.
%macro CROSS 5
    ADD     s, a.%2, a.%3
    ADD     t, b.%2, b.%3
    TERM    %1, s, t
    CALL    sum_sub, %1, %1, %4
    CALL    sum_sub, %1, %1, %5
%endmacro

; r = ab.  3 products.
KERNEL poly_mul2, r, a, b
    SUMS    r
    COEFFICIENTS a, b
    LOCALS  s, t
    TERM    r.0, a.0, b.0
    TERM    r.2, a.1, b.1
    CROSS   r.1, 0, 1, r.0, r.2
ENDKERNEL

; r = ab.  6 products.
KERNEL poly_mul3, r, a, b
    SUMS    r
    COEFFICIENTS a, b
    LOCALS  s, t
    RESERVE 2 * ELEMENT, centre
    TERM    r.0, a.0, b.0
    TERM    centre, a.1, b.1
    TERM    r.4, a.2, b.2
    CROSS   r.1, 0, 1, r.0, centre
    CROSS   r.2, 0, 2, r.0, r.4
    CROSS   r.3, 1, 2, centre, r.4
    CALL    sum_add, r.2, r.2, centre
ENDKERNEL

; SHARED i, j, k, first, second.  Adds (ai + aj) ck to two of the results.
%macro SHARED 5
    ADD     s, a.%1, a.%2
    TERM    shared, s, c.%3
    CALL    sum_add, r.%4, r.%4, shared
    CALL    sum_add, r.%5, r.%5, shared
%endmacro

; ALONE row, i, k, others ...  Starts a result as ai (ck - the other coefficients of c).
%macro ALONE 4-5
    SUB     s, c.%3, c.%4
    %if %0 == 5
    SUB     s, s, c.%5
    %endif
    TERM    r.%1, s, a.%2
%endmacro

; r = coefficients 1 and 2 of ac, where c has three.  3 products.
KERNEL poly_middle2, r, a, c
    SUMS    r
    COEFFICIENTS a, c
    LOCALS  s
    RESERVE 2 * ELEMENT, shared
    ALONE   0, 1, 0, 1
    ALONE   1, 0, 2, 1
    SHARED  0, 1, 1, 0, 1
ENDKERNEL

; r = coefficients 2 to 4 of ac, where c has five.  6 products.
KERNEL poly_middle3, r, a, c
    SUMS    r
    COEFFICIENTS a, c
    LOCALS  s
    RESERVE 2 * ELEMENT, shared
    ALONE   0, 2, 0, 1, 2
    ALONE   1, 1, 2, 1, 3
    ALONE   2, 0, 4, 2, 3
    SHARED  1, 2, 1, 0, 1
    SHARED  0, 2, 2, 0, 2
    SHARED  0, 1, 3, 1, 2
ENDKERNEL
