; Products and Montgomery reduction with exact limb products in double precision.  A wide value is
; 2 * LIMBS columns, each an integer in a double, uncarried.

%include "fp/fma/limb.inc"

%define bias   zmm29                    ; rounder / 2^RADIX
%define row_a  zmm28
%define term_a zmm27

; ACCUMULATORS lows, highs.  Names two rings of registers.  The high ones rotate through `spare`.
%macro ACCUMULATORS 2
    %assign low_ring %1
    %assign high_ring %2
    %assign %%k 0
    %rep high_ring
        %xdefine high_%[%%k] vector(low_ring + %%k)
        %assign %%k %%k + 1
    %endrep
    %xdefine spare zmm26
    PREPARE_CARRIES
    vbroadcastsd bias, [integer_rounder]
    %assign started 0                   ; bit k: column k has a high accumulator
%endmacro
%define acc_lo(k)      vector((k) % low_ring)
%define high_slot(=k)  high_ %+ k
%define acc_hi(k)      high_slot((k) % high_ring)

; MAC column, x, the instruction that loads y, y, y as an operand.
%macro MAC 5
    %xdefine %%old acc_hi(%1)
    %if (started >> (%1)) & 1
        %xdefine %%before %%old
    %else
        %xdefine %%before rounder
    %endif
    %3      spare, %4
    LIMB_PRODUCT spare, %%old, %%before, %2, %5
    vaddpd  acc_lo(%1), acc_lo(%1), %%old

    %assign started started | (1 << (%1))
    %assign %%slot (%1) % high_ring
    %xdefine high_%[%%slot] spare
    %xdefine spare %%old
%endmacro

%macro MAC_VECTOR 3                     ; column, x, address of y
    MAC     %1, %2, vmovapd, [%3], [%3]
%endmacro

%macro FOLD 1                           ; the high halves of column k - 1, into column k
    %if ((started << 1) >> (%1)) & 1
        vfmsub213pd acc_hi(%1 - 1), down, bias
        vaddpd  acc_lo(%1), acc_lo(%1), acc_hi(%1 - 1)
        %assign started started ^ (1 << (%1 - 1))
    %endif
%endmacro

; ---- Schoolbook: [rdi] = [rsi] * [rdx] + [rcx]

%assign CACHED 26 - (2 * GROUP + 1)
%define cached_b(j) vector(2 * GROUP + 1 + (j) % CACHED)

%macro LOAD_CACHED 1
    vmovapd cached_b(%1), [rdx + LIMB * %1]
%endmacro

%macro SCHOOL_OPEN 1
    vmovapd acc_lo(%1), [rcx + LIMB * %1]
%endmacro

%macro SCHOOL_ROW 1
    vmovapd row_a, [rsi + LIMB * %1]
%endmacro

; Zen 4 has no time for two loads of each limb, and Skylake may spend a port on a copy.
%macro SCHOOL_TERM 2
    FETCH   %2
    MAC     %1 + %2, row_a, vmovapd, [rdx + LIMB * %2], cached_b(%2)
%endmacro

%macro SCHOOL_CLOSE 1
    FOLD    %1
    vmovapd [rdi + LIMB * %1], acc_lo(%1)
%endmacro

; ---- Squaring: the diagonal, and each limb doubled times those above it

%macro SQUARE_OPEN 1
    vxorpd  acc_lo(%1), acc_lo(%1), acc_lo(%1)
    %if %1 % 2 == 0
        vmovapd term_a, [rsi + LIMB * (%1 / 2)]
        MAC_VECTOR %1, term_a, rsi + LIMB * (%1 / 2)
    %endif
%endmacro

%macro SQUARE_ROW 1
    SCHOOL_ROW %1
    vaddpd  row_a, row_a, row_a
%endmacro

%macro SQUARE_TERM 2
    MAC_VECTOR %1 + %2, row_a, rsi + LIMB * %2
%endmacro

%define SQUARE_CLOSE SCHOOL_CLOSE

%include "fp/fma/reduce.inc"

%macro MULTIPLIER_ROUTINES 0
section .rodata
align 64, db 0
wide_zero: times 2 * FP_BYTES db 0
section .text

; wide = ab + addend.
ROUTINE product_add
    ACCUMULATORS GROUP, GROUP + 1
    EMPTY_CACHE
    SCAN    SCHOOL, EVERY_PAIR
ENDROUTINE

; wide = ab.  It shares the code above, which then stays in the instruction caches.
KERNEL product
    lea     rcx, [wide_zero]
    INVOKE  BODY(FIELD, product_add)
ENDKERNEL

; wide = a[0] b[0] + a[1] b[1].
KERNEL two_products, wide, a, b
    MEMBERS a, FP_BYTES, first, second
    MEMBERS b, FP_BYTES, first, second
    CALL    product, wide, a.first, b.first
    CALL    product_add, wide, a.second, b.second, wide
ENDKERNEL

; wide = a^2.
ROUTINE square
    ACCUMULATORS GROUP, GROUP + 1
    SCAN    SQUARE, ABOVE_DIAGONAL
ENDROUTINE

; r = wide/R, of magnitude 1, for a wide value of magnitude MAX_PRODUCT at most, which it destroys.
ROUTINE reduce
    mov     rcx, rsi
    REDUCTION NO_TERMS
ENDROUTINE

; r = (a[0] b[0] + a[1] b[1])/R.
PRODUCT_THEN_REDUCTION dot, two_products

; mul, sqr, and muladd: r = (wide + ab)/R.  r may be a or b.
%if ZERO_LIMBS
    PRODUCT_THEN_REDUCTION mul, product
    PRODUCT_THEN_REDUCTION sqr, square

    KERNEL muladd, r
        WIDES   total
        PASS    total
        INVOKE  BODY(FIELD, product_add)
        CALL    reduce, r, total
    ENDKERNEL
%else
    ROUTINE muladd
        REDUCTION PRODUCT_TERMS
    ENDROUTINE

    KERNEL mul
        lea     rcx, [wide_zero]
        INVOKE  BODY(FIELD, muladd)
    ENDKERNEL

    ROUTINE sqr
        lea     rcx, [wide_zero]
        REDUCTION SQUARE_TERMS
    ENDROUTINE
%endif
%endmacro
