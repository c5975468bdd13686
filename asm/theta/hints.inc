; The points that a hint of SQIsign names on y^2 = x^3 + ax^2 + x, and their difference.  Operands
; and results have magnitude 1.
;
; A hint of type 0 is n = h, and one of type 1 is n = 1 + ih.  `types` has the items of type 1.

; points = U and V, with x(U) = n * a or -a/n, and x(V) = -a - x(U).
KERNEL hinted_points, points, n, a, types
    MEMBERS points, 2 * ELEMENT, u, v
    POINTS  points.u, points.v
    LOCALS  s, t
    MUL     s, n, a
    CALL    neg, t, a
    CALL    select, points.u.x, t, s, types
    CONSTANT t, one
    CALL    select, points.u.z, n, t, types
    COPY    points.v.z, points.u.z
    MUL     t, a, points.u.z
    ADD     t, t, points.u.x
    CALL    neg, points.v.x, t
ENDKERNEL

; The items where a search for a hint stops.  For type 0, x^3 + ax^2 + x is a square at x = n * a.
; For type 1, neither n nor (n - 1)a^2 - n^2 is a square.
KERNEL hint_fits, n, a, types
    LOCALS  x, t, one
    VARIABLES fits
    CONSTANT one, one
    MUL     x, n, a
    ADD     t, x, a
    MUL     t, t, x
    ADD     t, t, one
    MUL     t, t, x
    SUB     x, x, a
    MUL2    x, x, a,                one, n, n
    SUB     x, x, one
    CALL    select, t, x, t, types
    TEST    fits, is_square, t
    CALL    is_square, n
    or      rax, VARIABLE(fits)
    and     rax, VARIABLE(types)                            ; type 1 fails here
    mov     rcx, VARIABLE(fits)
    or      rcx, VARIABLE(types)
    xor     rax, rcx
ENDKERNEL

; r = p + q or p - q: the root (beta - s)/alpha of the kernel `quadratic`.  With c the conjugate of
; alpha, sc is what `any_root` makes of (beta^2 - alpha gamma)c^2, whatever the scales of p and q.
; r is neither.
KERNEL hinted_difference, r, p, q, curve
    POINTS  r
    RESERVE 3 * ELEMENT, k
    QUADRATICS k
    CALL    quadratic, k, p, q, curve
    CALL    conj, r.x, k.alpha
    MUL2    r.z, k.alpha, r.x,      k.beta, k.beta, r.x
    MUL2    k.gamma, k.gamma, r.x,  k.alpha, k.beta, k.beta
    MUL     k.gamma, k.gamma, r.z
    SUB     k.gamma, k.alpha, k.gamma
    CALL    any_root, k.gamma, k.gamma
    SUB     r.x, k.beta, k.gamma
ENDKERNEL
