; Multiplication in radix 2^51, by Karatsuba's method on every pair of limbs.  It halves the
; products, at the price of additions, which have a port of their own:
;
;   ab = sum over i < j of (a_i + a_j)(b_i + b_j) X^(i+j)  +  2 D(X^2)  -  D(X) (1 + X + ... + X^(n-1))
;
; where D has the coefficients a_i b_i.  The last two terms are the accumulators' starting values.
;
; Columns go SPAN at a time and are reduced as they close, so no wide value passes through memory.
; Each load and store counts: Zen 4 takes a cycle for the one and two for the other.

%assign SPAN MIN(4, ZERO_LIMBS)         ; so that no column waits for a digit of its own span

%define sliding    zmm24                ; minus the coefficients of D so far
%define last_digit zmm23

%define DIAGONAL(k) [rsp + LIMB * (k)]  ; column k of D(X^2)
%define SLIDING(k)  [rsp + LIMB * (2 * LIMBS + (k))]
%define DIGIT(i)    [rsp + LIMB * (3 * LIMBS + (i))]

; ---- The other registers cache the limbs of both factors.

%assign CACHED (23 - (2 * SPAN + 1)) / 2
%define cached_a(j) vector(2 * SPAN + 1 + (j) % CACHED)
%define cached_b(j) vector(2 * SPAN + 1 + (j) % CACHED + CACHED)

%macro LOAD_CACHED 1
    vmovdqa64 cached_a(%1), [rsi + LIMB * %1]
    vmovdqa64 cached_b(%1), [rdx + LIMB * %1]
%endmacro

%macro FETCH_ROW 1
    %if IS_CACHED(%1)
        vmovdqa64 row_a, cached_a(%1)
        vmovdqa64 row_b, cached_b(%1)
    %else
        vmovdqa64 row_a, [rsi + LIMB * (%1)]
        vmovdqa64 row_b, [rdx + LIMB * (%1)]
    %endif
%endmacro

; ---- The steps for a span, from first_column to last_column

; Column k below LIMBS finds coefficient k of D.  Above, the sum loses the one LIMBS columns back.
%macro OPEN_PAIRS 1
    %if %1 < LIMBS
        vmovdqa64 term_a, zeros
        vmovdqa64 term_b, zeros
        FETCH   %1
        MADD_LO term_a, cached_a(%1), cached_b(%1)
        MADD_HI term_b, cached_a(%1), cached_b(%1)
        %if twofold
            FETCH_ROW LIMBS + %1
            MADD_LO term_a, row_a, row_b
            MADD_HI term_b, row_a, row_b
        %endif
        vpaddq  term_b, term_b, term_b
        %if %1
            vpsubq  acc_lo(%1), sliding, term_a
            vmovdqa64 DIAGONAL(2 * %1), term_a
            vmovdqa64 DIAGONAL(2 * %1 + 1), term_b
        %else
            vpsubq  acc_lo(0), zeros, term_a
            vmovdqa64 acc_hi(-1), term_a
            vmovdqa64 acc_hi(0), term_b
        %endif
        vpsubq  sliding, acc_lo(%1), term_b
        vmovdqa64 SLIDING(%1), acc_lo(%1)
    %else
        vpsubq  acc_lo(%1), sliding, SLIDING(%1 - LIMBS)
    %endif
    %if %1 && %1 < 2 * LIMBS - 1
        vmovdqa64 acc_hi(%1), DIAGONAL(%1 + 1)
    %endif
    %if adds
        vpaddq  acc_lo(%1), acc_lo(%1), [rcx + LIMB * %1]
    %endif
%endmacro

%macro PAIR_ROW 2                       ; i, the first limb of the factors
    %assign %%i %1
    %assign %%j MAX(first_column - %%i, %%i + 1)
    %assign %%terms COUNT(%%j, MIN(last_column - %%i, LIMBS - 1))
    %if %%terms
        FETCH_ROW %2 + %%i
    %endif
    %rep %%terms
        FETCH   %2 + %%j
        vpaddq  term_a, row_a, cached_a(%2 + %%j)
        vpaddq  term_b, row_b, cached_b(%2 + %%j)
        MAC     %%i + %%j, term_a, term_b
        %assign %%j %%j + 1
    %endrep
%endmacro

; Digit i times the limbs of p + 1.  Over two parts, the second is a digit behind and a limb ahead.
%macro DIGIT_ROW 1
    %assign %%i %1
    %assign %%j ZERO_LIMBS + (MAX(first_column - %%i - ZERO_LIMBS, 0) + parts - 1) / parts * parts
    %assign %%top MIN(last_column - %%i, MODULUS_LIMBS - 1 - (%%i == LIMBS))
    %assign %%terms (COUNT(%%j, %%top) + parts - 1) / parts * (%%i < LIMBS + parts - 1)
    %if %%terms
        vmovdqa64 row_a, DIGIT(%%i)
    %endif
    %rep %%terms
        LOAD_TERM(%%j)
        MAC     %%i + %%j, row_a, term_a
        %assign %%j %%j + parts
    %endrep
%endmacro

%macro KEEP_DIGIT 2                     ; index, register
    %if parts == 1
        vmovdqa64 DIGIT(%1), %2
    %else
        vpblendmq term_a{k1}, %2, last_digit
        vmovdqa64 last_digit, %2
        vmovdqa64 DIGIT(%1), term_a
    %endif
%endmacro

; Adding q(p + 1) - q clears a lower column, where the digit q is its limb.
%macro CLOSE_PAIRS 1
    FOLD    %1
    %if parts == 2
        ADD_OTHER_PART acc_lo(%1), SWAP_HALVES
    %endif
    %if parts
        CARRY   acc_lo(%1), 0, %1
    %endif
    %if !parts
        vmovdqa64 [rdi + LIMB * %1], acc_lo(%1)
    %elif %1 >= LIMBS
        vmovdqa64 [rdi + LIMB * (%1 - LIMBS)], acc_lo(%1)
    %else
        KEEP_DIGIT %1, acc_lo(%1)
        %if %1 == LIMBS - 1 && parts == 2
            KEEP_DIGIT LIMBS, zeros
        %endif
    %endif
%endmacro

%macro EACH_COLUMN 1
    %assign %%k first_column
    %rep COUNT(first_column, last_column)
        %1      %%k
        %assign %%k %%k + 1
    %endrep
%endmacro

; BY_PAIRS summands, adds, parts.  Sums the products of one or two elements at rsi and at rdx, and the
; wide value at rcx if it adds.  With no parts, that goes to [rdi].  With one, it is reduced first;
; with two, it is also summed over two copies of a narrow layout, which share the reduction.
; A reduced result may be a factor.
%macro BY_PAIRS 3
    %assign adds %2
    %assign parts %3
    FRAME   LIMB * (4 * LIMBS + 1)
    ACCUMULATORS SPAN, SPAN + 1
    %assign twofold %1 == 2
    EMPTY_CACHE
    %if parts
        %if parts == 2
            LANE_MASK k1, PART_LANES(1, 2)
            vmovdqa64 last_digit, zeros
        %endif
        PREPARE_CARRIES
        PREPARE_MODULUS ZERO_LIMBS
    %endif
    %assign last_limb 2 * LIMBS - 1
    %assign first_column 0
    %rep (2 * LIMBS + SPAN - 1) / SPAN
        %assign last_column MIN(first_column + SPAN, 2 * LIMBS) - 1
        EACH_COLUMN OPEN_PAIRS
        %assign %%i 0
        %rep LIMBS
            %if parts
                DIGIT_ROW MAX(first_column - (MODULUS_LIMBS - 1), 0) + %%i
            %endif
            PAIR_ROW MAX(first_column - (LIMBS - 1), 0) + %%i, 0
            %assign %%i %%i + 1
        %endrep
        %assign %%i 0
        %rep LIMBS * twofold
            PAIR_ROW %%i, LIMBS
            %assign %%i %%i + 1
        %endrep
        EACH_COLUMN CLOSE_PAIRS
        %assign first_column last_column + 1
    %endrep
    %assign last_limb LIMBS - 1
%endmacro
