; Finding points, and the differences that pairings need.  An affine point is (x : 1) or (1 : 0), and
; infinity has y = 0.  Operands and results have magnitude 1.  A point may alias any other.

; The curve of that A, with c24 = 1.
KERNEL affine_curve, curve, a
    CURVES  curve
    CONSTANT curve.c24, one
    CALL    half, curve.a24, a
    ADD     curve.a24, curve.a24, curve.c24
    CALL    half, curve.a24, curve.a24
ENDKERNEL

%macro BASES 1
    MEMBERS %1, 2 * ELEMENT, p, q, diff
    POINTS  %1.p, %1.q, %1.diff
%endmacro

; The items whose third point has the x of the sum or the difference of the other two.
KERNEL is_pair, pair, curve
    BASES   pair
    RESERVE 3 * ELEMENT, k
    QUADRATICS k
    CALL    quadratic, k, pair.p, pair.q, curve
    MUL2    k.alpha, k.alpha, pair.diff.x, k.beta, k.beta, pair.diff.z
    SUB     k.alpha, k.alpha, k.beta
    SUB     k.alpha, k.alpha, k.beta
    SQR     k.beta, pair.diff.z
    MUL2    k.alpha, k.alpha, pair.diff.x, k.gamma, k.gamma, k.beta
    ADD     k.alpha, k.alpha, k.gamma
    CALL    is_zero, k.alpha
ENDKERNEL

; ys = the y of P and Q, up to one common sign, for a pair on the curve whose P and Q are affine.  One
; root serves, since 2 yP yQ = alpha x(P - Q) - beta.
KERNEL lift, ys, pair, curve
    TYPED   {p, q}, ys
    BASES   pair
    RESERVE 3 * ELEMENT, k
    QUADRATICS k
    VARIABLES no_y, same
    CALL    curve_value, ys.p, pair.p, curve
    CALL    curve_value, ys.q, pair.q, curve
    TEST    no_y, is_zero, ys.p
    CALL    select, ys.q, ys.q, ys.p, no_y
    CALL    sqrt, ys.q, ys.q
    CALL    select, ys.p, ys.p, ys.q, no_y
    CALL    quadratic, k, pair.p, pair.q, curve
    MUL2    k.alpha, k.alpha, pair.diff.x, k.beta, k.beta, pair.diff.z
    SUB     k.alpha, k.alpha, k.beta
    ADD     k.beta, ys.p, ys.p
    MUL     k.beta, k.beta, pair.diff.z
    TEST    same, is_zero, k.beta                           ; P = Q, or P has no y to go by
    CALL    inv, k.beta, k.beta
    MUL     k.alpha, k.alpha, k.beta
    CALL    select, ys.q, ys.q, k.alpha, same
ENDKERNEL

; r = p - q, for any affine points with y_p y_q = product.
KERNEL difference, r, p, q, product, curve
    POINTS  r
    RESERVE 3 * ELEMENT, k
    QUADRATICS k
    VARIABLES opposite
    CALL    quadratic, k, p, q, curve
    ADD     k.beta, k.beta, product
    ADD     k.beta, k.beta, product
    TEST    opposite, is_zero, k.alpha
    CALL    is_zero, k.beta
    and     VARIABLE(opposite), rax
    CALL    xdbl, r, p, curve
    CALL    select, r.x, r.x, k.beta, opposite
    CALL    select, r.z, r.z, k.alpha, opposite
ENDKERNEL

; MINUS_A r, curve
%macro MINUS_A 2
    CURVES  %2
    ADD     %1, %2.a24, %2.a24
    SUB     %1, %2.c24, %1
    ADD     %1, %1, %1
%endmacro

; t = the x of a point of order 2 other than (0, 0), if the curve has one.
KERNEL two_torsion, t, curve
    LOCALS  a, spare
    VARIABLES exists
    MINUS_A a, curve
    CALL    neg, a, a
    TWO_TORSION t, a, spare
ENDKERNEL

; points = those with x = -A/(1 + w) and -x - A.  If w is no square and A is not 0, one of them is on the
; curve and the other on its twist (Elligator 2).  If w = c^2, their y are in the ratio 1 : c.  1M.
KERNEL elligator2, points, w, curve
    MEMBERS points, 2 * ELEMENT, p, q
    POINTS  points.p, points.q
    MINUS_A points.p.x, curve
    ADD     points.p.z, curve.c24, w
    MUL     points.q.x, points.p.x, w
    COPY    points.q.z, points.p.z
ENDKERNEL

; r = p - q for two such affine points whose y are in the ratio 1 : c.
KERNEL entangled_difference, r, p, q, c, curve
    LOCALS  product
    CALL    curve_value, product, p, curve
    MUL     product, product, c
    CALL    difference, r, p, q, product, curve
ENDKERNEL
