; An exact product of two limbs, in double precision.
;
; A column's high accumulator starts at `rounder`, where doubles are 2^RADIX apart.  Adding a product
; to it keeps that product's high half; what the rounding lost is the low half, which a second
; multiplication recovers exactly.  asm/gen/fma.py proves that both stay in range.

; LIMB_PRODUCT new high, low half, old high, x, y.  The new high's register starts as a copy of y.
; The low half may take the old high's.
%macro LIMB_PRODUCT 5
    vfmadd213pd %1, %4, %3
    vsubpd  %2, %3, %1
    vfmadd231pd %2, %4, %5
%endmacro
