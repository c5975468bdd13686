; The tables that C sees, as c/table.h declares them.

%assign FP_BYTES LIMBS * LIMB

; Over Fp2, a product of operands of weight w reduces sums of weight 4w^2.  Where even w = 1 has no
; room for that, field/fp2.inc trims its inner sums.
%assign COMPLEX_LIMIT 1
%rep MAX_WEIGHT / 2 - 1
    %if 4 * (COMPLEX_LIMIT + 1) * (COMPLEX_LIMIT + 1) <= MAX_PRODUCT
        %assign COMPLEX_LIMIT COMPLEX_LIMIT + 1
    %endif
%endrep

; BEGIN_TABLE name, degree, width ... END_TABLE
%macro BEGIN_TABLE 3
    %xdefine FIELD %1
    %assign DEGREE %2
    %assign WIDTH %3
    %assign NARROW WIDTH < LANES
    %assign VECTORS 1 + (DEGREE == 2 && !NARROW)

    %assign %1_ELEMENT VECTORS * FP_BYTES
    %assign %1_WAYS NARROW * MIN(4, LANES / WIDTH / DEGREE)
    %if DEGREE == 1
        %assign %1_OPERAND_LIMIT MAX_WEIGHT
        %assign %1_PRODUCT_LIMIT MAX_PRODUCT
    %else
        %assign %1_OPERAND_LIMIT COMPLEX_LIMIT
        %assign %1_PRODUCT_LIMIT COMPLEX_LIMIT * COMPLEX_LIMIT
    %endif
    OVER %1
%endmacro

%macro ROW_ENTRY 1
    %xdefine %%body BODY(FIELD, %1)
    %ifdef stack_of_%[%%body]
        C_ENTRY %1
        %assign table_stack MAX(table_stack, stack_of_%[FUNCTION])
    %endif
%endmacro

%macro ROW_POINTER 1
    %xdefine %%entry SYMBOL(TABLE, %1)
    %ifdef stack_of_%[%%entry]
        dq %%entry
    %else
        dq 0
    %endif
%endmacro

; ENTRIES name.  The C entries of FIELD's bodies, and their table.
%macro ENTRIES 1
    %xdefine TABLE %1
    %assign table_stack 0
    %define ROW(name, result, parameters) ROW_ENTRY name
    %include "kernels.def"

    OVER FIELD
    %xdefine %%table OBJECT %+ _ %+ TABLE
    section .data.rel.ro
    global %%table:data hidden %[%%table].size
    %%table:
        dd WIDTH, LANES, NARROW, LANE_BYTES, DEGREE, ELEMENT, WORDS, LIMBS, RADIX, DOUBLES, UNIT
        dd MAX_WEIGHT, MIN(OPERAND_LIMIT, MAX_PRODUCT / 2)  ; which either factor may have
        dd PRODUCT_LIMIT, table_stack, MODULUS_LIMBS - ZERO_LIMBS
    %define ROW(name, result, parameters) ROW_POINTER name
    %include "kernels.def"
    %[%%table].size equ $ - %%table
    section .text
%endmacro

%macro END_TABLE 0
    ENTRIES FIELD
    %if HALVES
        %assign WIDTH LANES / 2
        ENTRIES %[FIELD]x4
    %endif
%endmacro
