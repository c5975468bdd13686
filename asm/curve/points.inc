; x-only arithmetic on the curve (a24 : c24) = (A + 2C : 4C).
; Operands and results have magnitude 1.  A result may alias any point.

; r = [2]p.  4M + 2S.
KERNEL xdbl, r, p, curve
    POINTS  r, p
    CURVES  curve
    LOCALS  sum, dif, cross, t
    ADDSUB  sum, dif, p.x, p.z
    SQR2    sum, sum,               dif, dif
    SUB     cross, sum, dif                                 ; 4XZ
    MUL2    dif, dif, curve.c24,    t, cross, curve.a24
    ADD     t, t, dif
    MUL2    r.x, sum, dif,          r.z, t, cross
ENDKERNEL

; r = [3]p.  7M + 5S.  With [2]p = (n : 4XZ w), it is (X (n - 4Z^2 w)^2 : Z (n - 4X^2 w)^2).
KERNEL xtpl, r, p, curve
    POINTS  r, p
    CURVES  curve
    LOCALS  sum, dif, w, xx, zz
    ADDSUB  sum, dif, p.x, p.z
    SQR2    sum, sum,               dif, dif
    ADDSUB  zz, w, sum, dif                                 ; 2X^2 + 2Z^2 and 4XZ
    MUL2    dif, dif, curve.c24,    w, w, curve.a24
    ADD     w, w, dif
    ADD     xx, p.x, p.x
    MUL2    sum, sum, dif,          xx, xx, xx              ; n and 4X^2
    ADD     zz, zz, zz
    SUB     zz, zz, xx                                      ; 4Z^2
    MUL2    zz, zz, w,              xx, xx, w
    SUB     zz, sum, zz
    SUB     xx, sum, xx
    SQR2    zz, zz,                 xx, xx
    MUL2    r.x, p.x, zz,           r.z, p.z, xx
ENDKERNEL

; r = p + q, where diff = p - q is neither infinity nor (0, 0).  4M + 2S.
KERNEL xadd, r, p, q, diff
    POINTS  r, p, q, diff
    XADD_SQUARES p, q, p_dif
    MUL2    p_sum, p_sum, diff.z,   r.z, p_dif, diff.x      ; r.x waits, as it may be diff.x
    COPY    r.x, p_sum
ENDKERNEL

; twice = [2]p and sum = p + q: xdbl and xadd side by side, in three rounds of four.  8M + 4S.
KERNEL xdbladd, twice, sum, p, q, diff, curve
    POINTS  twice, sum, p, q, diff
    CURVES  curve
    LOCALS  p_sum, p_dif, u, v, w, cross
    ADDSUB  p_sum, p_dif, p.x, p.z
    ADDSUB  w, v, q.x, q.z
    MUL4    w, w, p_dif,            v, v, p_sum, \
            p_sum, p_sum, p_sum,    p_dif, p_dif, p_dif
    ADDSUB  u, v, w, v
    SUB     cross, p_sum, p_dif
    MUL4    u, u, u,                v, v, v, \
            p_dif, p_dif, curve.c24, w, cross, curve.a24
    ADD     w, w, p_dif
    MUL4    u, u, diff.z,           sum.z, v, diff.x, \
            twice.x, p_sum, p_dif,  twice.z, w, cross
    COPY    sum.x, u
ENDKERNEL
