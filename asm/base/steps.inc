; The steps of a formula.  Each names its operands, and calls a routine of the field that OVER chose.

; OVER field.  Formulas from here on compute in that field.
%macro OVER 1
    %xdefine GROUND %1
    %assign ELEMENT       %1_ELEMENT
    %assign OPERAND_LIMIT %1_OPERAND_LIMIT
    %assign PRODUCT_LIMIT %1_PRODUCT_LIMIT
    %assign WAYS          %1_WAYS
%endmacro

; ---- Steps that cost about one pass over the limbs

; SUM add or sub, r, a, b.  Where r needs a weak reduction, a vector core does both in one pass.
%macro SUM 4
    FIT     %3, +, %4, MAX_MAGNITUDE
    PASS    %2, %3, %4
    %if VECTOR && (slot_of_%2 || looping) && magnitude_of_%3 + magnitude_of_%4 == 2
        STEP    reduced_%1
        WRITTEN %2, 1
    %else
        %ifidn %1, sub
            POINT_AT_MULTIPLE rcx, magnitude_of_%4
        %endif
        STEP    lazy_%1
        WRITTEN %2, magnitude_of_%3 + magnitude_of_%4
    %endif
%endmacro

%macro ADD 3
    SUM     add, %1, %2, %3
%endmacro

%macro SUB 3
    SUM     sub, %1, %2, %3
%endmacro

; ADDSUB sum, difference, a, b.  The difference may be a or b; the sum may not.
%macro ADDSUB 4
    DISTINCT %1, %3, %4
    %if VECTOR && !(slot_of_%1 || slot_of_%2 || looping)
        FIT     %3, +, %4, MAX_MAGNITUDE
        PASS    %1, %3, %4
        POINT_AT_MULTIPLE rcx, magnitude_of_%4
        POINT_AT r8, %2
        STEP    lazy_addsub
        WRITTEN %1, magnitude_of_%3 + magnitude_of_%4
        WRITTEN %2, magnitude_of_%1
    %else
        ADD     %1, %3, %4
        SUB     %2, %3, %4
    %endif
%endmacro

; SHIFT r, a, k.  r = 2^k a.
%macro SHIFT 3
    ADD     %1, %2, %2
    %rep %3 - 1
    ADD     %1, %1, %1
    %endrep
%endmacro

%macro COPY 2
    PASS    %1, %2
    STEP    copy
    WRITTEN %1, magnitude_of_%2
%endmacro

; CONSTANT r, name.  One of those in base/constants.inc.
%macro CONSTANT 2
    PASS    %1
    CONSTANT_AT rsi, constant_%2
    STEP    constant
    WRITTEN %1, 1
%endmacro

; SHUFFLE r, a, from, lanes.  In those lanes of the wide table, lane l of r = lane (byte l of `from`) of a.
%macro SHUFFLE 3-4 0xff
    PASS    %1, %2
    mov     rdx, %3
    mov     ecx, %4
    mov     r8d, VECTORS
    STEP    shuffle
    WRITTEN %1, MAX(magnitude_of_%2, ((%4) != 0xff) * magnitude_of_%1)
%endmacro

%macro DISTINCT 2-*                     ; the first is none of the others
    %xdefine %%first %1
    %rep %0 - 1
        %rotate 1
        %ifidn %%first, %1
            %fatal %1 is overwritten while a step that goes with it still needs it
        %endif
    %endrep
%endmacro

; ---- Multiplications

%macro FIT_FACTORS 3                    ; a, b, limit
    REDUCE_TO %1, OPERAND_LIMIT
    REDUCE_TO %2, OPERAND_LIMIT
    FIT     %1, *, %2, %3
%endmacro

; The smaller magnitude goes first: the scalar core keeps a running value as large as that factor.
%macro PASS_FACTORS 3-4                 ; r, a, b, wide
    %if magnitude_of_%2 <= magnitude_of_%3
        PASS    %1, %2, %3
    %else
        PASS    %1, %3, %2
    %endif
    %if %0 == 4
        POINT_AT rcx, %4
    %endif
%endmacro

; In the list that PACKED passes at rdi: the address of step t's result (0) or factor (1 or 2).
%define LISTED(t, operand) [rdi + 8 * (3 * (t) + (operand))]

; PACKED r, a, b, r, a, b ...  One vector operation of a narrow layout, given a list of addresses.
%macro PACKED 3-12
    %define %%routine sqr
    %rep %0 / 3
        FIT_FACTORS %2, %3, PRODUCT_LIMIT
        %ifnidn %2, %3
            %define %%routine mul
        %endif
        %rotate 3
    %endrep
    %assign %%k 0
    %rep %0
        POINT_AT rax, %1
        mov     [SLOT(FRAME_SLOTS - %%k)], rax
        %if %%k % 3 == 0
            %assign magnitude_of_%1 1
        %endif
        %assign %%k %%k + 1
        %rotate 1
    %endrep
    %assign %%products %0 / 3
    lea     rdi, [SLOT(FRAME_SLOTS)]
    STEP    packed_%[%%routine]%[%%products]
%endmacro

%macro MUL 3
    %if WAYS
        PACKED  %1, %2, %3
    %else
        FIT_FACTORS %2, %3, PRODUCT_LIMIT
        %ifidn %2, %3
            PASS    %1, %2
            STEP    sqr
        %else
            PASS_FACTORS %1, %2, %3
            STEP    mul
        %endif
        %assign magnitude_of_%1 1
    %endif
%endmacro

%macro SQR 2
    MUL     %1, %2, %2
%endmacro

; Two or four independent products.  A narrow layout packs as many as it has WAYS; the others run in
; turn, so none may overwrite a factor of a later one.
%macro MUL2 6
    DISTINCT %1, %4, %5, %6
    %if WAYS >= 2
        PACKED  %{1:6}
    %else
        MUL     %1, %2, %3
        MUL     %4, %5, %6
    %endif
%endmacro

%macro SQR2 4
    MUL2    %1, %2, %2, %3, %4, %4
%endmacro

%macro MUL4 12
    DISTINCT %1, %{7:12}
    DISTINCT %4, %{7:12}
    %if WAYS >= 4
        PACKED  %{1:12}
    %else
        MUL2    %{1:6}
        MUL2    %{7:12}
    %endif
%endmacro

; Lazy reduction, over Fp only: PRODUCT wide, a, b; REDUCE r, wide; MULADD r, a, b, wide.
%macro PRODUCT 3-4 product
    FIT_FACTORS %2, %3, PRODUCT_LIMIT / 2
    PASS    %1, %2, %3
    STEP    %4
    %assign magnitude_of_%1 magnitude_of_%2 * magnitude_of_%3
%endmacro

%macro REDUCE 2
    %if magnitude_of_%2 > PRODUCT_LIMIT
        %fatal the magnitude of %2 is too large to reduce
    %endif
    PASS    %1, %2
    STEP    reduce
    %assign magnitude_of_%1 1
%endmacro

%macro MULADD 4
    FIT_FACTORS %2, %3, PRODUCT_LIMIT - magnitude_of_%4
    PASS_FACTORS %1, %2, %3, %4
    STEP    muladd
    %assign magnitude_of_%1 1
%endmacro

; SUM_PRODUCT sum, a, b.  As field/sums.inc defines a sum.
%macro SUM_PRODUCT 3
    %if HALVES                          ; a sum has narrower lanes than a wide value
        PRODUCT %1, %2, %3, carried_product
    %else
        PRODUCT %1, %2, %3
        %if VECTOR && !(DOUBLES && LEVELS)      ; scalar products, and fma's after COMBINE, come carried
            PASS    %1
            STEP    carry_wide
        %endif
    %endif
    %assign magnitude_of_%1 1
%endmacro
