; Fields made at run time, whose constants lie in a context that c/runtime/context.c writes.
;
; The field module is assembled for each size class.  The formulas are assembled once, with ANY_SIZE.
; There LIMBS is only nominal: a distance counts rows of 8 * LIMBS bytes, and the context has the true
; size of a row.  They call the bodies of the field module through the context too.
;
; C passes the context in r10.  A vector body finds it in r14.  A scalar core needs every general
; register, so there it waits in xmm15.

%assign ROW_BYTES 8 * LIMBS

; context.def lists some words, and then from a fixed offset the rows.
%assign FIRST_ROW_OFFSET 192
%assign next_word 0
%assign next_row 0

%macro IN_CONTEXT 2                     ; name, offset
    %assign offset_of_%1 %2
    %define %1 context + offset_of_%1
%endmacro

%macro TAKE_WORDS 2                     ; name, count
    IN_CONTEXT %1, 8 * next_word
    %assign next_word next_word + %2
%endmacro

%macro TAKE_ROWS 2
    IN_CONTEXT %1, FIRST_ROW_OFFSET + ROW_BYTES * next_row
    %assign next_row next_row + %2
%endmacro

%define CONTEXT_WORDS(name, count) TAKE_WORDS name, count
%define CONTEXT_ROWS(name, count)  TAKE_ROWS name, count
%include "base/context.def"

; FETCH_CONTEXT scratch.  Makes the names of context.def addresses, until FORGET_CONTEXT.
%macro FETCH_CONTEXT 1
    %if VECTOR
        %define context r14
    %else
        movq    %1, xmm15
        %define context %1
    %endif
%endmacro

%macro FORGET_CONTEXT 0
    %if !VECTOR || ANY_SIZE
        %undef context
    %endif
%endmacro

%if VECTOR && !ANY_SIZE
    FETCH_CONTEXT r14
%endif

; ---- The bodies that formulas call.  Their addresses lie below the field module's table.

%define FIELD_BODIES \
    mul, sqr, muladd, product, lazy_add, lazy_sub, lazy_addsub, weak_reduce, reduced_add, reduced_sub, \
    copy, constant, select, cswap, add, sub, neg, is_zero, equal, shuffle, reduce, carry_wide, \
    carried_product, sum_product, sum_add, sum_sub, packed_mul1, packed_mul2, packed_mul4, packed_sqr1, \
    packed_sqr2, hadamard, hadamard_across, addsub_across, half, conj, inv, is_square, is_odd, sqrt, \
    any_root, norm

%macro NUMBER_EACH 2-*                  ; prefix, names
    %xdefine %%prefix %1
    %assign %%k 0
    %rep %0 - 1
        %rotate 1
        %assign %[%%prefix]%1 %%k
        %assign %%k %%k + 1
    %endrep
%endmacro
NUMBER_EACH module_index_of_, fp, fpx1, fpx2, fpx4, fp2, fp2x1, fp2x2, fp2x4
NUMBER_EACH body_index_of_, FIELD_BODIES

%macro BODY_ADDRESSES 1-*
    %rep %0
        %rotate -1
        %xdefine %%body BODY(FIELD, %1)
        %ifdef is_defined_%[%%body]
            dq %%body
        %else
            dq 0
        %endif
    %endrep
%endmacro

%macro INVOKE_IN_CLASS 2                ; field, name
    FETCH_CONTEXT rax
    mov     rax, [field_modules + 8 * module_index_of_%1]
    FORGET_CONTEXT
    call    [rax - 8 * (body_index_of_%2 + 1)]
%endmacro
