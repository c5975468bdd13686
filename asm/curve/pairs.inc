; A pair is a point held as (X + Z, X - Z), up to scale, which is how Velu's formulas read it.
; Operands and results have magnitude 1.  A result may alias any pair.

; The pair of a point, or the point of a pair.
KERNEL pair_of, r, p
    PAIRS   r
    POINTS  p
    LOCALS  sum
    ADDSUB  sum, r.dif, p.x, p.z
    COPY    r.sum, sum
ENDKERNEL

; r = [2]p.  4M + 2S.
KERNEL pair_dbl, r, p, curve
    PAIRS   r, p
    CURVES  curve
    LOCALS  x, z, cross, t
    SQR2    x, p.sum,               t, p.dif
    SUB     cross, x, t
    MUL2    t, t, curve.c24,        z, cross, curve.a24
    ADD     z, z, t
    MUL2    x, x, t,                z, z, cross
    ADDSUB  r.sum, r.dif, x, z
ENDKERNEL

; r = p + q, where diff = p - q.  If diff is infinity or (0, 0), then r is all zero.  4M + 2S.
KERNEL pair_add, r, p, q, diff
    PAIRS   r, p, q, diff
    LOCALS  x, z, u, v
    MUL2    u, p.dif, q.sum,        v, p.sum, q.dif
    ADDSUB  x, z, u, v
    SQR2    x, x,                   z, z
    ADDSUB  u, v, diff.sum, diff.dif
    MUL2    x, x, v,                z, z, u
    ADDSUB  r.sum, r.dif, x, z
ENDKERNEL

; r = ab member by member, for pairs or any other two elements.  2M.
KERNEL pair_mul, r, a, b
    PAIRS   r, a, b
    MUL2    r.sum, a.sum, b.sum,    r.dif, a.dif, b.dif
ENDKERNEL

; r = a in the items of the mask, else b, for any two elements.
KERNEL pair_select, r, a, b, mask
    PAIRS   r, a, b
    CALL    select, r.sum, a.sum, b.sum, mask
    CALL    select, r.dif, a.dif, b.dif, mask
ENDKERNEL
