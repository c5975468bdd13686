; Elligator 2 over Fp, where -1 is not a square (Bernstein, Hamburg, Krasnova and Lange).
; Operands and results have magnitude 1.  No result aliases an operand.

; points = the two with x = A/(u^2 - 1), or x = u if A = 0, and with -x - A.  side = x^3 + Ax^2 + x
; at the first, times a square.  If that is a square, the first lies on the curve and the second on
; its twist, else the other way round; if it is 0, both have order 2.  5M + 2S.
; u = 0 gives (0, 0) for one point, and for A other than 0, u = 1 or -1 gives infinity for both.
KERNEL elligator, points, side, u, curve
    MEMBERS points, 2 * ELEMENT, p, q
    POINTS  points.p, points.q
    RESERVE 2 * ELEMENT, a
    FRACTIONS a
    LOCALS  one, w, az, xx, zz
    VARIABLES special
    CALL    curve_to_a, a, curve
    ASSUME  1, a.num, a.den
    TEST    special, is_zero, a.num
    CONSTANT one, one
    SQR     w, u
    SUB     w, w, one
    MUL2    az, a.num, w,           w, a.den, w
    CALL    select, points.p.x, u, a.num, special
    CALL    select, points.p.z, one, w, special
    ADD     az, az, points.p.x                              ; X + AZ
    CALL    neg, points.q.x, az
    COPY    points.q.z, points.p.z
    MUL2    xx, az, points.p.x,     w, points.p.x, points.p.z
    SQR     zz, points.p.z
    ADD     xx, xx, zz
    MUL     side, xx, w
ENDKERNEL
