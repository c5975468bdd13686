; Returns the items that are squares.  r = their root for which is_odd fails, and 0 for the others.
; a has magnitude 1.  r may be a.
KERNEL sqrt, r, a
    LOCALS  root, other
    VARIABLES square, odd
    TEST    square, any_root, root, a
    TEST    odd, is_odd, root
    CALL    neg, other, root
    CALL    select, root, other, root, odd
    CONSTANT other, zero
    CALL    select, r, root, other, square
    mov     rax, VARIABLE(square)
ENDKERNEL
