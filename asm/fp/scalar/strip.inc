; The steps of fp/looped/ in 64-bit words.  A row writes each column one register down, so that the
; window moves without a copy.  rdx is the row's factor, and rbx its lowest column.

%define ROWS_END    qword [rsp - 16]    ; the red zone.  Its first word is row.inc's.
%define STRIPS_LEFT qword [rsp - 24]
%define SAVED_ADDRESS      qword [rsp - 32]
%define STRIP_CARRY SAVED_ADDRESS

WINDOW  BLOCK

%macro PREPARE_STRIPS 0
%endmacro

%macro TAKE_STRIP 1
%endmacro

%macro CLEAR_WINDOW 0
    %assign %%j 0
    %rep BLOCK
        xor     acc(%%j), acc(%%j)
        %assign %%j %%j + 1
    %endrep
%endmacro

%macro OPEN_COLUMN 0
    mov     rbx, [rdi]
%endmacro

%macro TAKE_FACTOR 1
    mov     rdx, [rcx]
%endmacro

%macro TAKE_DIGIT 0
    lea     rdx, [rbx + acc(0)]
    imul    rdx, [kept_inverse]
%endmacro

; ADD_ROW width, what goes to [rdi]: the column or the factor.
%macro ADD_ROW 2
    %ifidn %2, factor
        mov     [rdi], rdx
    %endif
    %assign %%j 0
    %if ADX
        xor     eax, eax
        %xdefine %%below rbx
        %rep %1
            adox    %%below, acc(%%j)
            mulx    acc(%%j), rax, [rsi + 8 * %%j]
            adcx    %%below, rax
            %xdefine %%below acc(%%j)
            %assign %%j %%j + 1
        %endrep
        adox    %%below, [zero_word]
        adc     %%below, 0
        %ifidn %2, column
            mov     [rdi], rbx
        %endif
    %else
        mov     FACTOR, rdx
        %rep %1
            mov     rax, [rsi + 8 * %%j]
            mul     FACTOR
            add     rax, acc(%%j)
            adc     rdx, 0
            add     rax, rbx
            adc     rdx, 0
            mov     rbx, rdx
            %if %%j
                mov     acc(%%j - 1), rax
            %elifidn %2, column
                mov     [rdi], rax
            %endif
            %assign %%j %%j + 1
        %endrep
        mov     acc(%1 - 1), rbx
    %endif
%endmacro

%macro CLEAR_STRIP_CARRY 0
    mov     STRIP_CARRY, 0
%endmacro

; FLUSH_WINDOW adds.  What a sum carries out belongs in the first column that the next strip flushes.
%macro FLUSH_WINDOW 1
    %if %1
        neg     STRIP_CARRY
    %endif
    %assign %%j 0
    %rep BLOCK
        %if %1
            adc     acc(%%j), [rdi + 8 * %%j]
        %endif
        mov     [rdi + 8 * %%j], acc(%%j)
        %assign %%j %%j + 1
    %endrep
    %if %1
        sbb     rax, rax
        mov     STRIP_CARRY, rax
    %endif
%endmacro

; [rdi] = [rsi], which is below 2p, at magnitude 1.
%macro END_REDUCTION 0
    %if UNIT == 1
        CONSTANT_AT rcx, p_limbs
        EACH_LIMB LIMBS, SUB_STEP rdi, rsi, rcx
        EACH_LIMB LIMBS, SELECT_STEP rdi, rsi, rdi
    %else
        EACH_LIMB LIMBS, COPY_STEP rdi, rsi
    %endif
%endmacro

; ---- Karatsuba

; [rdi] = the sum of the halves of [rsi], and then its carry as a mask.
%macro ADD_HALVES 1
    EACH_LIMB %1, ADD_STEP rdi, rsi, rsi + 8 * %1
    sbb     rax, rax
    mov     [rdi + 8 * %1], rax
%endmacro

%macro RIPPLE_STEP 2                    ; number, a word to add to it
    mov     rax, LIMB_OF(%1)
    %if this_limb
        adc     rax, 0
    %else
        add     rax, %2
    %endif
    mov     LIMB_OF(%1), rax
%endmacro

; COMBINE half.  Completes the product at rdi with the middle one at rsi, whose factors are at rdx
; and rcx.  r12 is the word above the middle product.
%macro COMBINE 1
    mov     r8, [rdx + 8 * %1]
    mov     r9, [rcx + 8 * %1]
    EACH_LIMB %1, MASK_STEP rdx, rdx, r9
    EACH_LIMB %1, MASK_STEP rcx, rcx, r8
    mov     r12, r8
    and     r12, r9
    neg     r12
    EACH_LIMB %1, ADD_STEP rsi + 8 * %1, rsi + 8 * %1, rdx
    adc     r12, 0
    EACH_LIMB %1, ADD_STEP rsi + 8 * %1, rsi + 8 * %1, rcx
    adc     r12, 0
    EACH_LIMB 2 * %1, SUB_STEP rsi, rsi, rdi
    sbb     r12, 0
    EACH_LIMB 2 * %1, SUB_STEP rsi, rsi, rdi + 16 * %1
    sbb     r12, 0
    EACH_LIMB 2 * %1, ADD_STEP rdi + 8 * %1, rdi + 8 * %1, rsi
    adc     r12, 0
    EACH_LIMB %1, RIPPLE_STEP rdi + 24 * %1, r12
%endmacro
