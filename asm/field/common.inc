; Kernels that read the same in every field.  Operands and results have magnitude 1, and may alias.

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

; A weak reduction by p takes magnitude 1 to an absolute value below p, where 0 is the only multiple.
KERNEL is_zero, a
    LOCALS  least
    COPY    least, a
    PASS    least
    CONSTANT_AT rsi, p_limbs
    STEP    weak_reduce
    CALL    limbs_are_zero, least
ENDKERNEL

KERNEL equal, a, b
    LOCALS  difference
    SUB     difference, a, b
    CALL    is_zero, difference
ENDKERNEL
