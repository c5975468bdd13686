; Kernels that read the same in every field.  Operands and results have weight 1, and may alias.

KERNEL one, r
    CONSTANT r, one
ENDKERNEL

KERNEL add, r, a, b
    ADD     r, a, b
ENDKERNEL

KERNEL sub, r, a, b
    SUB     r, a, b
ENDKERNEL

KERNEL neg, r, a
    LOCALS  zero
    CONSTANT zero, zero
    SUB     r, zero, a
ENDKERNEL

; Takes r from any weight to weight 1.
KERNEL settle, r
    WRITTEN r, MAX_WEIGHT
ENDKERNEL

; Trimming weight 1 by p leaves less than p in magnitude, and then only 0 is a multiple of p.
KERNEL is_zero, a
    LOCALS  least
    COPY    least, a
    PASS    least
    lea     rsi, [p_limbs]
    INVOKE  BODY(GROUND, trim)
    CALL    is_blank, least
ENDKERNEL

KERNEL equal, a, b
    LOCALS  difference
    SUB     difference, a, b
    CALL    is_zero, difference
ENDKERNEL
