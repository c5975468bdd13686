; Isogenies of odd degree ell = 2s + 1, from the multiples K, [2]K ... [s]K of their kernel point:
;
;     x -> x * prod((x xk - 1)/(x - xk))^2                          (Costello and Hisil)
;     (A + 2 : A - 2) -> ((A + 2)^ell prod(xk + 1)^8 : (A - 2)^ell prod(xk - 1)^8)    (Meyer and Reith)
;
; A pair is a point held as (X + Z, X - Z), up to scale.  Each kernel takes one multiple, so that a
; caller may keep them or stream them.  Operands and results have weight 1.  A result may alias any
; operand of its kind.

%define PAIRS TYPED {sum, dif},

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

; r = a in the items of the mask, else b, for any two elements.  Items of different degrees run to
; the greatest one, and each keeps its products as they stand at its own last multiple.
KERNEL pair_select, r, a, b, mask
    PAIRS   r, a, b
    CALL    select, r.sum, a.sum, b.sum, mask
    CALL    select, r.dif, a.dif, b.dif, mask
ENDKERNEL

; (u, v) = 2(X Xk - Z Zk, X Zk - Z Xk), for the pairs p and multiple.  2M.
%macro VELU_FACTORS 2
    FRACTIONS products
    PAIRS   p, multiple
    LOCALS  s, t
    MUL2    s, p.dif, multiple.sum, t, p.sum, multiple.dif
    ADDSUB  %1, %2, s, t
%endmacro

; The products of a pushed point at the first multiple.  2M.
KERNEL velu_start, products, p, multiple
    VELU_FACTORS products.num, products.den
ENDKERNEL

; The same times those at one more multiple, in place.  4M.
KERNEL velu_step, products, p, multiple
    LOCALS  u, v
    VELU_FACTORS u, v
    MUL2    products.num, products.num, u, products.den, products.den, v
ENDKERNEL
%unmacro VELU_FACTORS 2

; The image of the point p, from its products over all s multiples.  2M + 2S.
KERNEL velu_image, r, p, products
    POINTS  r, p
    FRACTIONS products
    LOCALS  u, v
    SQR2    u, products.num,        v, products.den
    MUL2    r.x, p.x, u,            r.z, p.z, v
ENDKERNEL

; `product` is that of the s multiples, by pair_mul.  `degrees` holds each item's ell as the ladder
; holds its scalars, and may be secret.  (2M + 2S) bits + 2M + 6S.
KERNEL velu_codomain, codomain, product, degrees, bits, curve
    CURVES  codomain, curve
    PAIRS   product
    LOCALS  minus, a, d, s, t
    VARIABLES index, bit
    SUB     minus, curve.a24, curve.c24
    LIGHTEN minus, 1
    CONSTANT a, one
    CONSTANT d, one
    mov     rax, VARIABLE(bits)
    mov     VARIABLE(index), rax
    REPEAT  index
        TEST    bit, scalar_bits, degrees, bits, index
        SQR2    a, a,               d, d
        MUL2    s, a, curve.a24,    t, d, minus
        CALL    select, a, s, a, bit
        CALL    select, d, t, d, bit
    ENDREPEAT index
    SQR2    s, product.sum,         t, product.dif
    SQR2    s, s,                   t, t
    SQR2    s, s,                   t, t
    MUL2    codomain.a24, a, s,     d, d, t
    SUB     codomain.c24, codomain.a24, d
ENDKERNEL
