; Montgomery reduction with vpmuludq, in place, by strips of quotient digits.
;
; `friendly` is 1 more than a multiple of p, and its FRIENDLY_ZEROS lowest limbs are zero.  Adding
; q (friendly - 1) clears a column whose limb is q, so such a digit is free: it takes no product, and
; the next column does not wait for it.  For p = -1 mod 2^(2 RADIX), friendly is p + 1.  For any other
; prime it is longer than p, so the last digits are the usual ones, which keep the result below 2p.
;
; A strip's digits stay in registers.  So does a window of the constant's limbs, which slides along
; with the columns.

section .rodata
align 8, db 0
friendly: dq DATA_FRIENDLY
section .text

%assign STRIP 6                         ; digits, at most
%assign LEAST_TURNS 4                   ; of a loop over a strip's columns

%define column       ymm0
%define digit(t)     vector(2 + (t))
%define constant(j)  vector(2 + STRIP + (j) % STRIP)
%define column_carry ymm14
%define digit_bits   ymm15

; Columns count from the strip's first.  A loop leaves rsi and rax `moved` columns further on.
%define COLUMN_AT(k) [rsi + WORD_ROW * ((k) - moved)]

%macro LOAD_CONSTANT 1
    vpbroadcastq constant(%1), [rax + 8 * (%1 - moved)]
%endmacro

; The column in the register gains that of the addend, unless it already has.
%macro TAKE_ADDEND 2                    ; register, column
    %assign %%k digits_done + %2
    %if addend_waits >> %%k & 1
        vpaddq  %1, %1, [rdx + WORD_ROW * %%k]
        %assign addend_waits addend_waits ^ 1 << %%k
    %endif
%endmacro

; Turns the strip's own columns into its digits, and leaves their carry.
%macro FIND_DIGITS 1                    ; free
    %assign %%t 0
    %rep strip_digits
        MOVE    digit(%%t), COLUMN_AT(%%t)
        TAKE_ADDEND digit(%%t), %%t
        %assign %%t %%t + 1
    %endrep
    %assign %%t 0
    %rep strip_digits
        vpaddq  column, column_carry, digit(%%t)
        %if %1
            BITS_AND digit(%%t), digit_bits, column
        %else
            vpbroadcastq digit(%%t), [modulus_inverse]
            vpmuludq digit(%%t), digit(%%t), column
            BITS_AND digit(%%t), digit_bits, digit(%%t)
            FETCH   0
            MULTIPLY_ADD column, constant(0), digit(%%t)
        %endif
        vpsrlq  column_carry, column, RADIX
        %assign %%j MAX(lowest_limb, 1)
        %rep COUNT(%%j, MIN(strip_digits - 1 - %%t, highest_limb))
            FETCH   %%j
            MULTIPLY_ADD digit(%%t + %%j), constant(%%j), digit(%%t)
            %assign %%j %%j + 1
        %endrep
        %assign %%t %%t + 1
    %endrep
%endmacro

; Adds the digits' terms to that many columns, from next_column on.
%macro ADD_TO_COLUMNS 1
    %rep %1
        %assign %%first MAX(next_column - (strip_digits - 1), lowest_limb)
        %assign %%j %%first
        %rep COUNT(%%j, MIN(next_column, highest_limb))
            FETCH   %%j
            %if %%j == %%first
                vpmuludq column, constant(%%j), digit(next_column - %%j)
            %else
                MULTIPLY_ADD column, constant(%%j), digit(next_column - %%j)
            %endif
            %assign %%j %%j + 1
        %endrep
        TAKE_ADDEND column, next_column
        vpaddq  column, column, COLUMN_AT(next_column)
        MOVE    COLUMN_AT(next_column), column
        %assign next_column next_column + 1
    %endrep
%endmacro

; ONE_STRIP digits, free.  Clears that many columns at rsi, and moves rsi past them.
%macro ONE_STRIP 2
    %assign strip_digits %1
    %assign moved 0
    EMPTY_CACHE
    %if %2
        lea     rax, [friendly]
        %assign lowest_limb FRIENDLY_ZEROS
        %assign highest_limb FRIENDLY_LIMBS - 1
    %else
        lea     rax, [modulus]
        %assign lowest_limb 0
        %assign highest_limb MODULUS_LIMBS - 1
    %endif
    FIND_DIGITS %2

    ; Once the window is full, each column loads one limb.  After STRIP columns the registers repeat.
    %assign next_column MAX(strip_digits, lowest_limb)
    %assign %%turns COUNT(next_column + STRIP, highest_limb) / STRIP
    %if %%turns >= LEAST_TURNS
        ADD_TO_COLUMNS STRIP
        mov     r10d, %%turns
    %%turn:
        ADD_TO_COLUMNS STRIP
        add     rsi, WORD_ROW * STRIP
        add     rax, 8 * STRIP
        dec     r10d
        jnz     %%turn
        %assign moved %%turns * STRIP
        %assign next_column next_column + moved - STRIP
        ADVANCE_CACHE moved - STRIP
    %endif
    ADD_TO_COLUMNS COUNT(next_column, highest_limb + strip_digits - 1)
    add     rsi, WORD_ROW * (strip_digits - moved)
    %assign digits_done digits_done + strip_digits
%endmacro

; STRIPS digits, free.  With an addend no two strips are alike, so they are unrolled.
%macro STRIPS 2
    %if %1 / STRIP >= 2 && !addend_waits
        mov     r11d, %1 / STRIP
    %%strip:
        ONE_STRIP STRIP, %2
        dec     r11d
        jnz     %%strip
    %else
        %rep %1 / STRIP
            ONE_STRIP STRIP, %2
        %endrep
    %endif
    %if %1 % STRIP
        ONE_STRIP %1 % STRIP, %2
    %endif
%endmacro

; REDUCTION adds:  [rdi] = ([rsi], plus [rdx] if it adds)/R.  It destroys [rsi].  Only an unrolled
; core, with its 64 columns at most, can add.
%macro REDUCTION 1
    %assign CACHED STRIP
    %define LOAD_CACHED LOAD_CONSTANT
    %assign addend_waits 0              ; a bit for each column
    %if %1
        %assign addend_waits (1 << 2 * LIMBS) - 1
    %endif
    %assign digits_done 0
    lea     r8, [rsi + WORD_ROW * LIMBS]
    vpbroadcastq digit_bits, [limb_mask]
    EACH_HALF
    BITS_XOR column_carry, column_carry, column_carry
    STRIPS  FREE_DIGITS, 1
    STRIPS  (LIMBS - FREE_DIGITS), 0

    %assign moved 0
    %assign %%k 0
    %rep 1 + %1 * (LIMBS - 1)
        %if %%k == 0 || addend_waits >> (LIMBS + %%k) & 1
            MOVE    column, COLUMN_AT(%%k)
            %if %%k == 0
                vpaddq  column, column_carry, column
            %endif
            TAKE_ADDEND column, %%k
            MOVE    COLUMN_AT(%%k), column
        %endif
        %assign %%k %%k + 1
    %endrep
    add     rsi, HALF_COLUMN - WORD_ROW * LIMBS
    %if %1
        add     rdx, HALF_COLUMN
    %endif
    NEXT_HALF
    mov     rsi, r8
    INVOKE  BODY(FIELD, pack)
%endmacro
