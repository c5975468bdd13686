; Products and Montgomery reduction with vpmadd52.  A wide value is 2 * LIMBS columns, each a signed
; 64-bit integer, uncarried.
;
; A limb product has a low and a high half of 52 bits.  In radix 2^52 the high half goes straight to
; the next column.  In radix 2^51 it counts twice there, so it has an accumulator of its own.

%include "fp/ifma/madd.inc"

%define zeros  zmm30
%define row_a  zmm29
%define row_b  zmm25
%define term_a zmm27
%define term_b zmm26

; NEGATE_LANES limb, mask register, address, index.  Takes those lanes from a multiple of p,
; for the narrow layouts.
%macro NEGATE_LANES 4
    BROADCAST spare_limb, [%3]
    LANE_SUB %1{%2}, spare_limb, %1
    CARRY   %1, 0, %4
%endmacro

; ACCUMULATORS lows, highs.  Names two rings of registers.
%macro ACCUMULATORS 2
    %assign twofold 0                   ; 1 adds the product of the elements that follow a and b
    %assign low_ring %1
    %assign high_ring %2
    vpxor   xmm0, xmm0, xmm0
    vmovdqa64 zeros, zmm0
%endmacro
%define acc_lo(k) vector((k) % low_ring)
%if RADIX == 52
    %define acc_hi(k) acc_lo((k) + 1)
%else
    %define acc_hi(k) vector(low_ring + ((k) + high_ring) % high_ring)
%endif

%macro MAC 3                            ; column, x, y
    MADD_LO acc_lo(%1), %2, %3
    MADD_HI acc_hi(%1), %2, %3
%endmacro

%macro FOLD 1                           ; the high halves of column k - 1, into column k
    %if RADIX == 51
        vpaddq  acc_hi(%1 - 1), acc_hi(%1 - 1), acc_hi(%1 - 1)
        vpaddq  acc_lo(%1), acc_lo(%1), acc_hi(%1 - 1)
    %endif
%endmacro

; ---- Schoolbook: [rdi] = [rsi] * [rdx]

%macro SCHOOL_OPEN 1
    %if RADIX == 51 || %1 == 0
        vmovdqa64 acc_lo(%1), zeros
    %endif
    vmovdqa64 acc_hi(%1), zeros
%endmacro

%macro SCHOOL_ROW 1
    vmovdqa64 row_a, [rsi + LIMB * %1]
    %if twofold
        vmovdqa64 row_b, [rsi + LIMB * (LIMBS + %1)]
    %endif
%endmacro

%macro SCHOOL_TERM 2
    vmovdqa64 term_b, [rdx + LIMB * %2]
    MAC     %1 + %2, row_a, term_b
    %if twofold
        vmovdqa64 term_b, [rdx + LIMB * (LIMBS + %2)]
        MAC     %1 + %2, row_b, term_b
    %endif
%endmacro

%macro SCHOOL_CLOSE 1
    %if %1
        FOLD    %1
    %endif
    vmovdqa64 [rdi + LIMB * %1], acc_lo(%1)
%endmacro

; ---- Squaring: twice the products above the diagonal, plus the diagonal

%define SQUARE_OPEN SCHOOL_OPEN
%define SQUARE_ROW  SCHOOL_ROW

%macro SQUARE_TERM 2
    vmovdqa64 term_b, [rsi + LIMB * %2]
    MAC     %1 + %2, row_a, term_b
%endmacro

%macro SQUARE_CLOSE 1
    %if %1
        FOLD    %1
    %endif
    vmovdqa64 term_a, [rsi + LIMB * (%1 / 2)]
    %if %1 % 2 && RADIX == 51
        MADD_HI acc_lo(%1), term_a, term_a
    %endif
    %if %1
        vpaddq  acc_lo(%1), acc_lo(%1), acc_lo(%1)
    %endif
    %if %1 % 2 == 0
        MADD_LO acc_lo(%1), term_a, term_a
    %elif RADIX == 52
        MADD_HI acc_lo(%1), term_a, term_a
    %endif
    vmovdqa64 [rdi + LIMB * %1], acc_lo(%1)
%endmacro

%include "fp/ifma/reduce.inc"
%if RADIX == 51
    %include "fp/ifma/pairs.inc"
%endif

%macro SCHOOLBOOK 1                     ; twofold
    ACCUMULATORS GROUP + 1, GROUP + 1
    %assign twofold %1
    SCAN    SCHOOL, EVERY_PAIR
%endmacro

; product: wide = ab.  mul: r = ab/R.  muladd: r = (wide + ab)/R.  dot: r = (a[0] b[0] + a[1] b[1])/R.
; r has magnitude 1, and may be a factor.
%macro MULTIPLIER_ROUTINES 0
; wide = a^2.
ROUTINE square
    ACCUMULATORS GROUP + 1, GROUP + 1
    SCAN    SQUARE, ABOVE_DIAGONAL
ENDROUTINE

; r = wide/R, for a wide value of magnitude MAX_PRODUCT at most.
ROUTINE reduce
    REDUCTION 0, 1
ENDROUTINE

PRODUCT_THEN_REDUCTION sqr, square

%if RADIX == 51
    ROUTINE product
        BY_PAIRS 1, 0, 0
    ENDROUTINE

    ROUTINE mul
        BY_PAIRS 1, 0, 1
    ENDROUTINE

    ROUTINE muladd
        BY_PAIRS 1, 1, 1
    ENDROUTINE

    ROUTINE dot
        BY_PAIRS 2, 0, 1
    ENDROUTINE
%else
    ROUTINE product
        SCHOOLBOOK 0
    ENDROUTINE

    ROUTINE two_products
        SCHOOLBOOK 1
    ENDROUTINE

    ROUTINE reduce_sum                  ; r = (wide + other)/R
        REDUCTION 1, 1
    ENDROUTINE

    PRODUCT_THEN_REDUCTION mul, product
    PRODUCT_THEN_REDUCTION dot, two_products

    KERNEL muladd, r, a, b, wide
        WIDES   other
        PASS    other
        INVOKE  BODY(FIELD, product)
        CALL    reduce_sum, r, other, wide
    ENDKERNEL
%endif
%endmacro

; r = ab/R for elements that each stand in 2 or 4 copies: the 4x2-way and 2x4-way multiplications.
; Each copy takes its part of the limbs of b, and of the modulus.  r may be a or b.
%macro SPLIT_MULTIPLIER 1
KERNEL split_mul%1, r
    LOCALS  shares
    WIDES   wide
    %assign part 1
    %rep %1 - 1
        LANE_MASK k%[part], PART_LANES(part, %1)
        %assign part part + 1
    %endrep
    vpxor   xmm1, xmm1, xmm1
    %assign j 0
    %rep (LIMBS + %1 - 1) / %1
        vmovdqa64 zmm0, [rdx + LIMB * j]
        %assign part 1
        %rep %1 - 1
            %xdefine %%mask k%[part]
            %if j + part < LIMBS
                vmovdqa64 zmm0{%%mask}, [rdx + LIMB * (j + part)]
            %else
                vmovdqa64 zmm0{%%mask}, zmm1
            %endif
            %assign part part + 1
        %endrep
        STORE_LIMB shares, j, zmm0
        %assign j j + %1
    %endrep
    POINT_AT rdi, wide
    POINT_AT rdx, shares
    ACCUMULATORS GROUP + 1, GROUP + 1
    SCAN    SCHOOL, %1
    PASS    r, wide
    REDUCTION 0, %1
ENDKERNEL
%endmacro
