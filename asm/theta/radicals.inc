; A codomain from square roots, for a kernel without points of order 8 above it.  `squares` is the
; scaled image of the domain's null point: (A^2, B^2, C^2, D^2).  Operands and results have magnitude 1.

; The null point (1, B, C, D), which does not depend on the scale of `squares`.  Returns the items
; that have the three roots.
KERNEL theta_roots, null, squares
    THETAS  null, squares
    VARIABLES exists
    CALL    inv, null.0, squares.0
    mov     VARIABLE(exists), 0xff
    %assign root 1
    %rep 3
        MUL     null.%[root], squares.%[root], null.0
        CALL    sqrt, null.%[root], null.%[root]
        and     VARIABLE(exists), rax
        %assign root root + 1
    %endrep
    CONSTANT null.0, one
    mov     rax, VARIABLE(exists)
ENDKERNEL

; Gives D the sign under which two points of order 4 above the kernel map to the next kernel.  Their
; scaled images w are (AB, AB, CD, CD) and (AC, BD, AC, BD).  Returns the items where the two points
; have the Weil pairing 1.
KERNEL theta_orient, null, squares, w
    THETAS  null, squares
    LISTS   {0, 1, 2, 3, 4, 5, 6, 7}, w
    LOCALS  u, v
    VARIABLES right
    MUL2    u, w.0, null.2,         v, w.2, null.1
    MUL     u, u, null.3
    TEST    right, equal, u, v
    CALL    neg, u, null.3
    CALL    select, null.3, null.3, u, right
    MUL2    u, w.0, w.4,            v, w.2, w.5
    MUL2    u, u, squares.3,        v, v, squares.0
    CALL    equal, u, v
ENDKERNEL

; Finds surface.inverse from surface.null.
KERNEL theta_invert, surface
    SURFACES surface
    THETA_INVERT surface.inverse, surface.null
ENDKERNEL
