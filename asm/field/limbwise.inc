; Routines that treat the vectors of an element alike, each a core's macro over all of them.
; They take any magnitude.  Results may alias operands.

%macro EACH_VECTOR 2-*                  ; macro, then the registers that point at elements
    %assign %%at 0
    %rep VECTORS
        %if %0 == 2
            %1 %2 + %%at
        %elif %0 == 3
            %1 %2 + %%at, %3 + %%at
        %else
            %1 %2 + %%at, %3 + %%at, %4 + %%at
        %endif
        %assign %%at %%at + FP_BYTES
    %endrep
%endmacro

%if !NARROW                             ; base/calls.inc sends a narrow layout to those of Fp
; r = a + b, with the limbs carried.  The magnitudes add.
ROUTINE lazy_add
    PREPARE_CARRIES
    EACH_VECTOR {EACH_LIMB LIMBS, ADD_STEP}, rdi, rsi, rdx
ENDROUTINE

; r = a - b.  rcx points at a multiple of p, no less than b, that keeps unsigned limbs so.
ROUTINE lazy_sub
    PREPARE_CARRIES
    EACH_VECTOR {CORE_SUB LIMBS,}, rdi, rsi, rdx
ENDROUTINE

; From magnitude m to WEAKLY_REDUCED(m).  Unsigned limbs lose the multiple of p at rsi if they can.
ROUTINE weak_reduce
    PREPARE_WEAK_REDUCTION
    EACH_VECTOR CORE_WEAK_REDUCE, rdi
ENDROUTINE

ROUTINE copy
    EACH_LIMB VECTORS * LIMBS, COPY_STEP rdi, rsi
ENDROUTINE

%if VECTOR
; Both lazy sums in one pass, whose two chains of carries overlap.  The difference goes to r8.
ROUTINE lazy_addsub
    PREPARE_CARRIES
    EACH_VECTOR {EACH_LIMB LIMBS, ADDSUB_STEP}, 0
ENDROUTINE

; r = a + b and r = a - b, all of magnitude 1.
ROUTINE reduced_add
    PREPARE_CARRIES
    EACH_VECTOR {REDUCED_SUM LIMB_ADD, 1,}, 0
ENDROUTINE

ROUTINE reduced_sub
    PREPARE_CARRIES
    EACH_VECTOR {REDUCED_SUM LIMB_SUB, 1,}, 0
ENDROUTINE
%endif
%endif

; r = the element of Fp whose limbs are at rsi.
ROUTINE constant
    CORE_CONSTANT rdi
    %if VECTORS == 2
        CONSTANT_AT rsi, constant_zero
        CORE_CONSTANT rdi + FP_BYTES
    %endif
ENDROUTINE

; r = a for the items of the mask, else b.
%define only_moves_select
ROUTINE select
    PREPARE_MASK ecx
    EACH_LIMB VECTORS * LIMBS, SELECT_STEP rdi, rsi, rdx
ENDROUTINE

; Exchanges a and b for the items of the mask.
%define only_moves_cswap
ROUTINE cswap
    PREPARE_MASK edx
    EACH_LIMB VECTORS * LIMBS, CSWAP_STEP rdi, rsi
ENDROUTINE

; The items whose limbs are all zero.
ROUTINE limbs_are_zero
    BEGIN_ZERO_TEST
    EACH_LIMB VECTORS * LIMBS, GATHER_BITS_STEP rdi
    END_ZERO_TEST
ENDROUTINE

%if VECTOR
; In each of `vectors` vectors, lane l of r = lane (byte l of `from`) of a, if bit l of the mask is
; set.  The indices and the mask count lanes, not items.
%define only_moves_shuffle
ROUTINE shuffle
    CORE_SHUFFLE
ENDROUTINE
%endif

%if DEGREE == 1 && (BLOCK || !VECTOR) && !HALVES
; r = a + b for wide values, with the limbs carried.
ROUTINE wide_add
    PREPARE_CARRIES
    EACH_LIMB 2 * LIMBS, ADD_STEP rdi, rsi, rdx
ENDROUTINE
%endif

%unmacro EACH_VECTOR 2-*
