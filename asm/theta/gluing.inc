; A product of two curves, and the isogeny that glues them.  Operands and results have magnitude 1.
;
; A lifted point is (X, Z, Y), with x = X/Z and y = Y/Z^2.  Infinity has Y = Z = 0.  Given theta
; coordinates (a : b) and (a' : b') on the two curves, the product has
;
;     (aa' + bb', ab' + ba', aa' - bb', ab' - ba'),
;
; and H of their squares is (a^2 + b^2, a^2 - b^2, 2ab, 0) times the same for (a' : b').  The zero hides
; the image's last dual coordinate.  That changes sign with either y, so it is a constant times YY'.
; With Y in the zero's place, the formulas of surfaces.inc therefore serve, for every point.

%define LIFTED TYPED {x, z, y},

; r = [2]p on y^2 = x^3 + ax^2 + x.  Y may be off by any factor, which r then has too.  r may be p.
; 5M + 4S.
KERNEL lifted_dbl, r, p, a
    LIFTED  r, p
    LOCALS  n, m, c, t
    ADD     c, p.x, p.z
    SQR2    t, p.x,                 m, p.z
    SQR     c, c
    ADDSUB  n, m, t, m
    SUB     c, c, n                                         ; 2XZ
    MUL     t, c, a
    ADD     t, t, n
    ADD     t, t, n                                         ; 2(X^2 + aXZ + Z^2)
    MUL2    r.z, c, t,              t, t, n
    MUL2    r.x, m, m,              m, m, p.y
    SUB     t, t, r.x
    ADD     m, m, m
    MUL     r.y, m, t
ENDKERNEL

; The items whose point is on that curve.  Then the Z of its double is 4Y^2.
KERNEL lifted_on_curve, p, a
    RESERVE 3 * ELEMENT, twice
    LIFTED  p, twice
    CALL    lifted_dbl, twice, p, a
    ADD     twice.y, p.y, p.y
    SQR     twice.y, twice.y
    CALL    equal, twice.y, twice.z
ENDKERNEL

; A theta structure on a curve is two linear forms a and b.  A form (X0, Z0) takes (X, Z) to Z0 X - X0 Z.
%macro STRUCTURES 1
    MEMBERS %1, 2 * ELEMENT, a, b
    POINTS  %1.a, %1.b
%endmacro

%macro FORM 3                           ; r, form, point.  It takes the local t.
    MUL2    %1, %2.z, %3.x,         t, %2.x, %3.z
    SUB     %1, %1, t
%endmacro

; The structure of a basis (p, q) of the 4-torsion, where twice = [2]p.  There a vanishes at p, and
; a + b at q, and adding `twice` negates b.  12M.
KERNEL theta_structure, structure, p, q, twice
    STRUCTURES structure
    POINTS  p, q, twice
    LOCALS  t, u, v
    FORM    u, p, twice
    MUL2    t, p.z, twice.x,        structure.b.z, p.z, twice.z
    ADD     structure.b.x, u, t
    FORM    u, p, q
    FORM    v, structure.b, q
    CALL    neg, u, u
    MUL2    structure.a.x, p.x, v,  structure.a.z, p.z, v
    MUL2    structure.b.x, structure.b.x, u, structure.b.z, structure.b.z, u
ENDKERNEL

; r = (a^2 + b^2, a^2 - b^2, 2ab, Y).  5M + 2S.
KERNEL gluing_half, r, p, structure
    THETAS  r
    LIFTED  p
    STRUCTURES structure
    LOCALS  a, b, t
    FORM    a, structure.a, p
    FORM    b, structure.b, p
    MUL     t, a, b
    SQR2    a, a,                   b, b
    ADDSUB  r.0, r.1, a, b
    ADD     r.2, t, t
    COPY    r.3, p.y
ENDKERNEL

; r = the scaled image of a point of the product, which is a half on each curve.  r is not the point.
KERNEL gluing_scaled_image, r, halves, structures
    MEMBERS halves, 3 * ELEMENT, first, second
    MEMBERS structures, 4 * ELEMENT, first, second
    THETAS  r
    LOCAL_THETAS t
    CALL    gluing_half, r, halves.first, structures.first
    CALL    gluing_half, t, halves.second, structures.second
    THETA_MUL r, r, t
ENDKERNEL

; Completes a codomain that theta_codomain has made from w.  Its dual null point has a zero, so it
; changes to the usual coordinates.
;
; `maps` get the constants for the multiples of each of the two points.  They are equal if the kernel
; is isotropic.  Each also makes up for any factor that its point's YY' is off by.
KERNEL gluing_maps, codomain, maps, w
    SURFACES codomain
    MEMBERS maps, 4 * ELEMENT, first, second
    THETAS  maps.first, maps.second, w
    PICKED_PRODUCTS maps.first, codomain.inverse, {0, 1, 2, 2}, w, {3, 3, 3, 2}
    PICK    maps.second, codomain.inverse, 0, 1, 2, 3
    CONSTANT codomain.null.3, zero
    HADAMARD codomain.null, codomain.null
    CALL    theta_invert, codomain
ENDKERNEL

; A scaled image becomes the image, in the usual coordinates.
KERNEL gluing_eval, p, map
    THETAS  p, map
    THETA_MUL p, p, map
    HADAMARD p, p
ENDKERNEL
