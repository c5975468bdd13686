; Doubling and (2,2)-isogenies on a surface that is no product, in both layouts of coordinates.inc.
; Products and squares of points are by coordinate.  Operands and results have magnitude 1.  r may be p.
;
; A surface is its null point O, with inverse = 1/O and doubling = 1/H(O^2), each up to scale.  The
; isogeny formulas take and give dual coordinates, which are H of the usual ones.

THETA_KERNEL theta_hadamard, r, p
    THETAS  r, p
    HADAMARD r, p
ENDKERNEL

; Finds surface.doubling from surface.null.  6M + 4S.
THETA_KERNEL theta_prepare, surface
    SURFACES surface
    LOCAL_THETAS t
    THETA_SQR t, surface.null
    HADAMARD t, t
    THETA_INVERT surface.doubling, t
ENDKERNEL

; r = [2]p, in the coordinates that the surface's null point is in.  8M + 8S.
THETA_KERNEL theta_dbl, r, p, surface
    THETAS  r, p
    SURFACES surface
    LOCAL_THETAS t
    THETA_SQR t, p
    HADAMARD t, t
    THETA_SQR t, t
    THETA_MUL t, t, surface.doubling
    HADAMARD t, t
    THETA_MUL r, t, surface.inverse
ENDKERNEL

; The new local t = H(H(p)^2): the image of p times the codomain's null point.
%macro SCALED_IMAGE 1
    LOCAL_THETAS t
    HADAMARD t, p
    THETA_SQR t, t
    HADAMARD %1, t
%endmacro

; 4S.
THETA_KERNEL theta_scaled_image, r, p
    THETAS  r, p
    SCALED_IMAGE r
ENDKERNEL

; r = the image of p on the codomain.  4M + 4S.
THETA_KERNEL theta_eval, r, p, codomain
    THETAS  r, p
    SURFACES codomain
    SCALED_IMAGE t
    THETA_MUL r, t, codomain.inverse
ENDKERNEL

%unmacro SCALED_IMAGE 1

; The codomain's null point and inverse, from the scaled images w of two points of order 8 above the
; kernel.  For O = (A, B, C, D) those are (Ax, Bx, Cy, Dy) and (Az, Bw, Cz, Dw).  11M.
;
; Returns the items where the inverse has a zero, or the two ways to D/A differ.  The second says that
; the doubles of the two points have a Weil pairing other than 1.
THETA_KERNEL theta_codomain, codomain, w
    SURFACES codomain
    LISTS   {0, 1, 2, 3, 4, 5, 6, 7}, w
    RESERVE LIST_BYTES(3), t
    LISTS   {0, 1, 2}, t
    RESERVE LIST_BYTES(6), s
    LISTS   {0, 1, 2, 3, 4, 5}, s
    SPARE_FOR_PICKS
    VARIABLES failed
    PICKED_PRODUCTS t, w, {1, 0, 4}, w, {7, 6, 5}
    PICKED_PRODUCTS s, t, {0, 1, 0, 1, 2, 2}, w, {6, 7, 4, 5, 0, 1}
    PICK    codomain.inverse, s, 0, 1, 2, 3
    PICK    codomain.null, s, 4, 5, 3, 2
    PICKED_PRODUCTS t, s, {2, 3}, w, {2, 3}
    mov     VARIABLE(failed), 0
    FAIL_IF_ZERO s, 2, 3
    FAIL_UNLESS_EQUAL t
    mov     rax, VARIABLE(failed)
ENDKERNEL
