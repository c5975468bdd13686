; PRODUCT_THEN_REDUCTION mul, product and sqr, square: multiplication in Fp, from a core's parts.
; The operands' magnitudes multiply to MAX_PRODUCT at most.  r has magnitude 1, and may be an operand.
%macro PRODUCT_THEN_REDUCTION 2
KERNEL %1, r
    WIDES   wide
    PASS    wide                        ; the factors stay in their registers
    INVOKE  BODY(FIELD, %2)
    CALL    reduce, r, wide
ENDKERNEL
%endmacro
