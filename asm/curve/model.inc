; Between the curve (a24 : c24) = (A + 2C : 4C) and its other descriptions.
; Operands and results have magnitude 1.  No result aliases an operand.

; From the affine A.
KERNEL curve_from_a, curve, a
    CURVES  curve
    LOCALS  two
    CONSTANT two, one
    ADD     two, two, two
    ADD     curve.a24, a, two
    ADD     curve.c24, two, two
ENDKERNEL

; The affine A, as (4 a24 - 2 c24 : c24).
KERNEL curve_to_a, fraction, curve
    FRACTIONS fraction
    CURVES  curve
    LOCALS  t
    ADD     t, curve.a24, curve.a24
    SUB     t, t, curve.c24
    ADD     fraction.num, t, t
    COPY    fraction.den, curve.c24
ENDKERNEL

; The items with A = 2, A = -2 or C = 0.
KERNEL is_singular, curve
    CURVES  curve
    VARIABLES singular
    TEST    singular, equal, curve.a24, curve.c24
    CALL    is_zero, curve.a24
    or      VARIABLE(singular), rax
    CALL    is_zero, curve.c24
    or      rax, VARIABLE(singular)
ENDKERNEL

%if DEGREE == 2 || !NARROW              ; only SIKE needs these in a narrow layout
; From the affine x of P, Q and P - Q: A = (1 - pq - pd - qd)^2/(4pqd) - p - q - d.
KERNEL curve_from_x, curve, p, q, d
    CURVES  curve
    LOCALS  sum, pq, t, c, one
    ADD     sum, p, q
    MUL2    pq, p, q,               t, sum, d
    CONSTANT one, one
    ADD     t, t, pq
    SUB     t, one, t
    MUL2    t, t, t,                c, pq, d
    SHIFT   c, c, 2
    ADD     sum, sum, d
    SUB     sum, sum, one
    SUB     sum, sum, one
    MUL     sum, sum, c
    SUB     curve.a24, t, sum
    SHIFT   curve.c24, c, 2
ENDKERNEL

; j = 256 (t + c24^2)^3 / (t c24^4), where t = 16 a24 (a24 - c24).
KERNEL j_fraction, fraction, curve
    FRACTIONS fraction
    CURVES  curve
    LOCALS  t, cc, u, uu
    SUB     t, curve.a24, curve.c24
    MUL2    t, t, curve.a24,        cc, curve.c24, curve.c24
    SHIFT   t, t, 4
    ADD     u, t, cc
    SQR2    uu, u,                  cc, cc
    MUL2    u, u, uu,               fraction.den, t, cc
    SHIFT   fraction.num, u, 8
ENDKERNEL
%endif
