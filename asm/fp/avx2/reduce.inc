; Montgomery reduction with vpmuludq, in place, by strips of quotient digits.
;
; `friendly` is 1 more than a multiple of p, and its FRIENDLY_ZEROS lowest limbs are zero.  Adding
; q (friendly - 1) clears a column whose limb is q, so such a digit is free: it takes no product, and
; the next column does not wait for it.  For p = -1 mod 2^(2 RADIX), friendly is p + 1.  For any other
; prime it is longer than p, so the last digits are the usual ones, which keep the result below 2p.
;
; A strip's digits stay in registers.  They multiply the constant by pairs of limbs, as in product.inc.

%assign STRIP 6                         ; digits, at most; an even number, like every count of digits
%assign LEAST_PAIRED 4                  ; limbs of a constant for which pairs pay
%assign PAIRS_PER_TURN 4                ; of a loop over a strip's columns
%assign LEAST_TURNS 3
%assign PAIR_BYTES 3 * HALF_COLUMN

; Pairs start at the first limb that is not zero, unless one would straddle the end of the strip.
%assign FRIENDLY_START FRIENDLY_ZEROS - (FRIENDLY_ZEROS < STRIP) * (FRIENDLY_ZEROS % 2)

; PAIRS_OF first, limbs.  Each pair and its sum, in every lane.
%macro PAIRS_OF 2-*
    %assign %%first %1
    %rotate %%first + 1
    %rep (%0 - 1 - %%first) / 2
        times HALF_ITEMS dq %1
        times HALF_ITEMS dq %2
        times HALF_ITEMS dq %1 + %2
        %rotate 2
    %endrep
%endmacro
%macro PAIR_TABLE 2+                    ; expands the list, and completes its last pair
    PAIRS_OF %1, %2, 0
%endmacro

%if !RUNTIME
    section .rodata
    align 32, db 0
    friendly_pairs: PAIR_TABLE FRIENDLY_START, DATA_FRIENDLY
    %if FREE_DIGITS < LIMBS
        modulus_pairs: PAIR_TABLE 0, DATA_MODULUS
    %endif
    section .text
%endif

%define column       ymm0
%define digit(t)     vector(2 + (t))
%define digit_sum(t) vector(2 + STRIP + (t))
%define odd_terms(k) vector(2 + STRIP * 3 / 2 + ((k) & 1))
%define even_terms   ymm13
%define column_carry ymm14
%define digit_bits   ymm15

; Columns count from the strip's first.  A loop leaves rsi and rax `moved` pairs further on.
%define COLUMN_AT(k) [rsi + WORD_ROW * ((k) - 2 * moved)]
%define PAIR_AT(j, part) [rax + PAIR_BYTES * ((j) - moved) + HALF_COLUMN * (part)]
%define LIMB_AT(j) PAIR_AT(((j) - lowest_limb) / 2, ((j) - lowest_limb) % 2)

%macro ADD_TO_COLUMN 2                  ; column, register
    vpaddq  %2, %2, COLUMN_AT(%1)
    MOVE    COLUMN_AT(%1), %2
%endmacro

; Turns the strip's own columns into its digits, and carries into the next.
%macro FIND_DIGITS 1                    ; free
    %assign %%t 0
    %rep strip_digits
        MOVE    digit(%%t), COLUMN_AT(%%t)
        %if with_addend
            vpaddq  digit(%%t), digit(%%t), [rdx + WORD_ROW * %%t]
        %endif
        %assign %%t %%t + 1
    %endrep
    %assign %%t 0
    %rep strip_digits
        %if %%t
            vpaddq  column, column_carry, digit(%%t)
        %else
            MOVE    column, digit(0)
        %endif
        %if %1
            BITS_AND digit(%%t), digit_bits, column
        %else
            vpbroadcastq digit(%%t), [modulus_inverse]
            vpmuludq digit(%%t), digit(%%t), column
            BITS_AND digit(%%t), digit_bits, digit(%%t)
            MULTIPLY_ADD column, digit(%%t), LIMB_AT(0)
        %endif
        vpsrlq  column_carry, column, RADIX
        %assign %%j MAX(lowest_limb, 1)
        %rep COUNT(%%j, MIN(strip_digits - 1 - %%t, highest_limb))
            MULTIPLY_ADD digit(%%t + %%j), digit(%%t), LIMB_AT(%%j)
            %assign %%j %%j + 1
        %endrep
        %assign %%t %%t + 1
    %endrep
    ADD_TO_COLUMN strip_digits, column_carry
%endmacro

; Adds the digits' terms to the columns behind the strip, one by one.
%macro ADD_BY_LIMBS 0
    %assign %%k MAX(strip_digits, lowest_limb)
    %rep COUNT(%%k, highest_limb + strip_digits - 1)
        %assign %%first MAX(%%k - (strip_digits - 1), lowest_limb)
        %assign %%j %%first
        %rep COUNT(%%j, MIN(%%k, highest_limb))
            ACCUMULATE column, %%j - %%first, digit(%%k - %%j), LIMB_AT(%%j)
            %assign %%j %%j + 1
        %endrep
        ADD_TO_COLUMN %%k, column
        %assign %%k %%k + 1
    %endrep
%endmacro

; PAIR_TERMS sum, k, part.  E_k, O_k or M_k, for part 0, 1 or 2.
%macro PAIR_TERMS 3
    %assign %%first MAX((%2) - (strip_digits / 2 - 1), 0)
    %assign %%last MIN(%2, (highest_limb - lowest_limb - %3 % 2) / 2)
    %if %%first > %%last
        BITS_XOR %1, %1, %1
    %endif
    %assign %%j %%first
    %rep COUNT(%%first, %%last)
        %if %3 == 2
            ACCUMULATE %1, %%j - %%first, digit_sum(%2 - %%j), PAIR_AT(%%j, 2)
        %else
            ACCUMULATE %1, %%j - %%first, digit(2 * (%2 - %%j) + %3), PAIR_AT(%%j, %3)
        %endif
        %assign %%j %%j + 1
    %endrep
%endmacro

%macro ADD_PAIRS 1                      ; count, from next_pair on
    %rep %1
        PAIR_TERMS even_terms, next_pair, 0
        PAIR_TERMS odd_terms(next_pair), next_pair, 1
        PAIR_TERMS column, next_pair, 2
        vpaddq  odd_terms(next_pair - 1), odd_terms(next_pair - 1), even_terms
        ADD_TO_COLUMN lowest_limb + 2 * next_pair, odd_terms(next_pair - 1)
        vpaddq  even_terms, even_terms, odd_terms(next_pair)
        vpsubq  column, column, even_terms
        ADD_TO_COLUMN lowest_limb + 2 * next_pair + 1, column
        %assign next_pair next_pair + 1
        %if next_pair % PAIRS_PER_TURN == 0
            TAKEN_BRANCH
        %endif
    %endrep
%endmacro

; The same, two at a time.
%macro ADD_BY_PAIRS 0
    %assign %%t 0
    %rep strip_digits / 2
        vpaddq  digit_sum(%%t), digit(2 * %%t), digit(2 * %%t + 1)
        %assign %%t %%t + 1
    %endrep
    %assign next_pair MAX(strip_digits - lowest_limb, 0) / 2
    PAIR_TERMS odd_terms(next_pair - 1), next_pair - 1, 1
    ADD_PAIRS COUNT(next_pair, strip_digits / 2 - 2)

    ; Up to the last whole pair of the constant, every pair of digits takes part.
    %assign %%turns COUNT(next_pair, (highest_limb - lowest_limb - 1) / 2) / PAIRS_PER_TURN
    %if %%turns >= LEAST_TURNS
        mov     r10d, %%turns
    %%turn:
        ADD_PAIRS PAIRS_PER_TURN
        add     rsi, 2 * WORD_ROW * PAIRS_PER_TURN
        add     rax, PAIR_BYTES * PAIRS_PER_TURN
        dec     r10d
        jnz     %%turn
        %assign moved %%turns * PAIRS_PER_TURN
        %assign next_pair next_pair + moved - PAIRS_PER_TURN
    %endif
    ADD_PAIRS COUNT(next_pair, (highest_limb - lowest_limb) / 2 + strip_digits / 2 - 1)
    %if (highest_limb - lowest_limb) % 2
        ADD_TO_COLUMN lowest_limb + 2 * next_pair, odd_terms(next_pair - 1)
    %endif
%endmacro

; ONE_STRIP digits, free.  Clears that many columns at r8, and moves on.  One half runs while the
; other's next digits wait for their columns.
%macro ONE_STRIP 2
    %assign strip_digits %1
    %assign moved 0
    mov     rsi, r8
    %if with_addend
        mov     rdx, rcx
    %endif
    EACH_HALF
    %if %2
        lea     rax, [friendly_pairs]
        %assign lowest_limb FRIENDLY_START
        %assign highest_limb FRIENDLY_LIMBS - 1
    %else
        lea     rax, [modulus_pairs]
        %assign lowest_limb 0
        %assign highest_limb MODULUS_LIMBS - 1
    %endif
    FIND_DIGITS %2
    %if COUNT(lowest_limb, highest_limb) < LEAST_PAIRED
        ADD_BY_LIMBS
    %else
        ADD_BY_PAIRS
    %endif
    add     rsi, HALF_COLUMN - 2 * WORD_ROW * moved
    %if with_addend
        add     rdx, HALF_COLUMN
    %endif
    NEXT_HALF
    add     r8, WORD_ROW * strip_digits
    %if with_addend
        add     rcx, WORD_ROW * strip_digits
    %endif
%endmacro

%macro STRIPS 2                         ; digits, free
    %if %1 / STRIP >= 2
        mov     r11d, %1 / STRIP
    %%strip:
        ONE_STRIP STRIP, %2
        dec     r11d
        jnz     %%strip
    %elif %1 / STRIP
        ONE_STRIP STRIP, %2
    %endif
    %if %1 % STRIP
        ONE_STRIP %1 % STRIP, %2
    %endif
%endmacro

; REDUCTION adds:  [rdi] = ([rsi], plus [rdx] if it adds)/R.  It destroys [rsi].
%macro REDUCTION 1
    %assign with_addend %1
    mov     r8, rsi
    %if with_addend
        mov     rcx, rdx
    %endif
    vpbroadcastq digit_bits, [limb_mask]
    STRIPS  FREE_DIGITS, 1
    STRIPS  (LIMBS - FREE_DIGITS), 0
    mov     rsi, r8
    PACK    LIMBS, with_addend
%endmacro
