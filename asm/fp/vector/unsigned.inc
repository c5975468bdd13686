; Sums in unsigned limbs of RADIX bits, for ifma and avx2.  Every result is fully carried, since their
; multipliers' bounds leave no room for larger limbs.

%define LIMB_ADD LANE_ADD
%define LIMB_SUB LANE_SUB
%define low_bits_mask vector(REGISTERS - 1)
%define spare_limb    vector(REGISTERS - 2)
%define carry_of(stream) vector(REGISTERS - 4 - (stream))

%macro PREPARE_CARRIES 0
    BROADCAST low_bits_mask, [limb_mask]
%endmacro

; CARRY limb, stream, index.  Takes the carry of the limb before, and leaves its own.  Two streams
; may run beside the masks.  On avx2 a third and a fourth take the masks' registers.
%macro CARRY 3
    %if %3
        LANE_ADD %1, %1, carry_of(%2)
    %endif
    %if %3 < last_limb
        LANE_SAR carry_of(%2), %1, RADIX
        BITS_AND %1, %1, low_bits_mask
    %endif
%endmacro

; KEEP_POSITIVE result, limb, word.  Adds a limb of a multiple of p.
%macro KEEP_POSITIVE 3
    WITH_CONSTANT LANE_ADD, %1, %2, %3
%endmacro

; ---- Reduced sums.  A sum of two values of magnitude 1 loses p above 1.5p, and again above 2.5p.  A
; difference gains it below 0.5p, and again below -0.5p.  So a rough estimate is enough.

PRIME_CONSTANT sum_bounds, dq DATA_SUM_BOUNDS       ; the leading bits of those four

; ESTIMATE_EXCESS operation.  From its top limb in v0 and the next in v1, into both masks.
%macro ESTIMATE_EXCESS 1
    %if RUNTIME
        LANE_SHL v0, v0, oword [leading_shifts]
        LANE_SAR v1, v1, oword [leading_shifts + 8]
    %else
        LANE_SHL v0, v0, LEADING_BITS
        LANE_SAR v1, v1, RADIX - LEADING_BITS
    %endif
    LANE_ADD v0, v0, v1
    %ifidn %1, LIMB_ADD
        LANES_ABOVE mask_1, v0, [sum_bounds]
        LANES_ABOVE mask_2, v0, [sum_bounds + 8]
    %else
        LANES_BELOW mask_1, v0, [sum_bounds + 16]
        LANES_BELOW mask_2, v0, [sum_bounds + 24]
    %endif
%endmacro

; REMOVE_EXCESS operation, word of p.  From the limb in v0.
%macro REMOVE_EXCESS 2
    BROADCAST v1, %2
    %ifidn %1, LIMB_ADD
        IN_LANES LANE_SUB, v0, mask_1, v1
        IN_LANES LANE_SUB, v0, mask_2, v1
    %else
        IN_LANES LANE_ADD, v0, mask_1, v1
        IN_LANES LANE_ADD, v0, mask_2, v1
    %endif
%endmacro

; ---- Weak reduction.  The difference waits in registers for its sign; a long one is formed twice.

%macro HOLD_DIFFERENCE_STEP 2
    MOVE    vector(this_limb), LIMB_OF(%1)
    WITH_CONSTANT LANE_SUB, vector(this_limb), vector(this_limb), WORD_OF(%2)
    CARRY   vector(this_limb), 0, this_limb
%endmacro

%macro RELEASE_STEP 1
    MOVE    spare_limb, LIMB_OF(%1)
    BLEND   spare_limb, mask_1, vector(this_limb), spare_limb
    MOVE    LIMB_OF(%1), spare_limb
%endmacro

%macro SIGN_STEP 2
    MOVE    v1, LIMB_OF(%1)
    WITH_CONSTANT LANE_SUB, v1, v1, WORD_OF(%2)
    LANE_ADD v0, v0, v1
    LANE_SAR v0, v0, RADIX
%endmacro

%macro UNLESS_NEGATIVE_STEP 2           ; v0 is all ones where the difference is negative
    MOVE    v1, LIMB_OF(%1)
    WITH_CONSTANT BITS_AND_NOT, v2, v0, WORD_OF(%2)
    LANE_SUB v1, v1, v2
    CARRY   v1, 0, this_limb
    MOVE    LIMB_OF(%1), v1
%endmacro

%macro CORE_WEAK_REDUCE 1
    %if LIMBS <= MIN(UNROLLED_LIMBS, FREE_REGISTERS)
        EACH_LIMB LIMBS, HOLD_DIFFERENCE_STEP %1, rsi
        NEGATIVE_LANES mask_1, vector(LIMBS - 1)
        EACH_LIMB LIMBS, RELEASE_STEP %1
    %else
        vpxor   xmm0, xmm0, xmm0
        EACH_LIMB LIMBS, SIGN_STEP %1, rsi
        EACH_LIMB LIMBS, UNLESS_NEGATIVE_STEP %1, rsi
    %endif
%endmacro
