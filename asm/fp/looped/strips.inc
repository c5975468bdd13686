; Products and Montgomery reduction as loops, for every back end but avx2.
;
; A strip is BLOCK limbs of one factor, at rsi.  A row adds the strip times one limb of the other
; factor to a window of columns in registers.  Its lowest column also takes the limb at rdi, and
; goes back there, finished and carried.  Then the window has moved up by one.
;
; Each back end's strip.inc has the steps of a row, and storage for three public values.

%macro TAKE_ROW 2                       ; width, kind of the limb at rcx: LIMB or 8 bytes
    OPEN_COLUMN
    TAKE_FACTOR %2
    ADD_ROW %1, column
    add     rcx, %2
    add     rdi, LIMB
%endmacro

; The rows from rcx up to ROWS_END, which may be none.
%macro ROWS 1
    cmp     rcx, ROWS_END
    je      %%done
    align   16
%%row:
    TAKE_ROW BLOCK, %1
    cmp     rcx, ROWS_END
    jne     %%row
%%done:
%endmacro

%macro BEGIN_STRIPS 1                   ; limbs.  rax is the address behind the last row.
    mov     ROWS_END, rax
    mov     STRIPS_LEFT, %1 / BLOCK
    PREPARE_STRIPS
%endmacro

; [rdi] = [rsi] * [rdx], for numbers of this many limbs.
%macro STRIP_PRODUCT 1
    EACH_LIMB %1, CLEAR_STEP rdi
    mov     rcx, rdx
    lea     rax, [rcx + LIMB * %1]
    BEGIN_STRIPS %1
%%strip:
    CLEAR_WINDOW
    TAKE_STRIP LIMB
    ROWS    LIMB
    FLUSH_WINDOW 0
    add     rsi, LIMB * BLOCK
    sub     rcx, LIMB * %1
    sub     rdi, LIMB * (%1 - BLOCK)
    dec     STRIPS_LEFT
    jnz     %%strip
%endmacro

; [rdi] = [rsi]^2.  A strip meets only the limbs above each of its own, so its first rows are short.
%macro STRIP_SQUARE 1
    EACH_LIMB %1, CLEAR_STEP rdi
    lea     rax, [rsi + LIMB * %1]
    BEGIN_STRIPS %1
%%strip:
    CLEAR_WINDOW
    TAKE_STRIP LIMB
    mov     SAVED_ADDRESS, rdi
    lea     rcx, [rsi + LIMB]
    add     rdi, LIMB
    %assign %%width 1
    %rep BLOCK - 1
        TAKE_ROW %%width, LIMB
        %assign %%width %%width + 1
    %endrep
    ROWS    LIMB
    FLUSH_WINDOW 0
    add     rsi, LIMB * BLOCK
    mov     rdi, SAVED_ADDRESS
    add     rdi, 2 * LIMB * BLOCK
    dec     STRIPS_LEFT
    jnz     %%strip
    sub     rsi, LIMB * %1
    sub     rdi, 2 * LIMB * %1
    ADD_DIAGONAL %1, rsi
%endmacro

; Adds a multiple of p to the wide value at rdi, so that its upper half is the quotient by R.  rdi
; ends at that half.
;
; A block of quotient digits takes the place of the columns that it clears, and is the strip for the
; rest of the modulus.  Where that is p + 1, the digits are those columns themselves.
%macro STRIP_REDUCTION 0
    %assign %%first_row MAX(ZERO_LIMBS, BLOCK)
    %if !VECTOR
        KEEP_MODULUS 0
    %endif
    CONSTANT_AT rax, modulus + 8 * LIMBS
    BEGIN_STRIPS LIMBS
    CLEAR_STRIP_CARRY
%%strip:
    %if ZERO_LIMBS
        CARRY_LIMBS BLOCK + 1, rdi, rdi
        CLEAR_WINDOW
        add     rdi, LIMB * ZERO_LIMBS
    %else
        CLEAR_WINDOW
        CONSTANT_AT rsi, modulus
        TAKE_STRIP 8
        mov     ecx, BLOCK
        align   16
    %%digit:
        OPEN_COLUMN
        TAKE_DIGIT
        ADD_ROW BLOCK, factor
        add     rdi, LIMB
        dec     ecx
        jnz     %%digit
    %endif
    lea     rsi, [rdi - LIMB * %%first_row]
    CONSTANT_AT rcx, modulus + 8 * %%first_row
    TAKE_STRIP LIMB
    ROWS    8
    FLUSH_WINDOW 1
    sub     rdi, LIMB * (LIMBS - BLOCK)
    dec     STRIPS_LEFT
    jnz     %%strip
%endmacro
