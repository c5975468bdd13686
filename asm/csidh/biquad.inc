; The steps of isogeny/terms.inc, with the resultant taken factor by factor.  That is 5M for the
; codomain and 5M a point, where the two multiples would take 16M and 8M.
; Operands and results have magnitude 1.  No result aliases an operand.

; both = the product of the pairs of P + Q and P - Q, and product *= both.  5M.
KERNEL biquad_step, both, product, giant, baby
    PAIRS   product, both
    GIANTS  giant
    BABIES  baby
    BIQUADRATIC both.sum, both.dif, giant, baby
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
