; Calls and loops in a formula.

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
