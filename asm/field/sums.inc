; Sums of products that wait for one reduction, of any length and with any signs.
;
; Over Fp a sum is a wide value with its limbs carried, whose upper half is an element of magnitude 1:
; it is taken mod pR.  Over Fp2 it is two of those.  Results may alias operands of their kind.

%if DEGREE == 1

%if !HALVES
ROUTINE carry_wide
    PREPARE_CARRIES
    CARRY_LIMBS 2 * LIMBS, rdi, rdi
ENDROUTINE
%endif

; sum = ab, for factors of magnitude 1.
KERNEL sum_product, sum, a, b
    SUM_PRODUCT sum, a, b
ENDKERNEL

%if VECTOR
    %macro SUM_KERNEL 2
    ROUTINE sum_%1
        PREPARE_CARRIES
        REDUCED_SUM %2, 2, 0
    ENDROUTINE
    %endmacro
%else
    ROUTINE wide_sub
        PREPARE_CARRIES
        POINT_AT_MULTIPLE rcx, 1
        CORE_SUB 2 * LIMBS, rdi, rsi, rdx
    ENDROUTINE

    %macro SUM_KERNEL 2
    KERNEL sum_%1, r
        MEMBERS r, ELEMENT, low, high
        INVOKE  BODY(fp, wide_%1)
        WRITTEN r.high, 2
    ENDKERNEL
    %endmacro
%endif

; r = sum/R, of magnitude 1.
KERNEL sum_reduce, r, sum
    MEMBERS sum, ELEMENT, low, high
    WIDES   lower
    %if HALVES
        CALL    widen, lower, sum.low
    %else
        MEMBERS lower, ELEMENT, low, high
        COPY    lower.low, sum.low
        CONSTANT lower.high, zero
    %endif
    REDUCE  r, lower
    ADD     r, r, sum.high
ENDKERNEL

%else

OVER fp

%macro COMPLEX_SUMS 1-*
    %rep %0
        MEMBERS %1, 2 * ELEMENT, re, im
        %rotate 1
    %endrep
%endmacro

%macro SUM_KERNEL 2
KERNEL sum_%1, r, a, b
    COMPLEX_SUMS r, a, b
    CALL    sum_%1, r.re, a.re, b.re
    CALL    sum_%1, r.im, a.im, b.im
ENDKERNEL
%endmacro

; The three products of field/fp2.inc.
KERNEL sum_product, sum, a, b
    COMPLEX a, b
    COMPLEX_SUMS sum
    COMPLEX_FACTORS
    SUM_PRODUCT shared, a.im, b_dif
    SUM_PRODUCT sum.re, a_dif, b.re
    SUM_PRODUCT sum.im, a_sum, b.im
    CALL    sum_add, sum.re, sum.re, shared
    CALL    sum_add, sum.im, sum.im, shared
ENDKERNEL

KERNEL sum_reduce, r, sum
    COMPLEX r
    COMPLEX_SUMS sum
    CALL    sum_reduce, r.re, sum.re
    CALL    sum_reduce, r.im, sum.im
ENDKERNEL

%endif

; r = a + b and r = a - b.
SUM_KERNEL add, LIMB_ADD
SUM_KERNEL sub, LIMB_SUB
%unmacro SUM_KERNEL 2

OVER FIELD
