; Montgomery reduction with vpmadd52, row by row, with the open columns in registers.

%define quotient zmm29
%define carry    carry_of(0)

%macro ENTER_COLUMNS 1                  ; loads those up to this one that are not in registers yet
    %rep COUNT(entered, MIN(%1, 2 * LIMBS - 1))
        vmovdqa64 acc_lo(entered), [rsi + LIMB * entered]
        %if adds
        vpaddq  acc_lo(entered), acc_lo(entered), [rdx + LIMB * entered]
        %endif
        %assign entered entered + 1
    %endrep
%endmacro

; total_column = column k.  In halves, the upper half's accumulators count one column higher.
%macro TOTAL 1
    %if stride == 1
        %xdefine total_column acc_lo(%1)
    %else
        %xdefine total_column term_b
        %if %1
            vpblendmq term_b{k1}, acc_lo(%1), acc_lo(%1 - 1)
        %else
            vpblendmq term_b{k1}, acc_lo(0), zeros
        %endif
        vshufi64x2 term_a, term_b, term_b, SWAP_HALVES
        vpaddq  term_b, term_b, term_a
    %endif
%endmacro

; The modulus for a multiplication in halves: limb j in the lower one, and j + 1 in the upper.
%macro MODULUS_IN_HALVES 1-*
    %rotate ZERO_LIMBS
    %rep (MODULUS_LIMBS - ZERO_LIMBS + 1) / 2
        %rep 2 / WIDTH
            times 2 * WIDTH dq %1
            times 2 * WIDTH dq %2
        %endrep
        %rotate 2
    %endrep
%endmacro

; REDUCTION adds, stride:  [rdi] = ([rsi], plus [rdx] if it adds)/R.  A stride of 2 is in halves.
%macro REDUCTION 2
    %assign adds %1
    %assign stride %2
    %assign entered 0
    %assign terms (MODULUS_LIMBS - ZERO_LIMBS + stride - 1) / stride
    %assign top ZERO_LIMBS + stride * (terms - 1)
    ACCUMULATORS MODULUS_LIMBS + 2, MODULUS_LIMBS - ZERO_LIMBS
    PREPARE_CARRIES
    %if stride == 1
        lea     rax, [modulus]
        %define modulus_limb(j) [rax + 8 * (j)]{1to8}
    %else
        section .rodata
        align 64, db 0
        %%halves: MODULUS_IN_HALVES DATA_MODULUS, 0
        section .text
        lea     rax, [%%halves]
        %define modulus_limb(j) [rax + LIMB * (((j) - ZERO_LIMBS) / 2)]
    %endif

    %assign i 0
    %rep LIMBS
        ENTER_COLUMNS i + top + 1
        TOTAL   i
        %if i
            vpaddq  total_column, total_column, carry
        %endif
        %if ZERO_LIMBS                  ; adding q(p + 1) - q clears the column, where q is its limb
            vpandq  quotient, total_column, low_bits_mask
        %else                           ; the low half of q p_0 only rounds the column up
            vmovdqa64 quotient, zeros
            MADD_LO quotient, total_column, [modulus_inverse]{1to8}
            vpaddq  total_column, total_column, low_bits_mask
        %endif
        vpsraq  carry, total_column, RADIX

        %assign j ZERO_LIMBS
        %rep terms
            %if RADIX == 51 && (i < stride || j == top)
                vmovdqa64 acc_hi(i + j), zeros
            %endif
            %if j || stride == 2
                MADD_LO acc_lo(i + j), quotient, modulus_limb(j)
            %endif
            MADD_HI acc_hi(i + j), quotient, modulus_limb(j)
            %assign j j + stride
        %endrep
        FOLD    i + ZERO_LIMBS + 1
        %assign i i + 1
    %endrep

    %rep LIMBS
        ENTER_COLUMNS i
        %if i > LIMBS + ZERO_LIMBS && i <= LIMBS + top
            FOLD    i
        %endif
        TOTAL   i
        %if i == LIMBS
            vpaddq  total_column, total_column, carry
        %endif
        CARRY   total_column, 0, i - LIMBS
        vmovdqa64 [rdi + LIMB * (i - LIMBS)], total_column
        %assign i i + 1
    %endrep
%endmacro
