; Montgomery reduction in doubles, row by row, with the open columns in registers.

%define quotient(i) vector(28 - 4 * ((i) % 2))
%define carry       zmm27
%define lowest      zmm25
%define row_limb    zmm23

; With zero limbs the digits are carried in parallel, like a result.  The last excess is `carry`.
%define excess_of(i) vector(27 - 2 * ((LIMBS - 1 - (i)) % 2))

; The digit that clears column i.  What the column then carries goes to the next.
%macro QUOTIENT 1
    %if ZERO_LIMBS                      ; adding q(p + 1) - q clears the column, where q is its limb
        vmovapd quotient(%1), [rcx + LIMB * (%1)]
        SPLIT   excess_of(%1), quotient(%1)
        %if %1
        vfmadd231pd quotient(%1), excess_of(%1 - 1), down
        %endif
    %else                               ; q is the low half of the column times -1/p
        %if SPLIT_COLUMNS
            vmovapd carry, acc_lo(%1)
            SPLIT   lowest, carry
            vbroadcastsd lowest, [modulus_inverse]
            LIMB_PRODUCT lowest, quotient(%1), rounder, carry, [modulus_inverse]{1to8}
        %else
            vbroadcastsd carry, [modulus_inverse]
            vbroadcastsd lowest, [modulus_inverse]
            LIMB_PRODUCT lowest, quotient(%1), rounder, acc_lo(%1), carry
        %endif
        vbroadcastsd carry, [rax]
        vfmadd213pd carry, quotient(%1), acc_lo(%1)
    %endif
%endmacro

; Without zero limbs, each digit waits for the one before it, and a product's rows fill that wait.
; These add the terms of row i that fall in the given columns.
%macro NO_TERMS 3                       ; i, first column, last column
%endmacro

%macro PRODUCT_TERMS 3                  ; [rsi] * [rdx]
    %if %2 == %1
        vmovapd row_limb, [rsi + LIMB * (%1)]
    %endif
    %assign %%k %2
    %rep COUNT(%2, %3)
        MAC_VECTOR %%k, row_limb, rdx + LIMB * (%%k - (%1))
        %assign %%k %%k + 1
    %endrep
%endmacro

%macro SQUARE_TERMS 3                   ; [rsi]^2, whose row i starts in column 2i
    %assign %%k MAX(%2, 2 * (%1))
    %rep COUNT(%%k, %3)
        %if %%k == 2 * (%1)
            vmovapd row_limb, [rsi + LIMB * (%1)]
        %elif %%k == 2 * (%1) + 1
            vaddpd  row_limb, row_limb, row_limb
        %endif
        MAC_VECTOR %%k, row_limb, rsi + LIMB * (%%k - (%1))
        %assign %%k %%k + 1
    %endrep
%endmacro

; REDUCTION terms:  [rdi] = ([rcx] + terms)/R.
;
; Row i works on columns i + first to i + MODULUS_LIMBS - 1, and finishes the first of them.  With
; zero limbs in the modulus, that column goes back to memory, where its own row finds it.
;
; A port takes its oldest instruction first, so the next digit starts early in this row.
%macro REDUCTION 1
    %assign first MAX(ZERO_LIMBS, 1)
    %assign span MODULUS_LIMBS - first
    ACCUMULATORS span + 1 + !ZERO_LIMBS, span + !ZERO_LIMBS
    lea     rax, [modulus]
    %assign k ZERO_LIMBS
    %rep MODULUS_LIMBS - k
        vmovapd acc_lo(k), [rcx + LIMB * k]
        %assign k k + 1
    %endrep

    %1      0, 0, LIMBS - 1
    FOLD    1
    QUOTIENT 0
    %assign i 0
    %rep LIMBS
        vmovapd acc_lo(i + MODULUS_LIMBS), [rcx + LIMB * (i + MODULUS_LIMBS)]
        %if !ZERO_LIMBS
            vfmadd231pd acc_lo(i + 1), carry, down
        %endif
        %if i + 1 < LIMBS
            %1      i + 1, i + 1, i + 1
        %endif
        %assign j first
        %rep span
            MAC     i + j, quotient(i), vbroadcastsd, [rax + 8 * j], [rax + 8 * j]{1to8}
            %if j == first && ZERO_LIMBS
                vmovapd [rcx + LIMB * (i + j)], acc_lo(i + j)
            %endif
            %if j == first && i + 1 < LIMBS
                QUOTIENT i + 1
            %endif
            %assign j j + 1
        %endrep
        FOLD    i + first + 1
        %if i + 1 < LIMBS
            %1      i + 1, i + 2, i + LIMBS
        %endif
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
            vmovapd lowest, [rcx + LIMB * i]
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
