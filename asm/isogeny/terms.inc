; Velu's products two multiples at a time, without computing either (the baby and giant steps of
; Bernstein, De Feo, Leroux and Smith).
;
; Write S, D and W for sum^2, dif^2 and sum * dif of a pair (curve/pairs.inc), and let a = A + 2C,
; d = A - 2C and c = 4C.  For a giant step P and a baby step Q, the pairs of P + Q and P - Q multiply
; to
;
;     sum = Sp (a Sq - d Dq) + Dp d (Dq - Sq)        dif = Sp a (Dq - Sq) + Dp (a Sq - d Dq)
;
; up to scale and sign, and their factors at a pushed point are S dif + D sum +- 2c W Wp Wq.
; Operands and results have magnitude 1.  No result aliases an operand.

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
