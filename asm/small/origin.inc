; Isogenies whose kernel holds (0, 0), by the rule of <velu8/isogeny.h>.
; Operands and results have magnitude 1.  r may be p; nothing else aliases.

; sign = the x of a point whose x is 1 or -1.
KERNEL sign_of, sign, p
    POINTS  p
    LOCALS  minus_one
    VARIABLES positive
    TEST    positive, equal, p.x, p.z
    CONSTANT sign, one
    CALL    neg, minus_one, sign
    CALL    select, sign, sign, minus_one, positive
ENDKERNEL

; ---- Degree 2: x -> (x^2 + bx + 1)/(sx), with the map (k0 : k1 : k2) = (1 : b : s).

; A' = (A - 3b)/s.
KERNEL origin2_codomain, codomain, map, curve
    CURVES  codomain
    MAPS    map
    RESERVE 2 * ELEMENT, a
    FRACTIONS a
    LOCALS  b, s
    CALL    curve_to_a, a, curve
    MUL2    a.num, a.num, map.k0,   b, a.den, map.k1
    MUL     s, a.den, map.k2
    SUB     a.num, a.num, b
    SUB     b, s, b
    ADD     b, b, b
    ADD     codomain.a24, a.num, b
    SHIFT   codomain.c24, s, 2
ENDKERNEL

; From the kernel's points of order 8 and 4, with x = x8 and x4: b = -2 x4 and s = (x8 - x4)^2/x8.
KERNEL origin2, codomain, map, order8, order4, curve
    MAPS    map
    POINTS  order8
    LOCALS  sign, t
    CALL    sign_of, sign, order4
    MUL2    t, order8.z, sign,      map.k0, order8.x, order8.z
    SUB     t, order8.x, t
    CALL    neg, sign, sign
    ADD     sign, sign, sign
    MUL2    map.k1, map.k0, sign,   map.k2, t, t
    CALL    origin2_codomain, codomain, map, curve
ENDKERNEL

%if !NARROW
; With no point above (0, 0) to go by: b is the first of -2, 2 and A for which s^2 = 3b^2 - 2Ab - 4
; has a root.  The three candidates are 4(2 + A), 4(2 - A) and minus a sixteenth of their product.
; Returns the items that have such a b, which over Fp2 all do.
KERNEL origin2_only, codomain, map, curve
    MAPS    map
    RESERVE 2 * ELEMENT, a
    FRACTIONS a
    LOCALS  two, t
    VARIABLES square
    CALL    curve_to_a, a, curve
    CALL    inv, a.den, a.den
    MUL     a.num, a.num, a.den
    CONSTANT map.k0, one
    ADD     two, map.k0, map.k0

    SUB     t, two, a.num
    TEST    square, is_square, t
    CALL    select, map.k1, two, a.num, square
    ADD     t, two, a.num
    TEST    square, is_square, t
    CALL    neg, t, two
    CALL    select, map.k1, t, map.k1, square

    SUB     t, map.k1, a.num
    ADD     t, t, t
    ADD     t, t, map.k1
    MUL     t, t, map.k1
    SUB     t, t, two
    SUB     t, t, two
    TEST    square, sqrt, map.k2, t
    CALL    origin2_codomain, codomain, map, curve
    mov     rax, VARIABLE(square)
ENDKERNEL
%endif

KERNEL eval_origin2, r, p, map
    POINTS  r, p
    MAPS    map
    LOCALS  xx, zz, xz
    SQR2    xx, p.x,                zz, p.z
    ADD     xx, xx, zz
    MUL2    xx, xx, map.k0,         xz, p.x, p.z
    MUL2    zz, xz, map.k1,         r.z, xz, map.k2
    ADD     r.x, xx, zz
ENDKERNEL

; ---- Degree 4, with the kernel at x = k2 = 1 or -1.

; The codomain is (k0 : k1) = (A + 2 k2 C : A - 2 k2 C).
KERNEL origin4, codomain, map, kernel, curve
    CURVES  codomain, curve
    MAPS    map
    POINTS  kernel
    VARIABLES positive
    CALL    sign_of, map.k2, kernel
    TEST    positive, equal, kernel.x, kernel.z
    SUB     map.k0, curve.a24, curve.c24
    COPY    map.k1, curve.a24
    CALL    cswap, map.k0, map.k1, positive
    COPY    codomain.a24, map.k0
    COPY    codomain.c24, map.k1
ENDKERNEL

; r = (s (k0 s - k1 d) : k1 d (d - s)), where s = (X + k2 Z)^2 and d = (X - k2 Z)^2.
KERNEL eval_origin4, r, p, map
    POINTS  r, p
    MAPS    map
    LOCALS  s, d, u, v
    MUL     d, p.z, map.k2
    ADDSUB  s, d, p.x, d
    SQR2    s, s,                   d, d
    MUL2    u, s, map.k0,           v, d, map.k1
    SUB     u, u, v
    SUB     d, d, s
    MUL2    r.x, s, u,              r.z, v, d
ENDKERNEL
