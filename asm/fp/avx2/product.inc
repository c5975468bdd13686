; Unrolled products and squares with vpmuludq.
;
; Columns are taken a group at a time, so that their accumulators fit the registers.  Within a group,
; a row is one limb of a times a window of the limbs of b.  The window slides by one limb from row to
; row and stays in registers, so a row takes two loads.
;
; Sums wrap around mod 2^64.  Only the finished columns have to fit, which asm/gen/avx2.py proves.

%define row_factor ymm0
%define accumulator(k) vector(first_accumulator + (k) - first_column)
%define window(j) vector(REGISTERS - 1 - (j) % CACHED)

; RUN a, b, bytes between limbs, limbs, the limb that ends its array or -1: what a scan multiplies.
%macro RUN 5
    %xdefine run_a %1
    %xdefine run_b %2
    %assign run_step %3
    %assign run_limbs %4
    %assign run_end %5
    %define LOAD_CACHED LOAD_WINDOW
    EMPTY_CACHE
%endmacro

; For the upper half a pointer is HALF_LIMB further on.  The last limb of an array is therefore read
; from that far below, so that no load passes the end.
%macro LOAD_FACTOR 3                    ; register, run, index
    %if %3 == run_end
        vpshufd %1, [%2 + run_step * %3 - HALF_LIMB], ODD_WORDS
    %else
        MOVE_UNALIGNED %1, [%2 + run_step * %3]
    %endif
%endmacro

%macro LOAD_WINDOW 1
    LOAD_FACTOR window(%1), run_b, %1
%endmacro

%macro COLUMN_TERM 2                    ; column, what the row's factor multiplies
    %assign %%bit 1 << (%1 - first_column)
    ACCUMULATE accumulator(%1), started & %%bit, %2, row_factor
    %assign started started | %%bit
%endmacro

; SCAN_GROUP first accumulator, squares.  Sums columns first_column to last_column of the run.  A
; square takes each pair of limbs once, with the row's factor doubled.
%macro SCAN_GROUP 2
    %assign first_accumulator %1
    %assign started 0
    %assign %%i MAX(first_column - (run_limbs - 1), 0)
    %rep COUNT(%%i, MIN(last_column / (1 + %2), run_limbs - 1))
        %assign %%j MAX(first_column - %%i, %2 * %%i)
        %assign %%last MIN(last_column - %%i, run_limbs - 1)
        LOAD_FACTOR row_factor, run_a, %%i
        %if %2 && %%j == %%i
            COLUMN_TERM 2 * %%i, row_factor
            %assign %%j %%j + 1
        %endif
        %if %2 && %%j <= %%last
            vpaddd  row_factor, row_factor, row_factor
        %endif
        %rep COUNT(%%j, %%last)
            FETCH   %%j
            COLUMN_TERM %%i + %%j, window(%%j)
            %assign %%j %%j + 1
        %endrep
        %assign %%i %%i + 1
    %endrep
    %assign %%k first_column
    %rep COUNT(first_column, last_column)
        %if !(started >> (%%k - first_column) & 1)
            BITS_XOR accumulator(%%k), accumulator(%%k), accumulator(%%k)
        %endif
        %assign %%k %%k + 1
    %endrep
%endmacro

; EACH_GROUP columns, macro.  Runs it with first_column and last_column set, CACHED columns at a time.
%macro EACH_GROUP 2+
    %assign first_column 0
    %rep ((%1) + CACHED - 1) / CACHED
        %assign last_column MIN(first_column + CACHED, %1) - 1
        %2
        TAKEN_BRANCH
        %assign first_column last_column + 1
    %endrep
%endmacro

%macro CLEAR_COLUMNS 2                  ; first, last
    %assign %%k %1
    %rep COUNT(%1, %2)
        %if %%k == %1
            BITS_XOR product_term, product_term, product_term
        %endif
        MOVE    [rdi + WORD_ROW * %%k], product_term
        %assign %%k %%k + 1
    %endrep
%endmacro

; Of a factor of `size` limbs, these may be other than zero.
%define USED_LIMBS(size) MIN(size, FACTOR_LIMBS)

; ---- Squares

%macro SQUARE_GROUP 0
    SCAN_GROUP 2, 1
    %assign %%k first_column
    %rep COUNT(first_column, last_column)
        MOVE    [rdi + WORD_ROW * %%k], accumulator(%%k)
        %assign %%k %%k + 1
    %endrep
%endmacro

; UNROLLED_SQUARE size:  [rdi] = [rsi]^2
%macro UNROLLED_SQUARE 1
    %assign CACHED 7
    EACH_HALF
    RUN     rsi, rsi, LIMB, USED_LIMBS(%1), %1 - 1
    EACH_GROUP 2 * run_limbs - 1, SQUARE_GROUP
    CLEAR_COLUMNS first_column, 2 * %1 - 1
    add     rdi, HALF_COLUMN
    add     rsi, HALF_LIMB
    NEXT_HALF
%endmacro

; ---- Products, by one level of Karatsuba's method on pairs of limbs.  E is the product of the even
; limbs, O that of the odd ones, and M that of the pairs' sums.  Then column 2k is E_k + O_(k-1), and
; column 2k + 1 is M_k - (E_k + O_k).

%assign PAIRS_PER_GROUP 4
%assign EVEN_SUMS 2                     ; the first register of E, and then of E + O
%assign ODD_SUMS EVEN_SUMS + PAIRS_PER_GROUP    ; of O, and then of M
%define even_sum(k) vector(EVEN_SUMS + (k) - first_column)
%define odd_sum(k)  vector(ODD_SUMS + (k) - first_column)
%define odd_before  vector(ODD_SUMS + PAIRS_PER_GROUP)  ; the last O of the group before

; Packed lanes add both halves at once.
%macro SUM_PAIRS 3                      ; sums, factor, limbs
    %assign %%j 0
    %rep (%3 + 1) / 2
        MOVE    v0, [%2 + LIMB * %%j]
        %if %%j + 1 < %3
            LANE_ADD v0, v0, [%2 + LIMB * (%%j + 1)]
        %endif
        MOVE    [%1 + LIMB * %%j / 2], v0
        %assign %%j %%j + 2
    %endrep
%endmacro

%macro PAIR_GROUP 2                     ; size, limbs in use
    %assign %%pairs (%2 + 1) / 2
    RUN     rsi, rdx, 2 * LIMB, %%pairs, (%1 % 2) * (%1 / 2 + 1) - 1
    SCAN_GROUP EVEN_SUMS, 0
    RUN     rsi + LIMB, rdx + LIMB, 2 * LIMB, %2 / 2, (1 - %1 % 2) * (%1 / 2) - 1
    SCAN_GROUP ODD_SUMS, 0
    %assign %%k first_column
    %rep COUNT(first_column, last_column)
        %if %%k == 0
            MOVE    [rdi], even_sum(0)
        %else
            %if %%k == first_column
                vpaddq  product_term, odd_before, even_sum(%%k)
            %else
                vpaddq  product_term, odd_sum(%%k - 1), even_sum(%%k)
            %endif
            MOVE    [rdi + WORD_ROW * 2 * %%k], product_term
        %endif
        vpaddq  even_sum(%%k), odd_sum(%%k), even_sum(%%k)
        %assign %%k %%k + 1
    %endrep
    MOVE    odd_before, odd_sum(last_column)

    RUN     rax, rcx, LIMB, %%pairs, -1
    SCAN_GROUP ODD_SUMS, 0
    %assign %%k first_column
    %rep COUNT(first_column, last_column)
        vpsubq  product_term, odd_sum(%%k), even_sum(%%k)
        MOVE    [rdi + WORD_ROW * (2 * %%k + 1)], product_term
        %assign %%k %%k + 1
    %endrep
%endmacro

; UNROLLED_PRODUCT size:  [rdi] = [rsi] * [rdx]
%macro UNROLLED_PRODUCT 1
    %assign %%limbs USED_LIMBS(%1)
    %assign %%pairs (%%limbs + 1) / 2
    %assign %%frame LIMB * (2 * %%pairs + 1)    ; the last limb is only read past
    %assign CACHED PAIRS_PER_GROUP
    FRAME   %%frame
    mov     rax, rsp
    lea     rcx, [rsp + LIMB * %%pairs]
    SUM_PAIRS rax, rsi, %%limbs
    SUM_PAIRS rcx, rdx, %%limbs
    EACH_HALF
    EACH_GROUP 2 * %%pairs - 1, PAIR_GROUP %1, %%limbs
    %if first_column < %1
        MOVE    [rdi + WORD_ROW * 2 * first_column], odd_before
    %endif
    CLEAR_COLUMNS 2 * first_column + 1, 2 * %1 - 1
    add     rdi, HALF_COLUMN
    add     rsi, HALF_LIMB
    add     rdx, HALF_LIMB
    add     rax, HALF_LIMB
    add     rcx, HALF_LIMB
    NEXT_HALF
%endmacro
