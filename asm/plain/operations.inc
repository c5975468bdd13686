; Signed 64-bit integers, one in each lane: the same operations on a scalar and a vector back end.
; Each takes a destination and a source.  They leave rcx, rsi and rdi alone.

%define integer(=k) integer_ %+ k

%macro NAME_INTEGERS 11
    %assign %%k 0
    %rep %0
        %xdefine integer_%[%%k] %1
        %assign %%k %%k + 1
        %rotate 1
    %endrep
%endmacro

%if VECTOR
    NAME_INTEGERS zmm0, zmm1, zmm2, zmm3, zmm4, zmm5, zmm6, zmm7, zmm8, zmm9, zmm10

    %macro IN_PLACE 3
        %1      %2, %2, %3
    %endmacro

    %macro SHIFT_BY_CL 2
        vmovd   xmm15, ecx
        %1      %2, %2, xmm15
    %endmacro

    %macro INT_SET 2
        mov     rax, %2
        vpbroadcastq %1, rax
    %endmacro

    %define EVERY_LANE(address) [address]{1to8}
    %define INT_MOV vmovdqu64
    %define INT_ADD IN_PLACE vpaddq,
    %define INT_SUB IN_PLACE vpsubq,
    %define INT_MUL IN_PLACE vpmuldq,   ; exact for 32-bit factors; else only in its low 32 bits
    %define INT_AND IN_PLACE vpandq,
    %define INT_XOR IN_PLACE vpxorq,
    %define INT_SHL IN_PLACE vpsllq,
    %define INT_SHR IN_PLACE vpsrlq,
    %define INT_SAR IN_PLACE vpsraq,
    %define INT_SHL_BY_CL(x) SHIFT_BY_CL vpsllq, x
    %define INT_SHR_BY_CL(x) SHIFT_BY_CL vpsrlq, x
%else
    NAME_INTEGERS rbx, r12, r13, r14, r15, rax, rdx, r8, r9, r10, r11

    %define EVERY_LANE(address) [address]
    %define INT_SET mov
    %define INT_MOV mov
    %define INT_ADD add
    %define INT_SUB sub
    %define INT_MUL imul
    %define INT_AND and
    %define INT_XOR xor
    %define INT_SHL shl
    %define INT_SHR shr
    %define INT_SAR sar
    %define INT_SHL_BY_CL(x) shl x, cl
    %define INT_SHR_BY_CL(x) shr x, cl
%endif
