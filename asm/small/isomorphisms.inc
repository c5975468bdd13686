; Isomorphisms, as maps (X : Z) -> (k0 X + k1 Z : k2 Z).
; Operands and results have magnitude 1.  r may be p; nothing else aliases.

KERNEL eval1, r, p, map
    POINTS  r, p
    MAPS    map
    LOCALS  u, v
    MUL2    u, p.x, map.k0,         v, p.z, map.k1
    MUL     r.z, p.z, map.k2
    ADD     r.x, u, v
ENDKERNEL

%if !NARROW

; short = (3 - A^2, A (2A^2 - 9)), which is (3 a4, 27 a6) of the short Weierstrass model.
KERNEL short_model, short, a
    TYPED   {a4, a6}, short
    LOCALS  three, t
    CONSTANT t, one
    ADD     three, t, t
    ADD     three, three, t
    SQR     t, a
    SUB     short.a4, three, t
    ADD     t, short.a4, short.a4
    ADD     t, t, three
    MUL     t, t, a
    CALL    neg, short.a6, t
ENDKERNEL

; Between the curves with the affine A `from` and `to`: 3x' + A' = l (3x + A), by the rule of
; <velu8/isogeny.h>.  Returns the items where that is an isomorphism over the field, which is where l
; is a square, a4' = l^2 a4 and a6' = l^3 a6.  Neither curve is singular.
KERNEL isomorphism, map, from, to
    MAPS    map
    RESERVE 2 * ELEMENT, old, new
    TYPED   {a4, a6}, old, new
    VARIABLES j_0, j_1728, holds
    CALL    short_model, old, from
    CALL    short_model, new, to
    TEST    j_0, is_zero, old.a4
    TEST    j_1728, is_zero, old.a6

    ; k1/k2 = l, or l^2 where j = 1728.
    MUL2    map.k1, new.a6, old.a4, map.k2, old.a6, new.a4
    CALL    select, map.k1, new.a6, map.k1, j_0
    CALL    select, map.k2, old.a6, map.k2, j_0
    CALL    select, map.k1, new.a4, map.k1, j_1728
    CALL    select, map.k2, old.a4, map.k2, j_1728
    CALL    inv, map.k2, map.k2
    MUL     map.k0, map.k1, map.k2

    CALL    sqrt, map.k1, map.k0
    TEST    holds, is_square, map.k1
    CALL    neg, map.k2, map.k1
    CALL    select, map.k1, map.k1, map.k2, holds
    TEST    holds, equal, old.a4, new.a4
    CALL    select, map.k1, map.k0, map.k1, holds
    CALL    select, map.k0, map.k1, map.k0, j_1728

    SQR     map.k1, map.k0
    MUL2    old.a4, old.a4, map.k1, map.k1, map.k1, map.k0
    MUL     old.a6, old.a6, map.k1
    TEST    holds, is_square, map.k0
    CALL    equal, old.a4, new.a4
    and     VARIABLE(holds), rax
    CALL    equal, old.a6, new.a6
    and     VARIABLE(holds), rax

    MUL     map.k1, map.k0, from
    SUB     map.k1, map.k1, to
    ADD     map.k2, map.k0, map.k0
    ADD     map.k0, map.k2, map.k0
    CONSTANT old.a4, one
    ADD     map.k2, old.a4, old.a4
    ADD     map.k2, map.k2, old.a4
    mov     rax, VARIABLE(holds)
ENDKERNEL

%if DEGREE == 1

%if MAY_BE_1_MOD_4

; For a root t of x^2 + Ax + 1, the map x -> (x - t)/s with s^2 = t^2 - 1 leads to A' = (A + 3t)/s, and
; multiplies B by s.  In the items of `wanted` where s exists and is no square, that replaces the map
; and the curve.  Returns the other items of `wanted`.
KERNEL move_origin, curve, map, a, t, wanted
    CURVES  curve
    MAPS    map
    LOCALS  s, u, v
    VARIABLES done
    SQR     s, t
    SUB     s, s, map.k0
    CALL    sqrt, s, s                                      ; or 0, which is a square
    CALL    is_square, s
    not     eax
    and     rax, VARIABLE(wanted)
    mov     VARIABLE(done), rax
    CALL    neg, u, t
    CALL    select, map.k1, u, map.k1, done
    CALL    select, map.k2, s, map.k2, done
    ADD     u, t, s
    ADD     u, u, u
    ADD     u, u, t
    ADD     u, u, a
    SHIFT   v, s, 2
    CALL    select, curve.a24, u, curve.a24, done
    CALL    select, curve.c24, v, curve.c24, done
    mov     rax, VARIABLE(wanted)
    xor     rax, VARIABLE(done)
ENDKERNEL

%endif

; The curve is By^2 = x^3 + Ax^2 + x.  B is a square where the product of the factors is one, except in
; the items of the mask, where it is the other way round.  The curve becomes an isomorphic one with
; B = 1, by the rule of <velu8/isogeny.h>.  Returns the items that have none.
KERNEL untwist, curve, map, factors, mask
    CURVES  curve
    MAPS    map
    PAIRS   factors
    LOCALS  t
    VARIABLES twisted
    MUL     t, factors.sum, factors.dif
    CALL    is_square, t
    xor     rax, VARIABLE(mask)
    not     eax
    and     eax, (1 << WIDTH) - 1
    mov     VARIABLE(twisted), rax
    CONSTANT map.k0, one
    CONSTANT map.k1, zero
    CONSTANT map.k2, one
    %if RUNTIME
        WITH_CONTEXT mov, rax, two_adicity
        cmp     rax, 1
        jne     .one_mod_4
    %endif
    %if MAY_BE_3_MOD_4
        SUB     t, curve.c24, curve.a24
        CALL    select, curve.a24, t, curve.a24, twisted
        CALL    neg, t, map.k0
        CALL    select, map.k0, t, map.k0, twisted
        xor     eax, eax
    %endif
    %if RUNTIME
        jmp     .end
    .one_mod_4:
    %endif
    %if MAY_BE_1_MOD_4
        RESERVE 2 * ELEMENT, a
        FRACTIONS a
        VARIABLES exists, wanted
        CALL    curve_to_a, a, curve
        CALL    inv, a.den, a.den
        MUL     a.num, a.num, a.den
        TWO_TORSION t, a.num, a.den
        mov     rax, VARIABLE(exists)
        and     rax, VARIABLE(twisted)
        mov     VARIABLE(wanted), rax
        xor     VARIABLE(twisted), rax
        TEST    wanted, move_origin, curve, map, a.num, t, wanted
        ADD     t, t, a.num
        CALL    neg, t, t
        CALL    move_origin, curve, map, a.num, t, wanted
        or      rax, VARIABLE(twisted)
    %endif
.end:
ENDKERNEL

%endif
%endif
