; The language of formulas, and the half of the bounds proof that follows them.
;
; A formula names its operands and calls the routines of the field that OVER chose.  Each operand
; has a weight (c/table.h), known at assembly time.  Sums are left unreduced while they stay within
; the limits that asm/constants proved; beyond them a trim is inserted, and where none can help the
; build fails.  Whatever is written to an argument is trimmed to weight 1.

%assign FRAME_SLOTS 24                  ; words below rbp: arguments, variables, then PACKED's list
%assign PACKED_SLOTS 12
%assign PAGE 2048                       ; half of one, since a frame ends anywhere

; OVER field.  Formulas from here on compute in that field.
%macro OVER 1
    %xdefine GROUND %1
    %assign ELEMENT       %1_ELEMENT
    %assign OPERAND_LIMIT %1_OPERAND_LIMIT
    %assign PRODUCT_LIMIT %1_PRODUCT_LIMIT
    %assign WAYS          %1_WAYS
%endmacro

; ---- Operands.  One lies at a distance from the pointer in a slot, or from rsp if that is slot 0.

%define SLOT(index) rbp - 8 * (index)

%macro DEFINE_OPERAND 4                 ; name, slot, distance, weight
    %assign slot_of_%1 %2
    %assign distance_of_%1 %3
    %assign weight_of_%1 %4
    %xdefine operands operands, %1
    %xdefine pieces_of_%1 %1            ; itself, and its members
%endmacro

%macro FORGET 1-*
    %rep %0
        %undef slot_of_%1
        %undef weight_of_%1
        %rotate 1
    %endrep
%endmacro

%macro POINT_AT 2                       ; register, operand
    %if slot_of_%2 == 0
        lea     %1, [rsp + distance_of_%2]
    %else
        mov     %1, [SLOT(slot_of_%2)]
        %if distance_of_%2
        add     %1, distance_of_%2
        %endif
    %endif
%endmacro

%define ARGUMENT_1 rdi
%define ARGUMENT_2 rsi
%define ARGUMENT_3 rdx
%define ARGUMENT_4 rcx
%define ARGUMENT_5 r8
%define ARGUMENT_6 r9

; KERNEL name, arguments ... ENDKERNEL.  It gets a C entry if kernels.def lists it.
%macro KERNEL 1-7
    ROUTINE %1
    %xdefine operands none
    %assign slots_taken 0
    %assign local_bytes 0
    %assign pages_touched 0
    %assign looping 0
    FRAME   FUNCTION %+ .frame
    %rep %0 - 1
        %rotate 1
        VARIABLES %1
        mov     [SLOT(slots_taken)], ARGUMENT_%[slots_taken]
    %endrep
%endmacro

%macro ENDKERNEL 0
    %assign frame_bytes local_bytes + 8 * FRAME_SLOTS
    FUNCTION %+ .frame equ frame_bytes
    FORGET  operands
    ENDROUTINE
%endmacro

; Words that hold a mask or a count.  VARIABLE(name) is one's place, or an argument's.
%macro VARIABLES 1-*
    %rep %0
        %assign slots_taken slots_taken + 1
        DEFINE_OPERAND %1, slots_taken, 0, 1
        %rotate 1
    %endrep
    %if slots_taken > FRAME_SLOTS - PACKED_SLOTS
        %fatal too many arguments and variables
    %endif
%endmacro
%define VARIABLE(name) qword [SLOT(slot_of_ %+ name)]

%macro RESERVE 2-*                      ; bytes of each, names
    %assign %%bytes %1
    %rep %0 - 1
        %rotate 1
        DEFINE_OPERAND %1, 0, local_bytes, 0
        %assign local_bytes local_bytes + %%bytes
    %endrep
    %rep local_bytes / PAGE - pages_touched     ; from the top down, so that no guard page is skipped
        %assign pages_touched pages_touched + 1
        test    [rbp - PAGE * pages_touched], eax
    %endrep
%endmacro

%macro LOCALS 1+
    RESERVE ELEMENT, %1
%endmacro

; Unreduced products.
%macro WIDES 1+
    RESERVE 2 * ELEMENT, %1
%endmacro

%macro MEMBERS 3-*                      ; operand, bytes of each member, members
    %xdefine %%whole %1
    %assign %%slot slot_of_%1
    %assign %%distance distance_of_%1
    %assign %%weight weight_of_%1
    %assign %%bytes %2
    %rotate 1
    %rep %0 - 2
        %rotate 1
        DEFINE_OPERAND %[%%whole].%1, %%slot, %%distance, %%weight
        %xdefine pieces_of_%[%%whole] pieces_of_%[%%whole], %[%%whole].%1
        %assign %%distance %%distance + %%bytes
    %endrep
%endmacro

%macro TYPED 2-*                        ; {members}, operands
    %xdefine %%members %1
    %rep %0 - 1
        %rotate 1
        MEMBERS %1, ELEMENT, %%members
    %endrep
%endmacro
%define POINTS    TYPED {x, z},
%define CURVES    TYPED {a24, c24},
%define FRACTIONS TYPED {num, den},
%define MAPS      TYPED {k0, k1, k2},
%define COMPLEX   TYPED {re, im},

; ASSUME weight, arguments.  The caller may pass values as heavy as that.
%macro ASSUME 2-*
    %assign %%weight %1
    %rep %0 - 1
        %rotate 1
        %assign weight_of_%1 %%weight
    %endrep
%endmacro

; ---- Calls and loops

%macro PASS 1-6                         ; operands, into the argument registers
    %assign %%index 0
    %rep %0
        %assign %%index %%index + 1
        POINT_AT ARGUMENT_%[%%index], %1
        %rotate 1
    %endrep
%endmacro

%macro REDUCED 1-*
    %rep %0
        LIGHTEN %1, 1
        %assign weight_of_%1 1
        %rotate 1
    %endrep
%endmacro

; CALL kernel, operands.  Any kernel of the ground field: it takes weight 1, and gives weight 1.
%macro CALL 2-7
    %rotate 1
    %rep %0 - 1
        REDUCED pieces_of_%1
        %rotate 1
    %endrep
    PASS    %{2:-1}
    INVOKE  BODY(GROUND, %1)
%endmacro

; TEST variable, kernel, operands.  Keeps the mask that the kernel returns.
%macro TEST 3+
    CALL    %2, %3
    mov     VARIABLE(%1), rax
%endmacro

; REPEAT counter ... ENDREPEAT counter.  The public count falls by one before each pass, down to 0.
; A loop holds no sums, so that weights are the same in every pass.
%macro REPEAT 1
    %assign looping looping + 1
.repeat_%1:
    sub     VARIABLE(%1), 1
    jc      .done_%1
%endmacro

%macro ENDREPEAT 1
    jmp     .repeat_%1
.done_%1:
    %assign looping looping - 1
%endmacro

; ---- Weights

%macro POINT_AT_MULTIPLE 2              ; register, weight
    %if !DOUBLES
    lea     %1, [multiples + 8 * LIMBS * (%2)]
    %endif
%endmacro

%macro TRIM 1                           ; one step down, in place
    %if looping
        %fatal %1 is not reduced in a loop
    %endif
    %assign weight_of_%1 TRIMMED(weight_of_%1)
    PASS    %1
    POINT_AT_MULTIPLE rsi, weight_of_%1
    INVOKE  BODY(GROUND, trim)
%endmacro

%macro LIGHTEN 2                        ; operand, greatest weight
    %rep MAX_WEIGHT
        %if weight_of_%1 <= %2
            %exitrep
        %elif slot_of_%1
            %fatal the argument %1 is too heavy, and belongs to the caller
        %endif
        TRIM %1
    %endrep
%endmacro

%macro FIT 4                            ; a, operator, b, limit: lightens the heavier until they fit
    %rep 2 * MAX_WEIGHT
        %if weight_of_%1 == 0 || weight_of_%3 == 0
            %fatal %1 or %3 is read before it is written
        %elif (weight_of_%1 %2 weight_of_%3) <= (%4)
            %exitrep
        %elif MAX(weight_of_%1, weight_of_%3) == 1
            %fatal no room for %1 %2 %3
        %elif weight_of_%1 >= weight_of_%3
            LIGHTEN %1, weight_of_%1 - 1
        %else
            LIGHTEN %3, weight_of_%3 - 1
        %endif
    %endrep
%endmacro

%macro WRITTEN 2                        ; operand, weight
    %assign weight_of_%1 %2
    %if slot_of_%1 || looping
        %rep MAX_WEIGHT
            %if weight_of_%1 == 1
                %exitrep
            %endif
            TRIM %1
        %endrep
    %endif
%endmacro

; ---- Steps that cost about one pass over the limbs

; SUM add or sub, r, a, b.  Where r has to be trimmed, a vector core does that on the way.
%macro SUM 4
    FIT     %3, +, %4, MAX_WEIGHT
    PASS    %2, %3, %4
    %if VECTOR && (slot_of_%2 || looping) && weight_of_%3 + weight_of_%4 == 2
        INVOKE  BODY(GROUND, reduced_%1)
        WRITTEN %2, 1
    %else
        %ifidn %1, sub
            POINT_AT_MULTIPLE rcx, weight_of_%4
        %endif
        INVOKE  BODY(GROUND, lazy_%1)
        WRITTEN %2, weight_of_%3 + weight_of_%4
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
        FIT     %3, +, %4, MAX_WEIGHT
        PASS    %1, %3, %4
        POINT_AT_MULTIPLE rcx, weight_of_%4
        POINT_AT r8, %2
        INVOKE  BODY(GROUND, lazy_addsub)
        WRITTEN %1, weight_of_%3 + weight_of_%4
        WRITTEN %2, weight_of_%1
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
    INVOKE  BODY(GROUND, copy)
    WRITTEN %1, weight_of_%2
%endmacro

; CONSTANT r, name.  One of those in field/constants.inc.
%macro CONSTANT 2
    PASS    %1
    lea     rsi, [constant_%2]
    INVOKE  BODY(GROUND, constant)
    WRITTEN %1, 1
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
    LIGHTEN %1, OPERAND_LIMIT
    LIGHTEN %2, OPERAND_LIMIT
    FIT     %1, *, %2, %3
%endmacro

; The lighter factor goes first: the scalar core keeps a running value as large as that one.
%macro PASS_FACTORS 3-4                 ; r, a, b, wide
    %if weight_of_%2 <= weight_of_%3
        PASS    %1, %2, %3
    %else
        PASS    %1, %3, %2
    %endif
    %if %0 == 4
        POINT_AT rcx, %4
    %endif
%endmacro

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
            %assign weight_of_%1 1
        %endif
        %assign %%k %%k + 1
        %rotate 1
    %endrep
    %assign %%products %0 / 3
    lea     rdi, [SLOT(FRAME_SLOTS)]
    INVOKE  BODY(GROUND, packed_%[%%routine]%[%%products])
%endmacro

%macro MUL 3
    %if WAYS
        PACKED  %1, %2, %3
    %else
        FIT_FACTORS %2, %3, PRODUCT_LIMIT
        %ifidn %2, %3
            PASS    %1, %2
            INVOKE  BODY(GROUND, sqr)
        %else
            PASS_FACTORS %1, %2, %3
            INVOKE  BODY(GROUND, mul)
        %endif
        %assign weight_of_%1 1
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
%macro PRODUCT 3
    FIT_FACTORS %2, %3, PRODUCT_LIMIT / 2
    PASS    %1, %2, %3
    INVOKE  BODY(GROUND, product)
    %assign weight_of_%1 weight_of_%2 * weight_of_%3
%endmacro

%macro REDUCE 2
    %if weight_of_%2 > PRODUCT_LIMIT
        %fatal %2 is too heavy to reduce
    %endif
    PASS    %1, %2
    INVOKE  BODY(GROUND, reduce)
    %assign weight_of_%1 1
%endmacro

%macro MULADD 4
    FIT_FACTORS %2, %3, PRODUCT_LIMIT - weight_of_%4
    PASS_FACTORS %1, %2, %3, %4
    INVOKE  BODY(GROUND, muladd)
    %assign weight_of_%1 1
%endmacro
