; An object: one module of one field on one back end.  It has a table of kernels
; for each lane layout, as c/field/table.h declares them.
;
; The build defines PRIME, BACKEND, DEGREE and MODULE, and includes the prime's constants first.
; With RUNTIME, PRIME is a size class for the field module, and Any for the others.

%xdefine OBJECT velu8_%[PRIME]_%[BACKEND]

%ifidn MODULE, field
    %assign ANY_SIZE 0
%else
    %assign ANY_SIZE RUNTIME
%endif

%include "base/backend.inc"
%include "base/abi.inc"
%include "base/constants.inc"
%include "base/operands.inc"
%include "base/magnitudes.inc"
%include "base/calls.inc"
%include "base/steps.inc"

%defstr KERNEL_LIST MODULE/kernels.def
%defstr MODULE_FILE MODULE/module.inc

%assign FP_BYTES LIMBS * LIMB

; DESCRIBE_FIELD name, degree, width.  What OVER needs to know of a field in one layout.
%macro DESCRIBE_FIELD 3
    %assign %1_ELEMENT FP_BYTES * (1 + (%2 == 2 && %3 == LANES))
    %assign %1_WAYS (%3 < LANES) * MIN(4, (LANES >> HALVES) / %3 / %2)
    %if %2 == 1
        %assign %1_OPERAND_LIMIT MAX_MAGNITUDE
        %assign %1_PRODUCT_LIMIT MAX_PRODUCT
    %else
        %assign %1_OPERAND_LIMIT COMPLEX_LIMIT
        %assign %1_PRODUCT_LIMIT COMPLEX_LIMIT * COMPLEX_LIMIT
    %endif
%endmacro
DESCRIBE_FIELD fp, 1, LANES

; A kernel with needs_all_lanes_name is left out of the table for half of them.
%macro ROW_ENTRY 1
    %xdefine %%body BODY(FIELD, %1)
    %assign %%fits 1
    %ifdef needs_all_lanes_%1
        %assign %%fits WIDTH == LANES
    %endif
    %ifdef is_defined_%[%%body]
        %if %%fits
            C_ENTRY %1
        %endif
    %endif
%endmacro

%macro ROW_DATA 1
    %xdefine %%body BODY(FIELD, %1)
    %xdefine %%entry SYMBOL(TABLE, %1)
    %ifdef is_defined_%[%%entry]
        dq %%entry, counts_of_%[%%body], loop_counts_of_%[%%body]
    %else
        dq 0, 0, 0
    %endif
%endmacro

; EMIT_TABLE name.  The C entries of FIELD's bodies that KERNEL_LIST names, and their table.
%macro EMIT_TABLE 1
    %xdefine TABLE %1
    %define ROW(result, name, operands+) ROW_ENTRY name
    %include KERNEL_LIST

    %xdefine %%table SYMBOL(TABLE, %[MODULE]_module)
    section .data.rel.ro
    %if RUNTIME && !ANY_SIZE
        BODY_ADDRESSES FIELD_BODIES
    %endif
    global %%table:data hidden %[%%table].size
    %%table:
        dd object_stack, object_root_stack
    %define ROW(result, name, operands+) ROW_DATA name
    %include KERNEL_LIST
    %[%%table].size equ $ - %%table
    section .text
%endmacro

%macro ONE_LAYOUT 2                     ; name of the field, width
    %xdefine FIELD %1
    %assign WIDTH %2
    %assign NARROW WIDTH < LANES
    %assign VECTORS 1 + (DEGREE == 2 && !NARROW)
    DESCRIBE_FIELD %1, DEGREE, WIDTH
    OVER    %1
    MODULE_KERNELS
    EMIT_TABLE %1
%endmacro

%include MODULE_FILE                    ; it defines MODULE_KERNELS

%if DEGREE == 1
    %define WIDEST fp
%else
    %define WIDEST fp2
%endif
ONE_LAYOUT %[WIDEST], LANES
%if HALVES
    %assign WIDTH LANES / 2
    EMIT_TABLE %[WIDEST]x4
    %if DEGREE == 2
        ONE_LAYOUT fp2x1, 1
        ONE_LAYOUT fp2x2, 2
    %endif
%elif VECTOR && !BLOCK
    ONE_LAYOUT %[WIDEST]x1, 1
    ONE_LAYOUT %[WIDEST]x2, 2
    ONE_LAYOUT %[WIDEST]x4, 4
%endif
