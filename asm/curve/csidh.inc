; Velu's products two multiples at a time, without computing either (the baby and giant steps of
; Bernstein, De Feo, Leroux and Smith, with the resultant taken factor by factor).
;
; Write S, D and W for sum^2, dif^2 and sum * dif of a pair (curve/velu.inc), and let a = A + 2C,
; d = A - 2C and c = 4C.  For a giant step P and a baby step Q, the pairs of P + Q and P - Q multiply
; to
;
;     sum = Sp (a Sq - d Dq) + Dp d (Dq - Sq)        dif = Sp a (Dq - Sq) + Dp (a Sq - d Dq)
;
; up to scale and sign, and their factors at a pushed point are S dif + D sum +- 2c W Wp Wq.  That is
; 5M for the codomain and 5M a point, where the two multiples would take 16M and 8M.
; A narrow layout packs the products of a sum; the others share their reduction.
; Operands and results have weight 1.  No result aliases an operand.

%define GIANTS TYPED {s, d, w, u},
%define BABIES TYPED {of_s, of_d, w, of_u},

; r = (S, D, W, S + D) of the pair of a giant step or of a pushed point.  1M + 2S.
KERNEL giant_terms, r, p
    GIANTS  r
    PAIRS   p
    SQR2    r.s, p.sum,             r.d, p.dif
    MUL     r.w, p.sum, p.dif
    ADD     r.u, r.s, r.d
ENDKERNEL

; r = what multiplies each of a giant step's terms, for the pair of a baby step.  5M + 2S.
KERNEL baby_terms, r, q, curve
    BABIES  r
    PAIRS   q
    CURVES  curve
    LOCALS  s, gap, w, minus, by_a, by_d
    SQR2    s, q.sum,               gap, q.dif
    MUL     w, q.sum, q.dif
    SUB     gap, gap, s
    SUB     minus, curve.a24, curve.c24
    MUL4    by_a, gap, curve.a24,   by_d, gap, minus, \
            s, s, curve.c24,        w, w, curve.c24
    SUB     r.of_u, s, by_d                                 ; a Sq - d Dq
    SUB     r.of_s, by_a, r.of_u
    SUB     r.of_d, by_d, r.of_u
    ADD     r.w, w, w
ENDKERNEL

; both = the product of the pairs of P + Q and P - Q, and product *= both.  5M.
KERNEL biquad_step, both, product, giant, baby
    PAIRS   product, both
    GIANTS  giant
    BABIES  baby
    %if WAYS
        LOCALS  common, s, d
        MUL     common, giant.u, baby.of_u
        MUL2    s, giant.s, baby.of_s, d, giant.d, baby.of_d
        ADD     both.sum, common, d
        ADD     both.dif, common, s
    %else
        WIDES   common
        PRODUCT common, giant.u, baby.of_u
        MULADD  both.sum, giant.d, baby.of_d, common
        MULADD  both.dif, giant.s, baby.of_s, common
    %endif
    MUL2    product.sum, product.sum, both.sum, product.dif, product.dif, both.dif
ENDKERNEL

; As velu_step, at P + Q and P - Q.  `p` holds the pushed point's terms, and w = W Wp.  5M.
KERNEL biquad_push, products, both, p, w, baby
    FRACTIONS products
    PAIRS   both
    GIANTS  p
    BABIES  baby
    LOCALS  even, odd, t
    %if WAYS
        MUL2    even, p.s, both.dif, t, p.d, both.sum
        ADD     even, even, t
    %else
        WIDES   half
        PRODUCT half, p.s, both.dif
        MULADD  even, p.d, both.sum, half
    %endif
    MUL     odd, w, baby.w
    ADDSUB  t, odd, even, odd
    MUL2    products.num, products.num, t, products.den, products.den, odd
ENDKERNEL
