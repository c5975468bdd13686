; The multiplier of avx2: an unrolled product, under LEVELS of Karatsuba's method in a large field,
; and then a reduction.

%include "fp/vector/cache.inc"
%include "fp/looped/karatsuba.inc"
%include "fp/avx2/halves.inc"
%include "fp/avx2/product.inc"
%include "fp/avx2/reduce.inc"

; ---- A level of Karatsuba's method.  Nothing is carried: each level adds a bit to the limbs.

%macro HALVES_STEP 1
    MOVE    v0, LIMB_OF(rsi)
    LANE_ADD v0, v0, LIMB_OF(rsi + LIMB * %1)
    MOVE    LIMB_OF(rdi), v0
%endmacro

%macro ADD_HALVES 1                     ; limbs of a half
    EACH_LIMB %1, HALVES_STEP %1
%endmacro

; Of the four quarters at rdi, the two inner ones gain the middle product at rsi, less the outer ones.
%macro COMBINE_STEP 1                   ; bytes of a quarter
    MOVE    v0, WORDS_IN(rdi + %1)
    vpsubq  v0, v0, WORDS_IN(rdi + 2 * %1)
    vpaddq  v1, v0, WORDS_IN(rsi)
    vpsubq  v1, v1, WORDS_IN(rdi)
    MOVE    v2, WORDS_IN(rsi + %1)
    vpsubq  v2, v2, WORDS_IN(rdi + 3 * %1)
    vpsubq  v2, v2, v0
    MOVE    WORDS_IN(rdi + %1), v1
    MOVE    WORDS_IN(rdi + 2 * %1), v2
%endmacro

%macro COMBINE 1                        ; limbs of a half
    EACH_HALF
    EACH_LIMB %1, COMBINE_STEP WORD_ROW * %1
    add     rdi, HALF_COLUMN
    add     rsi, HALF_COLUMN
    NEXT_HALF
%endmacro

%macro MULTIPLIER_ROUTINES 0
; product: wide = ab.  square: wide = a^2.
PRODUCT_LEVELS product, UNROLLED_PRODUCT, LEVELS, 2
PRODUCT_LEVELS square, UNROLLED_SQUARE, LEVELS, 1

; r = wide/R, of magnitude 1, for a wide value of magnitude MAX_PRODUCT at most, which it destroys.
ROUTINE reduce
    REDUCTION 0
ENDROUTINE

PRODUCT_THEN_REDUCTION mul, product
PRODUCT_THEN_REDUCTION sqr, square

; r = (wide + other)/R.  It destroys `wide`.
ROUTINE reduce_sum
    REDUCTION 1
ENDROUTINE

; r = (wide + ab)/R.  r may be a or b.
KERNEL muladd, r, a, b, wide
    WIDES   total
    PASS    total
    INVOKE  BODY(FIELD, product)
    CALL    reduce_sum, r, total, wide
ENDKERNEL

; sum = ab, in 2 * LIMBS packed limbs.
KERNEL carried_product, sum
    WIDES   wide
    PASS    wide
    INVOKE  BODY(FIELD, product)
    PASS    sum, wide
    PACK    2 * LIMBS, 0
ENDKERNEL

; wide = a, whose limbs become its lower columns.
ROUTINE widen
    WIDEN
ENDROUTINE
%endmacro
