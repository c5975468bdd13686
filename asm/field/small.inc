; Small operations, which no narrow table needs.  Operands and results have magnitude 1, and may alias.

; r = ka for a public k, in at most two sums for each of its bits.
KERNEL mul_int, r, a, k
    LOCALS  total, term
    VARIABLES left
    CONSTANT total, zero
    COPY    term, a
    mov     VARIABLE(left), 64
    REPEAT  left
        test    VARIABLE(k), 1
        jz      .double
        CALL    add, total, total, term
    .double:
        shr     VARIABLE(k), 1
        jz      .done_left
        CALL    add, term, term, term
    ENDREPEAT left
    COPY    r, total
ENDKERNEL

; Half, the conjugate, and the two coordinates as elements of the field.
%if DEGREE == 1
    KERNEL half, r, a
        LOCALS  half
        CONSTANT half, half
        MUL     r, a, half
    ENDKERNEL

    KERNEL conj, r, a
        COPY    r, a
    ENDKERNEL

    KERNEL re, r, a
        COPY    r, a
    ENDKERNEL

    KERNEL im, r
        CONSTANT r, zero
    ENDKERNEL
%else
    OVER fp

    KERNEL half, r, a
        COMPLEX r, a
        CALL    half, r.re, a.re
        CALL    half, r.im, a.im
    ENDKERNEL

    KERNEL conj, r, a
        COMPLEX r, a
        COPY    r.re, a.re
        CALL    neg, r.im, a.im
    ENDKERNEL

    KERNEL re, r, a
        COMPLEX r, a
        COPY    r.re, a.re
        CONSTANT r.im, zero
    ENDKERNEL

    KERNEL im, r, a
        COMPLEX r, a
        COPY    r.re, a.im
        CONSTANT r.im, zero
    ENDKERNEL

    OVER FIELD
%endif
