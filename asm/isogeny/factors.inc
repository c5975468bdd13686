; Square-root Velu: what a baby step contributes at a giant step that is not yet known.
;
; Scale the giant step's pair to (1, y), so that its terms (isogeny/terms.inc) are 1, y^2, y and
; 1 + y^2.  Polynomials have their leading coefficient first.  Operands and results have magnitude 1,
; and no result aliases an operand.

; r = the sum of the product of the pairs of P + Q and P - Q, as a linear polynomial in y^2.
KERNEL sum_factor, r, baby
    COEFFICIENTS r
    BABIES  baby
    ADD     r.0, baby.of_u, baby.of_d
    COPY    r.1, baby.of_u
ENDKERNEL

; The same for its dif.
KERNEL dif_factor, r, baby
    COEFFICIENTS r
    BABIES  baby
    COPY    r.0, baby.of_u
    ADD     r.1, baby.of_u, baby.of_s
ENDKERNEL

; r = what the two multiples give to the numerator of the pushed point with the terms p, as a
; quadratic in y.  At -y it is what they give to the denominator.  4M.
KERNEL point_factor, r, p, baby
    COEFFICIENTS r
    GIANTS  p
    BABIES  baby
    BIQUADRATIC r.0, r.2, p, baby
    MUL     r.1, p.w, baby.w
ENDKERNEL

; products *= (even + y odd, even - y odd), from the values of a polynomial's two halves.  3M.
KERNEL point_values, products, even, odd, y
    FRACTIONS products
    LOCALS  plus, minus
    MUL     minus, odd, y
    ADDSUB  plus, minus, even, minus
    MUL2    products.num, products.num, plus, products.den, products.den, minus
ENDKERNEL
