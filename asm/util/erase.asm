; Erasing the stack and the registers, for c/base/erase.c.  No routine reads memory.

%include "base/abi.inc"

%assign STEP 256                        ; bytes

; From the top down, so that no guard page is skipped.
BEGIN_FUNCTION velu8_erase_stack.body
    FRAME   8
    mov     qword [rsp], 0
    xorps   xmm0, xmm0
.step:
    sub     rsp, STEP
    %assign at STEP
    %rep STEP / 16
        %assign at at - 16
        movaps  [rsp + at], xmm0
    %endrep
    sub     rdi, STEP
    ja      .step
END_FUNCTION

; Zeroes the stack below the return address.  (bytes), which is above 0 and is rounded up to a STEP.
BEGIN_FUNCTION velu8_erase_stack
    endbr64
    call    velu8_erase_stack.body
    mov     qword [rsp - 16], 0         ; the caller's rbp, which may hold a result
END_FUNCTION

%macro EACH_REGISTER 4                  ; instruction, prefix, first, count
    %assign %%k %3
    %rep %4
        %ifidn %1, xorps
            %1  %2%[%%k], %2%[%%k]
        %else
            %1  %2%[%%k], %2%[%%k], %2%[%%k]
        %endif
        %assign %%k %%k + 1
    %endrep
%endmacro

%macro ERASE_INTEGERS 1-*
    %rep %0
        xor     %1, %1
        %rotate 1
    %endrep
%endmacro
%define CALLER_SAVED eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d

; Each zeroes every register that a call may change, on a CPU whose widest is that of its name.
BEGIN_FUNCTION velu8_erase_xmm
    endbr64
    EACH_REGISTER xorps, xmm, 0, 16
    ERASE_INTEGERS CALLER_SAVED
END_FUNCTION

BEGIN_FUNCTION velu8_erase_ymm
    endbr64
    vzeroall
    ERASE_INTEGERS CALLER_SAVED
END_FUNCTION

BEGIN_FUNCTION velu8_erase_zmm
    endbr64
    EACH_REGISTER vpxord, xmm, 16, 16
    EACH_REGISTER kxorw, k, 0, 8
    vzeroall
    ERASE_INTEGERS CALLER_SAVED
END_FUNCTION
