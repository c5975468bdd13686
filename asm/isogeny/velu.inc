; Isogenies of odd degree ell = 2s + 1, from the multiples K, [2]K ... [s]K of their kernel point:
;
;     x -> x * prod((x xk - 1)/(x - xk))^2                          (Costello and Hisil)
;     (A + 2 : A - 2) -> ((A + 2)^ell prod(xk + 1)^8 : (A - 2)^ell prod(xk - 1)^8)    (Meyer and Reith)
;
; Each routine takes one multiple, as a pair (curve/pairs.inc), so that a caller may store the multiples
; or stream them.  Operands and results have magnitude 1.  A result may alias any operand of its kind.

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
    REDUCE_TO minus, 1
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
