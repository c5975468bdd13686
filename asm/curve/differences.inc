; What the x of points tell of them, and of their sum and difference.  Any point may be infinity.
; Operands and results have magnitude 1.  A point may alias any other.

KERNEL point_equal, p, q
    POINTS  p, q
    LOCALS  u, v
    MUL2    u, p.x, q.z,            v, q.x, p.z
    CALL    equal, u, v
ENDKERNEL

; r = x^3 + Ax^2 + x, times Z^4 c24^2.  5M + 1S.
KERNEL curve_value, r, p, curve
    POINTS  p
    CURVES  curve
    LOCALS  xz, t
    SUB     t, p.x, p.z
    MUL2    xz, p.x, p.z,           t, t, t
    MUL2    t, t, curve.c24,        r, xz, curve.a24
    SHIFT   r, r, 2
    ADD     t, t, r
    MUL     xz, xz, curve.c24
    MUL     r, t, xz
ENDKERNEL

; The items whose point is on the curve, and not only on its twist.
KERNEL on_curve, p, curve
    LOCALS  value
    CALL    curve_value, value, p, curve
    CALL    is_square, value
ENDKERNEL

; The x of p + q and p - q are the roots of alpha X^2 - 2 beta XZ + gamma Z^2, where
;
;     alpha = (xp - xq)^2      beta = (xp xq + 1)(xp + xq) + 2A xp xq      gamma = (xp xq - 1)^2
;
; all times c24 Zp^2 Zq^2.  For the y of p and q, x(p - q) = (beta + 2 yp yq)/alpha.
KERNEL quadratic, r, p, q, curve
    QUADRATICS r
    POINTS  p, q
    CURVES  curve
    LOCALS  s, t, u
    MUL2    s, p.x, q.x,            t, p.z, q.z
    ADDSUB  r.beta, r.gamma, s, t
    MUL2    u, s, t,                s, p.x, q.z
    MUL     t, q.x, p.z
    SUB     r.alpha, s, t
    ADD     s, s, t
    MUL     r.beta, r.beta, s
    SQR2    r.alpha, r.alpha,       r.gamma, r.gamma
    MUL2    r.alpha, r.alpha, curve.c24, r.gamma, r.gamma, curve.c24
    ADD     t, curve.a24, curve.a24
    SUB     t, t, curve.c24
    MUL2    u, u, t,                r.beta, r.beta, curve.c24
    SHIFT   u, u, 2
    ADD     r.beta, r.beta, u
ENDKERNEL

; r = the root (2 beta + s)/(2 alpha), where s is what `sqrt` makes of 4(beta^2 - alpha gamma) for affine
; points, or infinity if alpha = 0.  Returns the items where s exists.  The others get infinity.
KERNEL xdifference, r, p, q, curve
    POINTS  r, p, q
    CURVES  curve
    RESERVE 3 * ELEMENT, k
    QUADRATICS k
    VARIABLES exists, finite
    CALL    quadratic, k, p, q, curve
    MUL     r.z, p.z, q.z
    SQR     r.z, r.z
    MUL     r.z, r.z, curve.c24                             ; the scale of k
    MUL2    k.gamma, k.gamma, k.alpha, r.x, k.beta, k.beta
    SUB     k.gamma, r.x, k.gamma
    CALL    inv, r.x, r.z
    ADD     r.x, r.x, r.x
    SQR     r.x, r.x
    MUL     k.gamma, k.gamma, r.x
    TEST    exists, sqrt, k.gamma, k.gamma
    MUL     r.x, k.gamma, r.z
    ADD     r.x, r.x, k.beta
    ADD     r.x, r.x, k.beta
    ADD     r.z, k.alpha, k.alpha
    CALL    is_zero, k.alpha
    not     eax
    and     rax, VARIABLE(exists)
    mov     VARIABLE(finite), rax
    CONSTANT k.alpha, one
    CONSTANT k.beta, zero
    CALL    select, r.x, r.x, k.alpha, finite
    CALL    select, r.z, r.z, k.beta, finite
    mov     rax, VARIABLE(exists)
ENDKERNEL
