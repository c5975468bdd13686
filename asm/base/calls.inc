; Calls and loops in a formula, and the count of its operations.

; The counts are the bytes of one word, in the order of velu8_counts in c/field/table.h.  Those of a
; formula's loops are for one pass, and kept apart.  They include the formulas that it calls in its
; own module.  Weak reductions, zero tests, inverses and roots are not counted.
%macro COUNTS_AS 2-*                    ; index of the byte, the field's routines
    %assign %%one 1 << 8 * %1
    %rep %0 - 1
        %rotate 1
        %assign operation_%1 %%one
    %endrep
%endmacro
COUNTS_AS 0, mul, muladd, packed_mul1
COUNTS_AS 1, packed_mul2
COUNTS_AS 2, packed_mul4
COUNTS_AS 3, sqr, packed_sqr1
COUNTS_AS 4, packed_sqr2
COUNTS_AS 5, product, sum_product
COUNTS_AS 6, sum_add, sum_sub
COUNTS_AS 7, lazy_add, lazy_sub, reduced_add, reduced_sub, add, sub, neg, copy, constant, select, cswap, shuffle
%assign operation_addsub_across operation_add
%assign operation_hadamard 8 * operation_add
%assign operation_hadamard_across 2 * operation_add
%assign operation_lazy_addsub 2 * operation_add
%assign operation_carry_wide 2 * operation_add
%assign operation_carried_product operation_product + operation_carry_wide

%define is_root_inv
%define is_root_is_square
%define is_root_sqrt
%define is_root_any_root
%define is_root_power
%define is_root_invert_words
%define is_root_symbol_of_words

; SHARED_BODY name, elements.  A formula that other modules call.  They allow its frames that many
; elements of stack, and ENDKERNEL checks it.
%macro SHARED_BODY 2
    %xdefine shared_stack_%1 (%2 * ELEMENT + 512)
%endmacro

; A narrow element is one vector, so the wide table of Fp has the code for these.
%define is_lanewise_lazy_add
%define is_lanewise_lazy_sub
%define is_lanewise_lazy_addsub
%define is_lanewise_reduced_add
%define is_lanewise_reduced_sub
%define is_lanewise_weak_reduce
%define is_lanewise_copy

; STEP name, field.  Calls a body, by default of the field that OVER chose.  The arguments are in their
; registers.
%macro STEP 1-2 GROUND
    %xdefine %%field %2
    %ifdef is_lanewise_%1
        %if NARROW
            %xdefine %%field fp
        %endif
    %endif
    %xdefine %%body BODY(%%field, %1)
    %assign %%in_class 0
    %ifdef body_index_of_%1
        %assign %%in_class ANY_SIZE
    %endif
    %if %%in_class
        INVOKE_IN_CLASS %%field, %1
    %else
        INVOKE  %%body
    %endif
    %assign %%counts 0
    %ifdef operation_%1
        %assign %%counts operation_%1
    %elifdef is_root_%1
        %assign callee_root_stack MAX(callee_root_stack, 1)
    %elifdef is_defined_%[%%body]
        %assign %%counts counts_of_%[%%body]
    %elifdef shared_stack_%1
        %assign callee_stack MAX(callee_stack, shared_stack_%1)
    %endif
    %if looping
        %assign loop_counts_of_%[FUNCTION] loop_counts_of_%[FUNCTION] + %%counts
    %else
        %assign counts_of_%[FUNCTION] counts_of_%[FUNCTION] + %%counts
    %endif
%endmacro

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
        REDUCE_TO %1, 1
        %assign magnitude_of_%1 1
        %rotate 1
    %endrep
%endmacro

; CALL kernel, operands.  Any kernel of the ground field: it takes magnitude 1, and gives magnitude 1.
%macro CALL 2-7
    %rotate 1
    %rep %0 - 1
        REDUCED pieces_of_%1
        %rotate 1
    %endrep
    PASS    %{2:-1}
    STEP    %1
%endmacro

; TEST variable, kernel, operands.  Keeps the mask that the kernel returns.
%macro TEST 3+
    CALL    %2, %3
    mov     VARIABLE(%1), rax
%endmacro

; REPEAT counter ... ENDREPEAT counter.  The public count falls by one before each pass, down to 0.
; A loop holds no sums, so that magnitudes are the same in every pass.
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
