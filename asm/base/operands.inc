; A kernel's frame, and the names of its operands.  An operand lies at a distance from the pointer in
; one of the frame's slots.  Slot 0 stands for rsp, and so for a local.

%assign FRAME_SLOTS 24 + ANY_SIZE       ; words below rbp: arguments, variables, then PACKED's list
%assign PACKED_SLOTS 12
%assign PAGE 2048                       ; between stack probes: half a page, since a frame ends anywhere

%define SLOT(index) rbp - 8 * (index)
%define TRUE_ROW_BYTES qword [SLOT(FRAME_SLOTS - PACKED_SLOTS)]     ; with ANY_SIZE

%macro DEFINE_OPERAND 4                 ; name, slot, distance, magnitude
    %assign slot_of_%1 %2
    %assign distance_of_%1 %3
    %assign magnitude_of_%1 %4
    %xdefine operands operands, %1
    %xdefine pieces_of_%1 %1            ; itself, and its members
%endmacro

%macro UNDEFINE_OPERANDS 1-*
    %rep %0
        %undef slot_of_%1
        %undef magnitude_of_%1
        %rotate 1
    %endrep
%endmacro

%macro POINT_AT 2                       ; register, operand
    %if ANY_SIZE && distance_of_%2
        %if distance_of_%2 % ROW_BYTES
            %fatal %2 lies at no whole number of rows
        %endif
        imul    %1, TRUE_ROW_BYTES, distance_of_%2 / ROW_BYTES
        %if slot_of_%2
        add     %1, [SLOT(slot_of_%2)]
        %else
        add     %1, rsp
        %endif
    %elif slot_of_%2 == 0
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

; With ANY_SIZE, the room for the locals is found at run time, and probed from the top down.
%macro FRAME_OF_ROWS 0
    FRAME   8 * FRAME_SLOTS
    WITH_CONTEXT mov, rax, row_bytes
    mov     TRUE_ROW_BYTES, rax
    imul    rax, rax, strict dword FUNCTION %+ .rows
    sub     rsp, rax
%%probe:
    test    [rsp + rax], eax
    sub     rax, PAGE
    jnc     %%probe
%endmacro

; KERNEL name, arguments ... ENDKERNEL.  It gets a C entry if the module's kernels.def lists it.
%macro KERNEL 1-7
    ROUTINE %1, 16
    %xdefine KERNEL_NAME %1
    %xdefine operands none
    %assign slots_taken 0
    %assign local_bytes 0
    %assign pages_touched 0
    %assign looping 0
    %if ANY_SIZE
        FRAME_OF_ROWS
    %else
        FRAME   FUNCTION %+ .frame
    %endif
    %rep %0 - 1
        %rotate 1
        VARIABLES %1
        mov     [SLOT(slots_taken)], ARGUMENT_%[slots_taken]
    %endrep
%endmacro

%macro ENDKERNEL 0
    %assign frame_bytes local_bytes + 8 * FRAME_SLOTS
    %if ANY_SIZE
        FUNCTION %+ .rows equ local_bytes / ROW_BYTES
    %else
        FUNCTION %+ .frame equ frame_bytes
    %endif
    UNDEFINE_OPERANDS operands
    ENDROUTINE
    %ifdef shared_stack_%[KERNEL_NAME]
        %if stack_of_%[FUNCTION] > shared_stack_%[KERNEL_NAME] || root_stack_of_%[FUNCTION]
            %fatal KERNEL_NAME takes more stack than its SHARED_BODY allows
        %endif
    %endif
%endmacro

; Words that hold a mask or a count.  VARIABLE(name) addresses one, or an argument.
%macro VARIABLES 1-*
    %rep %0
        %assign slots_taken slots_taken + 1
        DEFINE_OPERAND %1, slots_taken, 0, 1
        %rotate 1
    %endrep
    %if slots_taken > FRAME_SLOTS - PACKED_SLOTS - ANY_SIZE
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
    %rep !ANY_SIZE * (local_bytes / PAGE - pages_touched)   ; top down, so that no guard page is skipped
        %assign pages_touched pages_touched + 1
        test    [rbp - PAGE * pages_touched], eax
    %endrep
%endmacro

%macro LOCALS 1+
    RESERVE ELEMENT, %1
%endmacro

; Unreduced products, whose columns have 64 bits.
%macro WIDES 1+
    RESERVE 2 * ELEMENT * 8 / LANE_BYTES, %1
%endmacro

%macro MEMBERS 3-*                      ; operand, bytes of each member, members
    %xdefine %%whole %1
    %assign %%slot slot_of_%1
    %assign %%distance distance_of_%1
    %assign %%magnitude magnitude_of_%1
    %assign %%bytes %2
    %rotate 1
    %rep %0 - 2
        %rotate 1
        DEFINE_OPERAND %[%%whole].%1, %%slot, %%distance, %%magnitude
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
%define COMPLEX      TYPED {re, im},
%define COEFFICIENTS TYPED {0, 1, 2, 3, 4},

; ASSUME magnitude, arguments.  The caller may pass values of that magnitude.
%macro ASSUME 2-*
    %assign %%magnitude %1
    %rep %0 - 1
        %rotate 1
        %assign magnitude_of_%1 %%magnitude
    %endrep
%endmacro
