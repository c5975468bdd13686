; Products and Montgomery reduction with exact limb products in double precision.  A wide value is
; 2 * LIMBS columns, each an integer in a double, uncarried.
;
; A column's high accumulator starts at `rounder`, where doubles are 2^RADIX apart.  Adding a product
; to it keeps that product's high half; what the rounding lost is the low half, which a second
; multiplication recovers exactly.  asm/constants/fma.py proves that both stay in range.

%define bias   zmm29                    ; rounder / 2^RADIX
%define row_a  zmm28
%define term_a zmm27

; ACCUMULATORS lows, highs.  Names two rings of registers.  The high ones trade places with `spare`.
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

; MAC column, x, load instruction, y, y as an operand.  The load takes the place of a register copy.
%macro MAC 5
    %xdefine %%old acc_hi(%1)
    %if (started >> (%1)) & 1
        %xdefine %%before %%old
    %else
        %xdefine %%before rounder
    %endif
    %3      spare, %4
    vfmadd213pd spare, %2, %%before
    vsubpd  %%old, %%before, spare
    vfmadd231pd %%old, %2, %5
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

%macro SCHOOL_OPEN 1
    vmovapd acc_lo(%1), [rcx + LIMB * %1]
%endmacro

%macro SCHOOL_ROW 1
    vmovapd row_a, [rsi + LIMB * %1]
%endmacro

%macro SCHOOL_TERM 2
    MAC_VECTOR %1 + %2, row_a, rdx + LIMB * %2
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

; ---- Reduction: [rdi] = [rsi]/R

%define quotient(i) vector(28 - 4 * ((i) % 2))
%define carry       zmm27
%define lowest      zmm25

; The digit that clears column i.  What the column then carries goes to the next.
%macro QUOTIENT 1
    %if ZERO_LIMBS                      ; adding q(p + 1) - q clears the column, where q is its limb
        vmovapd quotient(%1), [rsi + LIMB * (%1)]
        %if %1
        vfmadd231pd quotient(%1), carry, down
        %endif
        SPLIT   carry, quotient(%1)
    %else                               ; q is the low half of the column times -1/p
        vbroadcastsd carry, [modulus_inverse]
        vbroadcastsd lowest, [modulus_inverse]
        vfmadd213pd lowest, acc_lo(%1), rounder
        vsubpd  quotient(%1), rounder, lowest
        vfmadd231pd quotient(%1), acc_lo(%1), carry
        vbroadcastsd carry, [rax]
        vfmadd213pd carry, quotient(%1), acc_lo(%1)
    %endif
%endmacro

; Row i works on columns i + first to i + MODULUS_LIMBS - 1, and finishes the first of them.  With
; zero limbs in the modulus, that column goes back to memory, where its own row finds it.
;
; A port takes its oldest instruction first, so the next digit starts early in this row.
%macro REDUCTION 0
    %assign first MAX(ZERO_LIMBS, 1)
    %assign span MODULUS_LIMBS - first
    ACCUMULATORS span + 1, span
    lea     rax, [modulus]
    %assign k ZERO_LIMBS
    %rep MODULUS_LIMBS - k
        vmovapd acc_lo(k), [rsi + LIMB * k]
        %assign k k + 1
    %endrep

    QUOTIENT 0
    %assign i 0
    %rep LIMBS
        vmovapd acc_lo(i + MODULUS_LIMBS), [rsi + LIMB * (i + MODULUS_LIMBS)]
        %if !ZERO_LIMBS
            vfmadd231pd acc_lo(i + 1), carry, down
        %endif
        %assign j first
        %rep span
            MAC     i + j, quotient(i), vbroadcastsd, [rax + 8 * j], [rax + 8 * j]{1to8}
            %if j == first && ZERO_LIMBS
                vmovapd [rsi + LIMB * (i + j)], acc_lo(i + j)
            %endif
            %if j == first && i + 1 < LIMBS
                QUOTIENT i + 1
            %endif
            %assign j j + 1
        %endrep
        FOLD    i + first + 1
        %assign i i + 1
    %endrep

    %assign k LIMBS + first + 1
    %rep span - 1
        FOLD    k
        %assign k k + 1
    %endrep
    %rep LIMBS
        %if i < LIMBS + ZERO_LIMBS || i >= LIMBS + MODULUS_LIMBS
            %xdefine column lowest
            vmovapd lowest, [rsi + LIMB * i]
        %else
            %xdefine column acc_lo(i)
        %endif
        %if i == LIMBS && ZERO_LIMBS
            vfmadd231pd column, carry, down
        %endif
        CARRY   column, 0, i - LIMBS
        vmovapd [rdi + LIMB * (i - LIMBS)], column
        %assign i i + 1
    %endrep
%endmacro

section .rodata
align 64, db 0
wide_zero: times 2 * FP_BYTES db 0
section .text

%macro MULTIPLIER_ROUTINES 0
; wide = ab + addend.
ROUTINE product_add
    ACCUMULATORS GROUP, GROUP + 1
    SCAN    SCHOOL, EVERY_PAIR
ENDROUTINE

; wide = ab.  It shares the code above, which then stays in the instruction caches.
KERNEL product
    lea     rcx, [wide_zero]
    INVOKE  BODY(FIELD, product_add)
ENDKERNEL

; wide = a[0] b[0] + a[1] b[1].
KERNEL dot, wide, a, b
    MEMBERS a, FP_BYTES, head, tail
    MEMBERS b, FP_BYTES, head, tail
    CALL    product, wide, a.head, b.head
    CALL    product_add, wide, a.tail, b.tail, wide
ENDKERNEL

; wide = a^2.
ROUTINE square
    ACCUMULATORS GROUP, GROUP + 1
    SCAN    SQUARE, ABOVE_DIAGONAL
ENDROUTINE

; r = wide/R, of weight 1, for a wide value of weight MAX_PRODUCT at most, which it destroys.
ROUTINE reduce
    REDUCTION
ENDROUTINE

; r = (wide + ab)/R.  r may be a or b.
KERNEL muladd, r
    WIDES   total
    PASS    total
    INVOKE  BODY(FIELD, product_add)
    CALL    reduce, r, total
ENDKERNEL
%endmacro
