; Formula steps on lists of coordinates, for two layouts.
;
; Usually a coordinate is an element, and each lane is an item.  With ACROSS, a whole list is one
; element of the wide table, for one item: lane l has coordinate l mod its length.  There a theta point
; stands twice, or two stand side by side, and a kernel's name ends in _across.

%define LIST_BYTES(length) (ELEMENT * (1 + ((length) - 1) * !ACROSS))

%macro THETA_KERNEL 2+
    %if ACROSS
        %define needs_all_lanes_%1_across
        KERNEL  %1_across, %2
    %else
        KERNEL  %1, %2
    %endif
%endmacro

%macro LISTS 2+                         ; {indices}, operands
    %if !ACROSS
        TYPED   {%1}, %2
    %endif
%endmacro
%define THETAS LISTS {0, 1, 2, 3},

%macro LOCAL_THETAS 1+
    RESERVE LIST_BYTES(4), %1
    THETAS  %1
%endmacro

%macro SURFACES 1
    MEMBERS %1, LIST_BYTES(4), inverse, null, doubling
    THETAS  %1.inverse, %1.null, %1.doubling
%endmacro

; HADAMARD r, a.  r may be a.
%macro HADAMARD 2
    %if ACROSS
        REDUCED %2
        PASS    %1, %2
        STEP    hadamard_across
        WRITTEN %1, HADAMARD_MAGNITUDE
    %else
        REDUCED %2.0, %2.1, %2.2, %2.3
        PASS    %1, %2
        STEP    hadamard
        %assign %%k 0
        %rep 4
            WRITTEN %1.%[%%k], HADAMARD_MAGNITUDE
            %assign %%k %%k + 1
        %endrep
    %endif
%endmacro

; THETA_MUL r, a, b.  Coordinate by coordinate, and r may be either.
%macro THETA_MUL 3
    %if ACROSS
        MUL     %1, %2, %3
    %else
        MUL2    %1.0, %2.0, %3.0,       %1.1, %2.1, %3.1
        MUL2    %1.2, %2.2, %3.2,       %1.3, %2.3, %3.3
    %endif
%endmacro

%macro THETA_SQR 2
    THETA_MUL %1, %2, %2
%endmacro

; PICK r, a, indices.  r = those coordinates of another list.
%macro PICK 3-*
    %xdefine %%r %1
    %xdefine %%a %2
    %assign %%length %0 - 2
    %assign %%lanes 0
    %assign %%k 0
    %rotate 1
    %rep %%length
        %rotate 1
        %if !ACROSS
            COPY    %[%%r].%[%%k], %[%%a].%1
        %endif
        %assign %%lanes %%lanes | %1 << 8 * %%k
        %assign %%k %%k + 1
    %endrep
    %if ACROSS
        %rep 8 - %%length
            %assign %%lanes %%lanes | (%%lanes >> 8 * (%%k - %%length) & 7) << 8 * %%k
            %assign %%k %%k + 1
        %endrep
        SHUFFLE %[%%r], %[%%a], %%lanes
    %endif
%endmacro

%macro PRODUCTS_IN_TURN 5-*             ; r, a, b, the indices in a, then those in b
    %xdefine %%r %1
    %xdefine %%a %2
    %xdefine %%b %3
    %assign %%length (%0 - 3) / 2
    %assign %%k 0
    %rotate 2
    %rep %%length
        %rotate 1
        %xdefine %%first %[%%a].%1
        %rotate %%length
        MUL     %[%%r].%[%%k], %[%%first], %[%%b].%1
        %rotate -%%length
        %assign %%k %%k + 1
    %endrep
%endmacro

; PICKED_PRODUCTS r, a, {indices}, b, {indices}.  r is neither.  With ACROSS it takes the local `spare`.
%macro PICKED_PRODUCTS 5
    %if ACROSS
        PICK    spare, %2, %3
        PICK    %1, %4, %5
        MUL     %1, %1, spare
    %else
        PRODUCTS_IN_TURN %1, %2, %4, %3, %5
    %endif
%endmacro

%macro SPARE_FOR_PICKS 0
    %if ACROSS
        LOCALS  spare
    %endif
%endmacro

; THETA_INVERT r, a.  r = (yzt, xzt, xyt, xyz), which is 1/a up to scale.  r is not a.  6M.
%macro THETA_INVERT 2
    RESERVE LIST_BYTES(2), halves
    LISTS   {0, 1}, halves
    SPARE_FOR_PICKS
    PICKED_PRODUCTS halves, %2, {0, 2}, %2, {1, 3}
    PICKED_PRODUCTS %1, %2, {1, 0, 3, 2}, halves, {1, 1, 0, 0}
%endmacro

; These two add to the variable `failed`.  With ACROSS, any bit of it stands for the item.
%macro FAIL_IF_ZERO 3                   ; list, two indices
    %if ACROSS
        CALL    is_zero, %1
        and     eax, 1 << %2 | 1 << %3
    %else
        CALL    is_zero, %1.%2
        or      VARIABLE(failed), rax
        CALL    is_zero, %1.%3
    %endif
    or      VARIABLE(failed), rax
%endmacro

%macro FAIL_UNLESS_EQUAL 1              ; a list whose first two coordinates repeat
    %if ACROSS
        PICK    spare, %1, 1, 0
        CALL    equal, %1, spare
    %else
        CALL    equal, %1.0, %1.1
    %endif
    xor     eax, (1 << WIDTH) - 1
    or      VARIABLE(failed), rax
%endmacro
