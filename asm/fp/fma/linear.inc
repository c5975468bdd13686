; Sums in signed limbs, held in doubles.  Every result is carried once, in parallel, which brings its
; limbs back to 2^(RADIX-1) and a little.  All values are integers, so no subnormal arises.

%define LIMB_ADD vaddpd
%define LIMB_SUB vsubpd

%define POWER_OF_TWO(k) ((1023 + (k)) << 52)
%define ROUNDER(k)      (POWER_OF_TWO(52 + (k)) + (1 << 51))    ; adding it rounds to 2^k

section .rodata
align 8, db 0
limb_rounder:    dq ROUNDER(RADIX)
integer_rounder: dq ROUNDER(0)
limb_down:       dq POWER_OF_TWO(-RADIX)
limb_up:         dq POWER_OF_TWO(RADIX)
sign_bit:        dq 1 << 63
section .text
PRIME_CONSTANT reciprocal, dq DATA_RECIPROCAL       ; of the top two limbs of p

%define rounder zmm31
%define down    zmm30

%macro PREPARE_CARRIES 0
    vbroadcastsd rounder, [limb_rounder]
    vbroadcastsd down, [limb_down]
%endmacro

; SPLIT excess, limb.  Moves the nearest multiple of 2^RADIX out of the limb.
%macro SPLIT 2
    vaddpd  %1, %2, rounder
    vsubpd  %1, %1, rounder
    vsubpd  %2, %2, %1
%endmacro

; CARRY limb, stream, index.  Takes the carry of the limb before, and leaves its own, which does not
; depend on that one.  So each stream has two registers.
%macro CARRY 3
    %if %3 < last_limb
        SPLIT   vector(28 - 2 * (%2) + (%3) % 2), %1
    %endif
    %if %3
        vfmadd231pd %1, vector(28 - 2 * (%2) + (%3 - 1) % 2), down
    %endif
%endmacro

%macro KEEP_POSITIVE 3                  ; signed values need no multiple of p
%endmacro

%macro NEGATE_LANES 4                   ; limb, mask register
    vxorpd  %1{%2}, %1, [sign_bit]{1to8}
%endmacro

; ---- A weak reduction subtracts the nearest multiple of p, as two limbs estimate it.

; From the top limb in zmm0 and the next in zmm1, into zmm1.  The limbs above are zero.
%macro ESTIMATE_EXCESS 0-1
    vfmadd231pd zmm1, zmm0, [limb_up]{1to8}
    vbroadcastsd zmm0, [integer_rounder]
    vfmadd132pd zmm1, zmm0, [reciprocal]{1to8}
    vsubpd  zmm1, zmm1, zmm0
%endmacro

; REMOVE_EXCESS any operation, word of p.  From the limb in zmm0.
%macro REMOVE_EXCESS 2
    vfnmadd231pd zmm0, zmm1, %2{1to8}
%endmacro

%macro WEAK_REDUCTION_STEP 2
    vmovapd zmm0, LIMB_OF(%1)
    REMOVE_EXCESS none, WORD_OF(%2)
    CARRY   zmm0, 0, this_limb
    vmovapd LIMB_OF(%1), zmm0
%endmacro

%macro CORE_WEAK_REDUCE 1
    FIND_TOP_LIMB
    vmovapd zmm1, [%1 + top_limb - LIMB]
    vmovapd zmm0, [%1 + top_limb]
    ESTIMATE_EXCESS
    lea     rsi, [p_limbs]
    EACH_LIMB LIMBS, WEAK_REDUCTION_STEP %1, rsi
%endmacro
