; The multiplier of a field that is too large to unroll: LEVELS of Karatsuba's method above strips.
; A wide value is 2 * LIMBS limbs, with the same limits on magnitudes as in an unrolled core.

%if !VECTOR
    %include "fp/scalar/strip.inc"
%elif DOUBLES
    %include "fp/vector/strip.inc"
    %include "fp/fma/strip.inc"
%else
    %include "fp/vector/strip.inc"
    %include "fp/ifma/strip.inc"
%endif
%include "fp/looped/strips.inc"
%include "fp/looped/karatsuba.inc"

%macro MULTIPLIER_ROUTINES 0
; product: wide = ab.  square: wide = a^2, for which a level saves half as much.
PRODUCT_LEVELS product, STRIP_PRODUCT, LEVELS, 2
%assign SQUARE_LEVELS MAX(LEVELS - 1, 0)
PRODUCT_LEVELS square, STRIP_SQUARE, SQUARE_LEVELS, 1

ROUTINE clear_lower_half
    STRIP_REDUCTION
ENDROUTINE

; r = wide/R, of magnitude 1, for a wide value of magnitude MAX_PRODUCT at most, which it destroys.
KERNEL reduce, r, wide
    MEMBERS wide, ELEMENT, low, high
    CALL    clear_lower_half, wide
    PASS    r, wide.high
    END_REDUCTION
ENDKERNEL

PRODUCT_THEN_REDUCTION mul, product
PRODUCT_THEN_REDUCTION sqr, square

; r = (wide + ab)/R.  r may be a or b.
KERNEL muladd, r, a, b, wide
    WIDES   total
    CALL    product, total, a, b
    CALL    wide_add, total, total, wide
    CALL    reduce, r, total
ENDKERNEL
%endmacro
