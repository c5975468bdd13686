; From a surface that is a product to two Montgomery curves.  Operands and results have magnitude 1.

; r = the squares of the ten even theta constants of the null point (a, b, c, d): H of its squares,
; then ab -+ cd, ac -+ bd and ad -+ bc.  The surface is a product if one of them is zero.
KERNEL even_thetas, r, null
    TYPED   {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, r
    THETAS  null
    LOCALS  u, v
    THETA_SQR r, null
    HADAMARD r, r
    MUL2    u, null.0, null.1,      v, null.2, null.3
    ADDSUB  r.5, r.4, u, v
    MUL2    u, null.0, null.2,      v, null.1, null.3
    ADDSUB  r.7, r.6, u, v
    MUL2    u, null.0, null.3,      v, null.1, null.2
    ADDSUB  r.9, r.8, u, v
ENDKERNEL

; Two changes of theta structure, in the items of the mask: a = ia, and (a, b) = (a + b, a - b).
OVER fp
KERNEL times_i, a, mask
    COMPLEX a
    LOCALS  t
    CALL    neg, t, a.im
    CALL    select, a.im, a.re, a.im, mask
    CALL    select, a.re, t, a.re, mask
ENDKERNEL
OVER FIELD

KERNEL butterfly, a, b, mask
    LOCALS  sum, dif
    ADDSUB  sum, dif, a, b
    CALL    select, a, sum, a, mask
    CALL    select, b, dif, b, mask
ENDKERNEL

%define CURVE_THETAS TYPED {u, v},

; The Montgomery coefficient 2(v^4 + u^4)/(v^4 - u^4) of the curve with the null point (u : v).  4S.
KERNEL theta_to_a, fraction, null
    FRACTIONS fraction
    CURVE_THETAS null
    LOCALS  u, v, sum
    SQR2    u, null.u,              v, null.v
    SQR2    u, u,                   v, v
    ADDSUB  sum, fraction.den, v, u
    ADD     fraction.num, sum, sum
ENDKERNEL

; The point (U : V) of that curve is (uV + vU : uV - vU).  r may be p.  2M.
KERNEL theta_to_x, r, p, null
    POINTS  r
    CURVE_THETAS p, null
    LOCALS  s, t
    MUL2    s, null.u, p.v,         t, null.v, p.u
    ADDSUB  r.x, r.z, s, t
ENDKERNEL
