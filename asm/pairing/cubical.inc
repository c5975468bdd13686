; Cubical arithmetic (Robert; Pope, Reijnders, Robert, Sferlazza and Smith): the x-only formulas, with
; the scale of (X, Z) kept exact but for a constant in Fp.  A difference stands for (x, 1), and is
; given as 1/x.  Operands and results have magnitude 1.  A result may alias any point.

; r = [2]p, for every point.  3M + 2S.
KERNEL cubical_dbl, r, p, curve
    POINTS  r, p
    CURVES  curve
    LOCALS  sum, dif, cross
    ADDSUB  sum, dif, p.x, p.z
    SQR2    sum, sum,               dif, dif
    SUB     cross, sum, dif
    MUL2    r.x, sum, dif,          sum, cross, curve.a24
    ADD     sum, sum, dif
    MUL     r.z, sum, cross
ENDKERNEL

; r = p + q, for inverse = 1/x(p - q).  3M + 2S.
KERNEL cubical_add, r, p, q, inverse
    POINTS  r, p, q
    XADD_SQUARES p, q, r.z
    MUL     r.x, p_sum, inverse
ENDKERNEL

; For half = [n]P, of order 1 or 2, and sum = [n]P + Q: r = Z([2n]P + Q)/X([2n]P), by translating both
; by `half`.  That is the value at Q of Miller's function of order 2n, times a constant in Fp and
; a (2n)th power that is the same with P and Q exchanged.  4M.
KERNEL monodromy, r, sum, half
    FRACTIONS r
    POINTS  sum, half
    LOCALS  u, v
    VARIABLES special
    TEST    special, is_zero, half.x
    CALL    is_zero, half.z
    or      VARIABLE(special), rax
    MUL2    u, half.z, sum.x,       v, half.x, sum.z
    SUB     r.num, u, v
    CALL    neg, u, r.num
    CALL    select, r.num, u, r.num, special
    ADDSUB  u, v, half.x, half.z
    MUL     r.den, u, v
ENDKERNEL
