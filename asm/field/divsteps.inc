; Inverses and Legendre symbols by Bernstein and Yang's divsteps, on plain integers.
;
; From (delta, f, g) = (1, p, x), a step gives (1 - delta, g, (g - f)/2) if delta > 0 and g is odd,
; and (1 + delta, f, (g + (g mod 2) f)/2) otherwise.  Their theorem 11.2 fixes a number of steps
; after which g = 0 and f = +-gcd(p, x).  A jump makes DIGIT_BITS steps on the lowest bits alone,
; and then applies their matrix (u v; q r)/2^DIGIT_BITS to the whole numbers.
;
; A number is DIGITS digits, of which only the top one has a sign.  |u| + |v| and |q| + |r| are at
; most 2^30, so every factor fits 32 bits and every sum 63.

PRIME_CONSTANT p_digits,        dq DATA_P_DIGITS
PRIME_CONSTANT p_digit_inverse, dq DATA_P_DIGIT_INVERSE     ; 1/p mod 2^DIGIT_BITS

section .rodata
align 8, db 0
digit_mask:  dq (1 << DIGIT_BITS) - 1
integer_one: dq 1
section .text

%assign NUMBER DIGITS * LIMB
%assign TOP_DIGIT NUMBER - LIMB

%define entry_u integer(0)
%define entry_v integer(1)
%define entry_q integer(2)
%define entry_r integer(3)
%define term    integer(10)

; sum += a OPERATION b.
%macro ADD_TERM 4
    INT_MOV term, %2
    INT_%3  term, %4
    INT_ADD %1, term
%endmacro

; ---- The matrix, on the two numbers at rdi

%define digit_x   integer(4)
%define digit_y   integer(5)
%define sum_x     integer(6)
%define sum_y     integer(7)
%define times_p_x integer(8)
%define times_p_y integer(9)

%macro MATRIX_TERMS 4                   ; sums for x and y, operation, offset of the digits
    INT_MOV digit_x, [rdi + %4]
    INT_MOV digit_y, [rdi + NUMBER + %4]
    %ifidn %3, AND                      ; of their signs
        INT_SAR digit_x, 63
        INT_SAR digit_y, 63
    %endif
    ADD_TERM %1, entry_u, %3, digit_x
    ADD_TERM %1, entry_v, %3, digit_y
    ADD_TERM %2, entry_q, %3, digit_x
    ADD_TERM %2, entry_r, %3, digit_y
%endmacro

%macro MAKE_DIVISIBLE 2                 ; sum, multiple of p.  rsi points at 1/p.
    INT_MOV term, %1
    BY_CONSTANT MUL, term, rsi
    INT_ADD term, %2
    BY_CONSTANT AND, term, digit_mask
    INT_SUB %2, term
%endmacro

%macro END_DIGIT 4                      ; modular, sum, multiple of p, address or none
    %if %1
        INT_MOV term, %3
        BY_CONSTANT MUL, term, rsi
        INT_ADD %2, term
    %endif
    %ifnidn %4, none
        INT_MOV term, %2
        BY_CONSTANT AND, term, digit_mask
        INT_MOV [%4], term
    %endif
    INT_SAR %2, DIGIT_BITS
%endmacro

; APPLY_MATRIX modular.  Mod p, a negative number first gains p, and then a multiple of p makes each
; sum divisible.  That keeps both numbers in (-2p, p).  The matrix stays in its registers.
%macro APPLY_MATRIX 1
    INT_SET sum_x, 0
    INT_SET sum_y, 0
    MATRIX_TERMS sum_x, sum_y, MUL, 0
    %if %1
        INT_SET times_p_x, 0
        INT_SET times_p_y, 0
        MATRIX_TERMS times_p_x, times_p_y, AND, TOP_DIGIT
        CONSTANT_AT rsi, p_digit_inverse
        MAKE_DIVISIBLE sum_x, times_p_x
        MAKE_DIVISIBLE sum_y, times_p_y
        CONSTANT_AT rsi, p_digits
    %endif
    END_DIGIT %1, sum_x, times_p_x, none
    END_DIGIT %1, sum_y, times_p_y, none
    mov     ecx, DIGITS - 1
%%digit:
    %if %1
        add     rsi, 8
    %endif
    MATRIX_TERMS sum_x, sum_y, MUL, LIMB
    END_DIGIT %1, sum_x, times_p_x, rdi
    END_DIGIT %1, sum_y, times_p_y, rdi + NUMBER
    add     rdi, LIMB
    dec     ecx
    jnz     %%digit
    INT_MOV [rdi], sum_x
    INT_MOV [rdi + NUMBER], sum_y
%endmacro

ROUTINE apply_exactly
    APPLY_MATRIX 0
ENDROUTINE

ROUTINE apply_mod_p
    APPLY_MATRIX 1
ENDROUTINE

; ---- The steps.  A row of the matrix is one word: u + 2^32 v, or q + 2^32 r.

%define row_f       entry_v
%define row_g       entry_r
%define low_f       integer(0)
%define low_g       integer(2)
%define minus_delta integer(4)
%define negates     integer(5)
%define is_odd_g    integer(6)
%define old_f       integer(7)
%define flips       integer(8)
%define crossings   integer(9)

%macro ADD_OR_SUBTRACT 2                ; where g is odd
    INT_MOV term, %2
    INT_XOR term, negates
    INT_SUB term, negates
    INT_AND term, is_odd_g
    INT_ADD %1, term
%endmacro

; Adds 1 to a count of sign changes if its parity is not the sign of the value.
%macro COUNT_SIGN 2
    INT_MOV term, %2
    INT_SAR term, 63
    INT_XOR term, %1
    BY_CONSTANT AND, term, integer_one
    INT_ADD %1, term
%endmacro

%macro LOWEST_BITS 2                    ; register, number
    INT_MOV %1, [rsp + distance_of_%2 + LIMB]
    INT_SHL %1, DIGIT_BITS
    INT_ADD %1, [rsp + distance_of_%2]
%endmacro

%macro UNPACK_ROW 2                     ; left entry, row
    INT_MOV %1, %2
    INT_SHL %1, 32
    INT_SAR %1, 32
    INT_SUB %2, %1
    INT_SAR %2, 32
%endmacro

; JUMP symbol.  If `symbol` is 1, it also follows the Jacobi symbol: bit 1 of `flips` gathers the
; factors (2/f), and those of reciprocity that depend on f and g mod 4.
%macro JUMP 1
    LOWEST_BITS low_f, f
    LOWEST_BITS low_g, g
    INT_SET row_f, 1
    INT_SET row_g, 1 << 32
    INT_MOV minus_delta, [rsp + distance_of_kept_delta]
    mov     ecx, DIGIT_BITS
%%step:
    INT_MOV negates, minus_delta
    INT_SAR negates, 63
    INT_MOV is_odd_g, low_g
    INT_SHL is_odd_g, 63
    INT_SAR is_odd_g, 63
    ADD_OR_SUBTRACT low_g, low_f
    ADD_OR_SUBTRACT row_g, row_f

    INT_AND negates, is_odd_g           ; from here on: f takes the old g
    INT_XOR minus_delta, negates
    INT_SUB minus_delta, negates
    BY_CONSTANT SUB, minus_delta, integer_one
    %if %1
        INT_MOV old_f, low_f
    %endif
    ADD_TERM low_f, low_g, AND, negates
    ADD_TERM row_f, row_g, AND, negates
    INT_SAR low_g, 1
    INT_ADD row_f, row_f

    %if %1
        INT_AND old_f, low_f
        INT_XOR flips, old_f
        INT_MOV old_f, low_f
        INT_SAR old_f, 1
        INT_XOR flips, old_f
        COUNT_SIGN crossings, row_f
    %endif
    dec     ecx
    jnz     %%step

    INT_MOV [rsp + distance_of_kept_delta], minus_delta
    UNPACK_ROW entry_u, row_f
    UNPACK_ROW entry_q, row_g
    PASS    f
    INVOKE  BODY(FIELD, apply_exactly)
%endmacro

%macro BEGIN_DIVSTEPS 0
    VARIABLES jumps
    RESERVE NUMBER, f, g
    RESERVE LIMB, kept_delta
    PASS    g, words
    REGROUP digits, words
    PASS    f
    CONSTANT_AT rsi, p_digits
    mov     ecx, DIGITS
%%digit:
    INT_SET term, 0
    BY_CONSTANT ADD, term, rsi
    INT_MOV [rdi], term
    add     rsi, 8
    add     rdi, LIMB
    dec     ecx
    jnz     %%digit
    INT_SET term, -1
    INT_MOV [rsp + distance_of_kept_delta], term
    mov     VARIABLE(jumps), JUMPS
%endmacro

; words = 1/words mod p, and 0 for 0.  Throughout, (f, g) = (d, e) times the argument, mod p.
KERNEL invert_words, words
    RESERVE NUMBER, d, e
    BEGIN_DIVSTEPS
    PASS    d
    EACH_LIMB 2 * DIGITS, CLEAR_STEP rdi
    INT_SET term, 1
    INT_MOV [rsp + distance_of_e], term
    REPEAT  jumps
        JUMP    0
        PASS    d
        INVOKE  BODY(FIELD, apply_mod_p)
    ENDREPEAT jumps

    ; Two diagonal matrices take d to (-p, p) and multiply it by f, and then take it to [0, p).
    INT_MOV entry_u, [rsp + distance_of_f + TOP_DIGIT]
    INT_SAR entry_u, 63
    INT_ADD entry_u, entry_u
    BY_CONSTANT ADD, entry_u, integer_one
    INT_SHL entry_u, DIGIT_BITS
    INT_SET entry_v, 0
    PASS    d
    INVOKE  BODY(FIELD, apply_mod_p)
    INT_SET entry_u, 1 << DIGIT_BITS
    PASS    d
    INVOKE  BODY(FIELD, apply_mod_p)
    PASS    words, d
    REGROUP words, digits
ENDKERNEL

; Makes the lowest word odd if the words are a square mod p, and else even.  Zero gives either answer.
;
; Reciprocity has one more factor -1 each time that f turns negative, which the lowest bits do not
; show.  But the row of f only ever turns one way, by less than half a turn.  So in a jump f changes
; its sign as often as that row does, or once more, and its last sign tells which (Hamburg).
KERNEL symbol_of_words, words
    RESERVE LIMB, sign_changes
    BEGIN_DIVSTEPS
    INT_SET flips, 2
    INT_SET term, 0
    INT_MOV [rsp + distance_of_sign_changes], term
    REPEAT  jumps
        INT_SET crossings, 0
        JUMP    1
        INT_ADD crossings, [rsp + distance_of_sign_changes]
        COUNT_SIGN crossings, [rsp + distance_of_f + TOP_DIGIT]
        INT_MOV [rsp + distance_of_sign_changes], crossings
    ENDREPEAT jumps
    BY_CONSTANT ADD, crossings, integer_one
    INT_XOR flips, crossings
    INT_SAR flips, 1
    PASS    words
    INT_MOV [rdi], flips
ENDKERNEL

%undef term
%undef flips
