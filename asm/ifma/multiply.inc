; Products and Montgomery reduction with vpmadd52.  A wide value is 2 * LIMBS columns, each a signed
; 64-bit integer, uncarried.
;
; A limb product has a low and a high half of 52 bits.  In radix 2^52 the high half goes straight to
; the next column.  In radix 2^51 it counts twice there, so it has an accumulator of its own.

%include "ifma/madd.inc"

%define zeros  zmm30
%define row_a  zmm29
%define row_b  zmm28
%define term_a zmm27
%define term_b zmm26

; ACCUMULATORS lows, highs.  Names two rings of registers.
%macro ACCUMULATORS 2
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
%endmacro

%macro SCHOOL_TERM 2
    MAC     %1 + %2, row_a, [rdx + LIMB * %2]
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
    MAC     %1 + %2, row_a, [rsi + LIMB * %2]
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
            vmovdqa64 row_a, [rsi + LIMB * i]
            vmovdqa64 term_a, zeros
            vmovdqa64 term_b, zeros
            MADD_LO term_a, row_a, [rdx + LIMB * i]
            MADD_HI term_b, row_a, [rdx + LIMB * i]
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
    vmovdqa64 row_a, [rsi + LIMB * %1]
    vmovdqa64 row_b, [rdx + LIMB * %1]
%endmacro

%macro PAIRS_TERM 2
    vpaddq  term_a, row_a, [rsi + LIMB * %2]
    vpaddq  term_b, row_b, [rdx + LIMB * %2]
    MAC     %1 + %2, term_a, term_b
%endmacro

%macro PAIRS_CLOSE 1
    FOLD    %1
    vmovdqa64 [rdi + LIMB * %1], acc_lo(%1)
%endmacro

%include "ifma/reduce.inc"

%macro MULTIPLIER_ROUTINES 0
; wide = ab.
ROUTINE product
    %if RADIX == 51
        FRAME   2 * FP_BYTES
        ACCUMULATORS GROUP, GROUP + 1
        PAIRS_DIAGONAL
        SCAN    PAIRS, ABOVE_DIAGONAL
    %else
        ACCUMULATORS GROUP + 1, 0
        SCAN    SCHOOL, EVERY_PAIR
    %endif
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

; r = (wide + ab)/R.  r may be a or b.
KERNEL muladd, r, a, b, wide
    WIDES   other
    PASS    other
    INVOKE  BODY(FIELD, product)
    CALL    reduce_sum, r, other, wide
ENDKERNEL
%endmacro

; r = ab/R for four elements, each in both halves of a narrow layout: the lower half multiplies by
; the even limbs of b and of the modulus, the upper half by the odd ones.  r may be a or b.
%macro HALVED_MULTIPLIER 0
KERNEL halved_mul, r
    LOCALS  halves
    WIDES   wide
    LANE_MASK k1, UPPER_HALF
    %assign j 0
    %rep (LIMBS + 1) / 2
        %if j + 1 < LIMBS
            vmovdqa64 zmm0, [rdx + LIMB * j]
            vmovdqa64 zmm0{k1}, [rdx + LIMB * (j + 1)]
        %else
            knotb   k2, k1
            vmovdqa64 zmm0{k2}{z}, [rdx + LIMB * j]
        %endif
        KEEP    halves, j, zmm0
        %assign j j + 2
    %endrep
    POINT_AT rdi, wide
    POINT_AT rdx, halves
    ACCUMULATORS GROUP + 1, GROUP + 1
    SCAN    SCHOOL, EVEN_LIMBS
    PASS    r, wide
    REDUCTION 0, 2
ENDKERNEL
%endmacro
