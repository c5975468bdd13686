; Velu's products two multiples at a time, without computing either (the baby and giant steps of
; Bernstein, De Feo, Leroux and Smith).
;
; Write S, D and W for sum^2, dif^2 and sum * dif of a pair (curve/velu.inc), and let a = A + 2C,
; d = A - 2C and c = 4C.  For a giant step P and a baby step Q, the pairs of P + Q and P - Q multiply
; to
;
;     sum = Sp (a Sq - d Dq) + Dp d (Dq - Sq)        dif = Sp a (Dq - Sq) + Dp (a Sq - d Dq)
;
; up to scale and sign, and their factors at a pushed point are S dif + D sum +- 2c W Wp Wq.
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

%ifnmacro BOTH 4
; BOTH sum, dif, giant, baby.  The product of the pairs of P + Q and P - Q.  3M.
; A narrow layout packs the products of a sum; the others over Fp share their reduction.
%macro BOTH 4
    %if WAYS || DEGREE == 2
        LOCALS  common, s, d
        MUL     common, %3.u, %4.of_u
        MUL2    s, %3.s, %4.of_s,   d, %3.d, %4.of_d
        ADD     %1, common, d
        ADD     %2, common, s
    %else
        WIDES   common
        PRODUCT common, %3.u, %4.of_u
        MULADD  %1, %3.d, %4.of_d, common
        MULADD  %2, %3.s, %4.of_s, common
    %endif
%endmacro
%endif
