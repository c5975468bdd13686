; The permutation Keccak-f[1600] of FIPS 202, on one state, on four and on eight.
; A state is uint64_t[25][lanes]; word x + 5y is the standard's lane (x, y).

%define FIELD keccak
%include "base/abi.inc"

%assign ROUNDS 24

; The round constants, from the standard's shift register.
section .rodata
align 8, db 0
round_constants:
%assign register 1
%rep ROUNDS
    %assign constant 0
    %assign j 0
    %rep 7
        %assign constant constant | (register & 1) << ((1 << j) - 1)
        %assign register ((register << 1) ^ (register >> 7) * 0x71) & 0xff
        %assign j j + 1
    %endrep
    dq constant
%endrep
round_constants_end:

; The rotation of each word, along the walk of the standard's rho.
%assign rotation_0 0
%assign x 1
%assign y 0
%assign t 0
%rep 24
    %assign index x + 5 * y
    %assign rotation_%[index] (t + 1) * (t + 2) / 2 % 64
    %assign next (2 * x + 3 * y) % 5
    %assign x y
    %assign y next
    %assign t t + 1
%endrep

%define plane_word(=x) plane_ %+ x
%define theta_word(=x) theta_ %+ x
%define plane(x) plane_word((x) % 5)
%define theta(x) theta_word((x) % 5)

; PERMUTATION name.  Rounds go back and forth between the state and a copy on the stack.
%macro PERMUTATION 1
ROUTINE %1
    FRAME   25 * WORD_BYTES
    mov     rsi, rsp
    lea     rdx, [round_constants]
.round:
    %assign k 0
    %rep 25                             ; the columns' parities
        %if k < 5
            LOAD    plane(k), [rdi + WORD_BYTES * k]
        %else
            XOR     plane(k), [rdi + WORD_BYTES * k]
        %endif
        %assign k k + 1
    %endrep
    %assign x 0
    %rep 5
        LOAD    theta(x), plane(x + 1)
        ROTATE  theta(x), 1
        XOR     theta(x), plane(x + 4)
        %assign x x + 1
    %endrep

    %assign y 0
    %rep 5
        %assign x 0
        %rep 5                          ; theta, rho and pi
            %assign index (x + 3 * y) % 5 + 5 * x
            LOAD    plane(x), [rdi + WORD_BYTES * index]
            XOR     plane(x), theta(index)
            ROTATE  plane(x), rotation_%[index]
            %assign x x + 1
        %endrep
        %assign x 0
        %rep 5                          ; chi and iota
            CHI     result, plane(x), plane(x + 1), plane(x + 2)
            %if x + y == 0
                ADD_ROUND_CONSTANT
            %endif
            LOAD    [rsi + WORD_BYTES * (x + 5 * y)], result
            %assign x x + 1
        %endrep
        %assign y y + 1
    %endrep

    xchg    rdi, rsi
    add     rdx, 8
    lea     rax, [round_constants_end]
    cmp     rdx, rax
    jne     .round
ENDROUTINE
C_ENTRY %1
%endmacro

%macro REGISTERS 11
    %assign %%x 0
    %rep 5
        %xdefine plane_%[%%x] %1
        %xdefine theta_%[%%x] %6
        %assign %%x %%x + 1
        %rotate 1
    %endrep
    %xdefine result %6
%endmacro

%macro XOR 2
    %if WORD_BYTES == 64
        vpxorq  %1, %1, %2
    %elif VECTOR
        vpxor   %1, %1, %2
    %else
        xor     %1, %2
    %endif
%endmacro

%macro ROTATE 2
    %if WORD_BYTES == 64
        vprolq  %1, %1, %2
    %elif VECTOR
        vpsrlq  spare, %1, 64 - (%2)
        vpsllq  %1, %1, %2
        vpor    %1, %1, spare
    %else
        rol     %1, %2
    %endif
%endmacro

%macro CHI 4                            ; r = a ^ (~b & c)
    %if WORD_BYTES == 64
        vmovdqa64 %1, %2
        vpternlogq %1, %3, %4, 0xd2
    %elif VECTOR
        vpandn  %1, %3, %4
        XOR     %1, %2
    %else
        mov     %1, %3
        not     %1
        and     %1, %4
        XOR     %1, %2
    %endif
%endmacro

%macro ADD_ROUND_CONSTANT 0
    %if WORD_BYTES == 64
        XOR     result, [rdx]{1to8}
    %elif VECTOR
        vpbroadcastq spare, [rdx]
        XOR     result, spare
    %else
        XOR     result, [rdx]
    %endif
%endmacro

%assign WORD_BYTES 8
%define LOAD mov
REGISTERS r8, r9, r10, r11, rcx, rbx, r12, r13, r14, r15, rax
PERMUTATION x1

%assign VECTOR 1
%assign WORD_BYTES 32
%define LOAD vmovdqa
%define spare ymm11
REGISTERS ymm0, ymm1, ymm2, ymm3, ymm4, ymm5, ymm6, ymm7, ymm8, ymm9, ymm10
PERMUTATION x4

%assign WORD_BYTES 64
%define LOAD vmovdqa64
REGISTERS zmm0, zmm1, zmm2, zmm3, zmm4, zmm5, zmm6, zmm7, zmm8, zmm9, zmm10
PERMUTATION x8
