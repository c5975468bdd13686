; observe(function, seen, depth, has_xsave).  Calls function() on zeroed registers and a painted
; stack, and copies what it leaves to `seen`, which is aligned to 64:
;
;   REGISTER_BYTES  the scratch registers, then from byte 128 the area of xsave or fxsave
;   depth           the stack below the return address, from the bottom

bits 64
default rel

%assign REGISTER_BYTES 4096
%assign PAINT 0x00005c5c5c5c5c5c        ; as in leftovers.c
%assign VECTOR_STATE 0xe6               ; SSE, AVX, masks and ZMM

%macro EACH 2-*                         ; instruction or macro, registers
    %xdefine %%step %1
    %rep %0 - 1
        %rotate 1
        %%step %1
    %endrep
%endmacro

%macro clear 1
    xor     %1, %1
%endmacro

%macro record 1
    mov     [r13 + at], %1
    %assign at at + 8
%endmacro

section .note.GNU-stack noalloc noexec nowrite progbits

section .rodata align=64
initial_state:                          ; its header of zeros makes xrstor clear the registers
    times 24 db 0
    dd 0x1f80
    times REGISTER_BYTES - 28 db 0

section .text
global observe:function
observe:
    endbr64
    EACH    push, rbx, rbp, r12, r13, r14, r15, rax     ; the last aligns the stack
    mov     r12, rdi
    mov     r13, rsi
    mov     r14, rdx
    mov     r15, rcx

    mov     rdi, rsp
    sub     rdi, r14
    mov     rcx, r14
    shr     rcx, 3
    mov     rax, PAINT
    rep stosq
    test    r15, r15
    jz      .only_sse
    mov     eax, VECTOR_STATE
    xor     edx, edx
    xrstor64 [initial_state]
    jmp     .call
.only_sse:
    fxrstor64 [initial_state]
.call:
    EACH    clear, rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11
    call    r12

    %assign at 0
    EACH    record, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    fxsave64 [r13 + 128]
    test    r15, r15
    jz      .stack
    mov     eax, VECTOR_STATE
    xor     edx, edx
    xsave64 [r13 + 128]
.stack:
    lea     rdi, [r13 + REGISTER_BYTES]
    mov     rsi, rsp
    sub     rsi, r14
    mov     rcx, r14
    rep movsb

    EACH    pop, rax, r15, r14, r13, r12, rbp, rbx
    ret
