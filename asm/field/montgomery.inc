; Multiplication in Fp, from a core's product and reduction.
; The operands' weights multiply to MAX_PRODUCT at most.  r has weight 1, and may be an operand.

KERNEL mul, r
    WIDES   wide
    PASS    wide                        ; the factors stay in their registers
    INVOKE  BODY(FIELD, product)
    CALL    reduce, r, wide
ENDKERNEL

KERNEL sqr, r
    WIDES   wide
    PASS    wide
    INVOKE  BODY(FIELD, square)
    CALL    reduce, r, wide
ENDKERNEL
