; Products and Montgomery reduction in 64-bit words.  A wide value is 2 * LIMBS words.

; The red zone.  Its first word is row.inc's.
%define SAVED_CARRY   qword [rsp - 16]
%define SAVED_FACTOR  qword [rsp - 24]
%define SAVED_POINTER qword [rsp - 32]
%define SAVED_RESULT  qword [rsp - 40]
%define SAVED_OPERAND rsp - 32 - 8 * LIMBS

%assign MAX_STRIP 10
%assign STRIPS (LIMBS + MAX_STRIP - 1) / MAX_STRIP
%assign STRIP (LIMBS + STRIPS - 1) / STRIPS

; REACH pointer, saved, scratch.  `at` = the pointer, or where the window has taken its register,
; the scratch register loaded from the red zone.
%macro REACH 3
    %ifidn %1, rcx
        %assign %%taken widest > 8
    %else
        %assign %%taken widest > 9
    %endif
    %if %%taken
        mov     %3, %2
        %xdefine at %3
    %else
        %xdefine at %1
    %endif
%endmacro

%macro STORE_WORD 2                     ; column, register: into the wide value at rdi or `destination`
    %ifidn destination, rdi
        REACH   rdi, SAVED_POINTER, rax
        mov     [at + 8 * (%1)], %2
    %else
        mov     [destination + 8 * (%1)], %2
    %endif
%endmacro

; WIDE_PRODUCT destination, adds:  destination = [rsi] * [rcx], plus the wide value at rdi if it adds.
; Each strip of [rsi] meets every word of [rcx], on top of what the strips before it left.
%macro WIDE_PRODUCT 2
    %xdefine destination %1
    %assign widest STRIP
    %if widest > 8
        mov     SAVED_FACTOR, rcx
        mov     SAVED_POINTER, rdi
    %endif
    %assign first 0
    %rep STRIPS
        WINDOW MIN(STRIP, LIMBS - first)
        %assign i 0
        %rep LIMBS
            REACH   rcx, SAVED_FACTOR, rdx
            mov     rdx, [at + 8 * i]
            %if first
                %xdefine addend , [destination + 8 * (first + i)]
            %elif %2
                REACH   rdi, SAVED_POINTER, acc(width)
                %xdefine addend , [at + 8 * i]
            %else
                %xdefine addend
            %endif
            NEXT_ROW i, rsi + 8 * first addend
            STORE_WORD first + i, acc(0)
            SLIDE
            %assign i i + 1
        %endrep

        %if %2
            %if first
                neg     SAVED_CARRY
            %endif
            REACH   rdi, SAVED_POINTER, rdx
            ADD_TO_WINDOW at + 8 * (first + LIMBS), first
            %if first + width < LIMBS
                sbb     rax, rax
                mov     SAVED_CARRY, rax
            %endif
        %endif
        STORE_WINDOW first + LIMBS
        %assign first first + width
    %endrep
%endmacro

%macro ADD_TO_WINDOW 2                  ; address, with a carry in
    %assign %%j 0
    %rep width
        CHAIN   %%j || %2, add, adc, acc(%%j), [%1 + 8 * %%j]
        %assign %%j %%j + 1
    %endrep
%endmacro

%macro STORE_WINDOW 1                   ; first column
    %assign %%j 0
    %rep width
        STORE_WORD %1 + %%j, acc(%%j)
        %assign %%j %%j + 1
    %endrep
%endmacro

; [rdi] = [rsi]^2: the products above the diagonal, in a window that narrows; then twice those plus
; the diagonal.
%macro WIDE_SQUARE 0
    %xdefine destination rdi
    %xdefine operand rsi
    %assign widest LIMBS - 1
    %if widest > 9
        mov     SAVED_POINTER, rdi
    %endif
    %if widest > 10
        EACH_LIMB LIMBS, COPY_STEP SAVED_OPERAND, rsi
        %xdefine operand SAVED_OPERAND
    %endif
    WINDOW  widest
    %assign i 0
    %rep LIMBS - 1
        mov     rdx, [operand + 8 * i]
        NEXT_ROW i, operand + 8 * (i + 1)
        STORE_WORD 2 * i + 1, acc(0)
        SLIDE
        STORE_WORD 2 * i + 2, acc(0)
        SLIDE
        %assign width width - 1
        %assign i i + 1
    %endrep

    REACH   rdi, SAVED_POINTER, rdi
    ADD_DIAGONAL LIMBS, operand
%endmacro

; [rdi] = [rsi]/R.  Row i adds a quotient digit times the modulus, from its first non-zero word.
; With the modulus p + 1, the digit is column i itself, which an earlier row has finished.
%macro REDUCTION 0
    %xdefine destination rdi
    %assign widest LIMBS - ZERO_LIMBS
    KEEP_MODULUS LIMBS
    WINDOW  widest
    %assign i 0
    %rep LIMBS
        %assign column i + ZERO_LIMBS
        mov     rdx, [rsi + 8 * i]
        %if !ZERO_LIMBS
            %if i
            add     rdx, acc(0)
            %endif
            imul    rdx, [kept_inverse]
        %endif
        NEXT_ROW i, kept_modulus + 8 * ZERO_LIMBS, [rsi + 8 * column]
        %if column >= LIMBS
            STORE_WORD column - LIMBS, acc(0)
        %elif ZERO_LIMBS
            mov     [rsi + 8 * column], acc(0)
        %endif
        SLIDE
        %assign i i + 1
    %endrep
    ADD_TO_WINDOW rsi + 8 * (LIMBS + ZERO_LIMBS), 0
    STORE_RESULT rdi, ZERO_LIMBS
%endmacro

; The window holds the words of a value below 2p, from `first` up.  Where magnitude 1 means less than
; p, p is subtracted unless that borrows.
%macro STORE_RESULT 2                   ; address, first
    %xdefine destination %1
    STORE_WINDOW %2
    %if UNIT == 1 && %2
        CONSTANT_AT rsi, p_limbs
        CORE_WEAK_REDUCE %1
    %elif UNIT == 1
        %assign %%j 0
        %rep LIMBS
            CHAIN   %%j, sub, sbb, acc(%%j), [p_limbs + 8 * %%j]
            %assign %%j %%j + 1
        %endrep
        %assign %%j 0
        %rep LIMBS
            cmovc   acc(%%j), [destination + 8 * %%j]
            %assign %%j %%j + 1
        %endrep
        STORE_WINDOW 0
    %endif
%endmacro

%include "fp/scalar/interleaved.inc"

%macro MULTIPLIER_ROUTINES 0
; wide = ab.
ROUTINE product
    mov     rcx, rdx
    WIDE_PRODUCT rdi, 0
ENDROUTINE

; wide = a^2.
ROUTINE square
    WIDE_SQUARE
ENDROUTINE

; r = wide/R, of magnitude 1, for a wide value of magnitude MAX_PRODUCT at most, which it destroys.
ROUTINE reduce
    REDUCTION
ENDROUTINE

; mul, and muladd: r = (wide + ab)/R.  Of magnitudes, a has the lesser.  r may be a or b.
%if INTERLEAVES
    ROUTINE mul
        INTERLEAVED 0
    ENDROUTINE

    ROUTINE muladd
        INTERLEAVED 1
    ENDROUTINE
%else
    PRODUCT_THEN_REDUCTION mul, product

    KERNEL muladd, r
        WIDES   sum
        mov     rdi, rcx
        mov     rcx, rdx
        WIDE_PRODUCT rsp + distance_of_sum, 1
        CALL    reduce, r, sum
    ENDKERNEL
%endif

PRODUCT_THEN_REDUCTION sqr, square
%endmacro
