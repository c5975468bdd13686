; Differential addition chains.  Operands and results have magnitude 1.

; chain = (a, b, c), three points with c = a + b, becomes (a, c, a + c), or (b, c, b + c) in the
; items of `swap`.  Items outside `active` keep c, and their chain is over.  4M + 2S.
;
; A difference that is infinity or (0, 0) gives c = (0 : 0), and every later step keeps that.
KERNEL dac_step, chain, swap, active
    MEMBERS chain, 2 * ELEMENT, a, b, c
    RESERVE 2 * ELEMENT, next
    POINTS  chain.b, chain.c
    CALL    cswap_points, chain.a, chain.b, swap
    CALL    xadd, next, chain.c, chain.a, chain.b
    COPY    chain.b.x, chain.c.x
    COPY    chain.b.z, chain.c.z
    CALL    pair_select, chain.c, next, chain.c, active
ENDKERNEL
