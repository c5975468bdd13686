; Products and Montgomery reduction with vpmadd52.  A wide value is 2 * LIMBS columns, each a signed
; 64-bit integer, uncarried.
;
; A limb product has a low and a high half of 52 bits.  In radix 2^52 the high half goes straight to
; the next column.  In radix 2^51 it counts twice there, so it has an accumulator of its own.

%include "ifma/madd.inc"

%define zeros  zmm30
%define row_a  zmm29
%define row_b  zmm28
%define next_a zmm25                    ; the same row of a second product
%define next_b zmm31
%define term_a zmm27
%define term_b zmm26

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
        vmovdqa64 next_a, [rsi + LIMB * (LIMBS + %1)]
    %endif
%endmacro

%macro SCHOOL_TERM 2
    vmovdqa64 term_b, [rdx + LIMB * %2]
    MAC     %1 + %2, row_a, term_b
    %if twofold
        vmovdqa64 term_b, [rdx + LIMB * (LIMBS + %2)]
        MAC     %1 + %2, next_a, term_b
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

; ---- Karatsuba on every pair of limbs, which halves the multiplications and fills the other port:
;
;   ab = sum over i < j of (a_i + a_j)(b_i + b_j) X^(i+j)  +  2 D(X^2)  -  D(X) (1 + X + ... + X^(n-1))
;
; where D has the coefficients a_i b_i.  The last two terms are the accumulators' starting values:
; the halves of D(X^2) wait on the stack, and the sliding sums of D(X) in the result.
%macro PAIRS_DIAGONAL 0
    %assign i 0
    %rep LIMBS + 1
        %if i == 0
            vmovdqa64 vector(0), zeros
        %else
            vpsubq  vector(i), vector(i - 1), term_b
        %endif
        %if i < LIMBS
            PAIRS_ROW i
            vmovdqa64 term_a, zeros
            vmovdqa64 term_b, zeros
            MADD_LO term_a, row_a, row_b
            MADD_HI term_b, row_a, row_b
            %if twofold
                MADD_LO term_a, next_a, next_b
                MADD_HI term_b, next_a, next_b
            %endif
            vpaddq  term_b, term_b, term_b
            vpsubq  vector(i), vector(i), term_a
            vmovdqa64 [rsp + LIMB * (2 * i)], term_a
            vmovdqa64 [rsp + LIMB * (2 * i + 1)], term_b
            vmovdqa64 [rdi + LIMB * i], vector(i)
        %endif
        %assign i i + 1
    %endrep
    %assign i 0
    %rep LIMBS
        vpsubq  vector(i), vector(LIMBS), vector(i)
        vmovdqa64 [rdi + LIMB * (LIMBS + i)], vector(i)
        %assign i i + 1
    %endrep
    vmovdqa64 acc_hi(-1), [rsp]
%endmacro

%macro PAIRS_OPEN 1
    vmovdqa64 acc_lo(%1), [rdi + LIMB * %1]
    %if %1 < 2 * LIMBS - 1
        vmovdqa64 acc_hi(%1), [rsp + LIMB * (%1 + 1)]
    %endif
%endmacro

%macro PAIRS_ROW 1
    SCHOOL_ROW %1
    vmovdqa64 row_b, [rdx + LIMB * %1]
    %if twofold
        vmovdqa64 next_b, [rdx + LIMB * (LIMBS + %1)]
    %endif
%endmacro

%macro PAIR 4                           ; column, limbs i of a and b, limb j
    vpaddq  term_a, %2, [rsi + LIMB * (%4)]
    vpaddq  term_b, %3, [rdx + LIMB * (%4)]
    MAC     %1, term_a, term_b
%endmacro

%macro PAIRS_TERM 2
    PAIR    %1 + %2, row_a, row_b, %2
    %if twofold
        PAIR    %1 + %2, next_a, next_b, LIMBS + %2
    %endif
%endmacro

%macro PAIRS_CLOSE 1
    FOLD    %1
    vmovdqa64 [rdi + LIMB * %1], acc_lo(%1)
%endmacro

%include "ifma/reduce.inc"

%macro WIDE_PRODUCT 1                   ; twofold
    %if RADIX == 51
        FRAME   2 * FP_BYTES
    %endif
    ACCUMULATORS GROUP + (RADIX == 52), GROUP + 1
    %assign twofold %1
    %if RADIX == 51
        PAIRS_DIAGONAL
        SCAN    PAIRS, ABOVE_DIAGONAL
    %else
        SCAN    SCHOOL, EVERY_PAIR
    %endif
%endmacro

%macro MULTIPLIER_ROUTINES 0
; wide = ab.
ROUTINE product
    WIDE_PRODUCT 0
ENDROUTINE

; wide = a[0] b[0] + a[1] b[1].
ROUTINE dot
    WIDE_PRODUCT 1
ENDROUTINE

; wide = a^2.
ROUTINE square
    ACCUMULATORS GROUP + 1, GROUP + 1
    SCAN    SQUARE, ABOVE_DIAGONAL
ENDROUTINE

; r = wide/R, of weight 1, for a wide value of weight MAX_PRODUCT at most.
ROUTINE reduce
    REDUCTION 0, 1
ENDROUTINE

; r = (wide + other)/R.  The additions ride on the port that multiplication leaves idle.
ROUTINE reduce_sum
    REDUCTION 1, 1
ENDROUTINE

PRODUCT_THEN_REDUCTION mul, product
PRODUCT_THEN_REDUCTION sqr, square

; r = (wide + ab)/R.  r may be a or b.
KERNEL muladd, r, a, b, wide
    WIDES   other
    PASS    other
    INVOKE  BODY(FIELD, product)
    CALL    reduce_sum, r, other, wide
ENDKERNEL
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
        KEEP    shares, j, zmm0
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
