; Montgomery multiplication with product and reduction interleaved, where the running value fits the
; registers.  Nothing wide goes through memory, and each row hides the latency of the next digit.

; The window and its top word, and one more register where the digit does not free the lowest.
%assign INTERLEAVES LIMBS + 1 + !ZERO_LIMBS <= 11

; The window's words from ZERO_LIMBS up += rdx * modulus, with `free` as the row's free register.
%macro MODULUS_ROW 1
    %assign %%k 0
    %rep LIMBS + 1
        %xdefine whole_%[%%k] acc(%%k)
        %assign %%k %%k + 1
    %endrep
    %assign width LIMBS - ZERO_LIMBS
    %assign %%k 0
    %rep width
        %assign %%from %%k + ZERO_LIMBS
        %xdefine acc_%[%%k] whole_%[%%from]
        %assign %%k %%k + 1
    %endrep
    %xdefine acc_%[width] %1

    ROW_ONTO whole_%[LIMBS], kept_modulus + 8 * ZERO_LIMBS

    %assign width LIMBS
    %assign %%k 0
    %rep LIMBS + 1
        %xdefine acc_%[%%k] whole_%[%%k]
        %assign %%k %%k + 1
    %endrep
%endmacro

; INTERLEAVED adds:  [rdi] = ([rsi] * [rdx], plus the wide value at rcx if it adds)/R.
; The running value stays below [rsi] + p + 1, which must fit: see asm/gen/scalar.py.
%macro INTERLEAVED 1
    %assign widest LIMBS + !ZERO_LIMBS
    KEEP_MODULUS LIMBS
    mov     SAVED_RESULT, rdi
    %if %1 && widest > 8
        mov     SAVED_FACTOR, rcx
    %endif
    %if widest > 9
        mov     SAVED_POINTER, rdx
    %else
        mov     rdi, rdx
    %endif
    WINDOW  widest
    %xdefine %%extra acc(widest)
    %assign width LIMBS

    %assign i 0
    %rep LIMBS
        REACH   rdi, SAVED_POINTER, rdx
        mov     rdx, [at + 8 * i]
        %if %1
            REACH   rcx, SAVED_FACTOR, acc(width)
            NEXT_ROW i, rsi, [at + 8 * i]
        %else
            NEXT_ROW i, rsi
        %endif
        mov     rdx, acc(0)
        %if ZERO_LIMBS
            MODULUS_ROW acc(0)
        %else
            imul    rdx, [kept_inverse]
            MODULUS_ROW %%extra
        %endif
        SLIDE
        %assign i i + 1
    %endrep

    %if %1
        REACH   rcx, SAVED_FACTOR, rdx
        ADD_TO_WINDOW at + 8 * LIMBS, 0
    %endif
    mov     rsi, SAVED_RESULT
    STORE_RESULT rsi, 0
%endmacro
