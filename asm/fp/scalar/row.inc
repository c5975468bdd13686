; One row of a schoolbook product.  adx and base differ only here and in strip.inc's ADD_ROW.
;
; A window is `width` running words acc(0), acc(1) ... and a free register acc(width).  rax and rdx
; are scratch.  The registers are renamed as the window slides, so nothing moves.

%define acc(=k) acc_ %+ k

; KEEP_MODULUS words.  Names so many words of the modulus, and its inverse, for rows that have no
; register for a context.  From there they go to the bottom of the red zone.  It takes rax.
%macro KEEP_MODULUS 1
    %if RUNTIME
        %define kept_modulus rsp - RED_ZONE
        %define kept_inverse rsp - 48
        FETCH_CONTEXT rax
        %assign %%at 0
        %rep (%1 + 1) / 2
            movups  xmm0, [modulus + %%at]
            movups  [kept_modulus + %%at], xmm0
            %assign %%at %%at + 16
        %endrep
        %if %%at > RED_ZONE - 48
            %fatal the modulus does not fit the red zone
        %endif
        mov     rax, [modulus_inverse]
        FORGET_CONTEXT
        mov     [kept_inverse], rax
    %else
        %define kept_modulus modulus
        %define kept_inverse modulus_inverse
    %endif
%endmacro

; WINDOW width.  Widths of 9, 10 and 11 also take rcx, rdi and rsi, in that order.
%macro WINDOW 1
    NAME_WINDOW %1, r8, r9, r10, r11, r12, r13, r14, r15, rbx, rcx, rdi, rsi
%endmacro

%macro NAME_WINDOW 13
    %assign width %1
    %assign %%k 0
    %rep width + 1
        %rotate 1
        %xdefine acc_%[%%k] %1
        %assign %%k %%k + 1
    %endrep
%endmacro

; acc(0) is done with, and becomes the free register.
%macro SLIDE 0
    %xdefine %%spent acc(0)
    %assign %%k 0
    %rep width
        %xdefine acc_%[%%k] acc(%%k + 1)
        %assign %%k %%k + 1
    %endrep
    %xdefine acc_%[width] %%spent
%endmacro

; ROW_OF source, addend:  acc(0 ... width) = acc(0 ... width - 1) + rdx * source + addend.
; FIRST_ROW takes the old window as zero.  The addend is one word in memory, or absent; its address
; may be in acc(width).  ROW_ONTO top, source adds the top word to a register that has room for it.
%if ADX

%macro FIRST_ROW 1-2
    %if %0 == 2
        mov     rax, %2
    %endif
    mulx    acc(1), acc(0), [%1]
    %if %0 == 2
        add     acc(0), rax
    %else
        xor     eax, eax
    %endif
    %assign %%j 1
    %rep width - 1
        mulx    acc(%%j + 1), rax, [%1 + 8 * %%j]
        adc     acc(%%j), rax
        %assign %%j %%j + 1
    %endrep
    adc     acc(width), 0
%endmacro

; Low halves go in on the carry flag's chain, high halves on the overflow flag's.
%macro OPEN_ROW 1-2
    xor     eax, eax
    %if %0 == 2
        adox    acc(0), %2
    %endif
    %assign %%j 0
    %rep width
        %if %%j
        adox    acc(%%j), acc(width)
        %endif
        mulx    acc(width), rax, [%1 + 8 * %%j]
        adcx    acc(%%j), rax
        %assign %%j %%j + 1
    %endrep
%endmacro

%macro ROW_OF 1+
    OPEN_ROW %1
    adox    acc(width), [zero_word]
    adc     acc(width), 0
%endmacro

%macro ROW_ONTO 2
    OPEN_ROW %2
    adox    %1, acc(width)
    adc     %1, 0
%endmacro

; (low, high) = 2 * (low, high) + word^2, with carries from the pair before and to the next.
%macro BEGIN_DIAGONAL 0
    xor     eax, eax
%endmacro

%macro DIAGONAL 3                       ; low, high, word
    mov     rdx, %3
    mulx    rdx, rax, rdx
    adcx    %1, %1
    adox    %1, rax
    adcx    %2, %2
    adox    %2, rdx
%endmacro

%else

%define FACTOR qword [rsp - 8]

%macro MUL_ROW 2-3                      ; has a window, source, addend
    mov     FACTOR, rdx
    %if %0 == 3
        mov     acc(width), %3
    %endif
    %assign %%j 0
    %rep width
        mov     rax, [%2 + 8 * %%j]
        mul     FACTOR
        %if %1
            add     rax, acc(%%j)
            adc     rdx, 0
        %endif
        %if %%j || %0 == 3
            add     rax, acc(width)
            adc     rdx, 0
        %endif
        mov     acc(%%j), rax
        mov     acc(width), rdx
        %assign %%j %%j + 1
    %endrep
%endmacro
%define FIRST_ROW MUL_ROW 0,
%define ROW_OF    MUL_ROW 1,

%macro ROW_ONTO 2
    ROW_OF  %2
    add     %1, acc(width)
%endmacro

%macro BEGIN_DIAGONAL 0
    xor     ebx, ebx
%endmacro

%macro DIAGONAL 3                       ; rbx carries 0, 1 or 2, which a square has room for
    mov     rax, %3
    mul     rax
    add     rax, rbx
    adc     rdx, 0
    xor     ebx, ebx
    add     %1, %1
    adc     %2, %2
    adc     ebx, 0
    add     %1, rax
    adc     %2, rdx
    adc     ebx, 0
%endmacro

%endif

%macro NEXT_ROW 2+                      ; index of the row, source, addend
    %if %1 == 0
        FIRST_ROW %2
    %else
        ROW_OF  %2
    %endif
%endmacro

; ADD_DIAGONAL words, operand:  [rdi] = 2 [rdi] + the squares of the operand's words.  The lowest
; and highest words of [rdi] count as zero.
%macro ADD_DIAGONAL 2
    BEGIN_DIAGONAL
    %assign %%i 0
    %rep %1
        %if %%i == 0
            mov     r8d, 0
        %else
            mov     r8, [rdi + 16 * %%i]
        %endif
        %if %%i == %1 - 1
            mov     r9d, 0
        %else
            mov     r9, [rdi + 16 * %%i + 8]
        %endif
        DIAGONAL r8, r9, [%2 + 8 * %%i]
        mov     [rdi + 16 * %%i], r8
        mov     [rdi + 16 * %%i + 8], r9
        %assign %%i %%i + 1
    %endrep
%endmacro
