; Montgomery reduction with vpmadd52, row by row, with the open columns in registers.
;
; An element may be split over `parts` lanes: 1, or 2 or 4 in a narrow layout.  Part c multiplies by
; limbs c, c + parts ... of the modulus, so its accumulators count c columns higher than they stand.
; Mask register c holds its lanes.

%define carry       carry_of(0)
%define pending     zmm24
%define quotient(i) vector(29 - 4 * ((i) % 2))

%macro ENTER_COLUMNS 1                  ; loads those up to this one that are not in registers yet
    %rep COUNT(entered, MIN(%1, 2 * LIMBS - 1))
        vmovdqa64 acc_lo(entered), [rsi + LIMB * entered]
        %if adds
        vpaddq  acc_lo(entered), acc_lo(entered), [rdx + LIMB * entered]
        %endif
        %assign entered entered + 1
    %endrep
%endmacro

%macro ADD_OTHER_PART 2                 ; register, selector for vshufi64x2
    vshufi64x2 term_a, %1, %1, %2
    vpaddq  %1, %1, term_a
%endmacro

; total_column = column k, summed over the parts.
%macro TOTAL 1
    %xdefine total_column acc_lo(%1)
    %assign %%part 1
    %rep parts - 1
        %xdefine %%mask k%[%%part]
        %if %1 >= %%part
            vpblendmq term_b{%%mask}, total_column, acc_lo(%1 - %%part)
        %else
            vpblendmq term_b{%%mask}, total_column, zeros
        %endif
        %xdefine total_column term_b
        %assign %%part %%part + 1
    %endrep
    %if parts > 1
        ADD_OTHER_PART term_b, SWAP_HALVES
    %endif
    %if parts > 2
        ADD_OTHER_PART term_b, SWAP_256_BITS
    %endif
%endmacro

; The digit that clears column i, and what that column then carries.
%macro QUOTIENT 1
    TOTAL   %1
    %if %1
        vpaddq  total_column, total_column, carry
    %endif
    %if ZERO_LIMBS                      ; adding q(p + 1) - q clears the column, where q is its limb
        vpandq  quotient(%1), total_column, low_bits_mask
    %else                               ; the low half of q p_0 only rounds the column up
        vmovdqa64 quotient(%1), zeros
        vpbroadcastq term_a, [modulus_inverse]
        MADD_LO quotient(%1), total_column, term_a
        vpaddq  total_column, total_column, low_bits_mask
    %endif
    vpsraq  carry, total_column, RADIX
%endmacro

; Where the next digit depends on this one, summing over the parts would lie between them.  So every
; part multiplies by the two lowest limbs, and the products join the carry.
%macro UNSPLIT_TERMS 1
    vpbroadcastq term_a, [modulus]
    vpbroadcastq term_b, [modulus + 8]
    MADD_HI carry, quotient(%1), term_a
    MADD_LO pending, quotient(%1), term_b
    vpaddq  carry, carry, pending
    vmovdqa64 pending, zeros
    MADD_HI pending, quotient(%1), term_b
%endmacro

%macro SPLIT_MODULUS 1-*                ; its limbs, and three zeros
    %rotate bottom
    %rep terms
        %rep COPIES / parts
            %rep parts
                times 2 * WIDTH dq %1
                %rotate 1
            %endrep
            %rotate -parts
        %endrep
        %rotate parts
    %endrep
%endmacro

%macro BLEND_TERM 1                     ; a context has no split modulus
    vpbroadcastq term_a, [modulus + 8 * (%1)]
    %assign %%part 1
    %rep parts - 1
        %xdefine %%mask k%[%%part]
        vpbroadcastq term_a{%%mask}, [modulus + 8 * (%1 + %%part)]
        %assign %%part %%part + 1
    %endrep
%endmacro

; Defines LOAD_TERM(j), which puts limb j + c of the modulus in part c of term_a.  The terms start at
; the given limb, and lie `parts` apart.
%macro PREPARE_MODULUS 1
    %assign bottom %1
    %assign terms (MODULUS_LIMBS - bottom + parts - 1) / parts
    %if parts == 1
        lea     rax, [modulus]
        %define LOAD_TERM(j) vpbroadcastq term_a, [rax + 8 * (j)]
    %elif RUNTIME
        %define LOAD_TERM(j) BLEND_TERM j
    %else
        section .rodata
        align 64, db 0
        %%split: SPLIT_MODULUS DATA_MODULUS, 0, 0, 0
        section .text
        lea     rax, [%%split]
        %define LOAD_TERM(j) vmovdqa64 term_a, [rax + LIMB * (((j) - bottom) / parts)]
    %endif
%endmacro

; REDUCTION adds, parts:  [rdi] = ([rsi], plus [rdx] if it adds)/R.
%macro REDUCTION 2
    %assign adds %1
    %assign parts %2
    %assign entered 0
    %assign unsplit !ZERO_LIMBS && parts > 1
    PREPARE_MODULUS ZERO_LIMBS + 2 * unsplit
    %assign top bottom + parts * (terms - 1)
    ACCUMULATORS top + MAX(parts, 2), top - bottom + 1
    %if low_ring + (RADIX == 51) * high_ring + unsplit > 25
        %fatal the columns of a reduction do not fit the registers
    %endif
    PREPARE_CARRIES

    ; A port takes its oldest instruction first, so the next digit starts early in this row, once the
    ; terms of its column are under way.
    %assign lead MIN(top, bottom + 2 * (parts == 1))

    %if unsplit
        vmovdqa64 pending, zeros
    %endif
    ENTER_COLUMNS 0
    QUOTIENT 0
    %assign i 0
    %rep LIMBS
        ENTER_COLUMNS i + top + 1
        %if unsplit
            UNSPLIT_TERMS i
        %endif
        %assign j bottom
        %rep terms
            %if RADIX == 51 && (i < parts || j == top)
                vmovdqa64 acc_hi(i + j), zeros
            %endif
            LOAD_TERM(j)
            %if j
                MADD_LO acc_lo(i + j), quotient(i), term_a
            %endif
            MADD_HI acc_hi(i + j), quotient(i), term_a
            %if j == lead && i + 1 < LIMBS
                QUOTIENT i + 1
            %endif
            %assign j j + parts
        %endrep
        FOLD    i + bottom + 1
        %assign i i + 1
    %endrep

    %rep LIMBS
        ENTER_COLUMNS i
        %if i > LIMBS + bottom && i <= LIMBS + top
            FOLD    i
        %endif
        TOTAL   i
        %if i == LIMBS
            vpaddq  total_column, total_column, carry
        %elif i == LIMBS + 1 && unsplit
            vpaddq  total_column, total_column, pending
        %endif
        CARRY   total_column, 0, i - LIMBS
        vmovdqa64 [rdi + LIMB * (i - LIMBS)], total_column
        %assign i i + 1
    %endrep
%endmacro
