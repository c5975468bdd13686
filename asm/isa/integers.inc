; Signed 64-bit integers, one in each lane: the same operations on a scalar and a vector back end.
; Each takes a destination and a source.  They leave rcx, rsi and rdi alone.
; BY_CONSTANT ADD, r, address is INT_ADD with the one word at that address for every lane.
;
; On avx2 a vector holds four such integers, so whatever uses them runs once for each half of the lanes.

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
    NAME_INTEGERS vector(0), vector(1), vector(2), vector(3), vector(4), vector(5), vector(6), \
                  vector(7), vector(8), vector(9), vector(10)

    %macro IN_PLACE 3
        %1      %2, %2, %3
    %endmacro

    %macro SHIFT_BY_CL 2
        vmovd   xmm15, ecx
        %1      %2, %2, xmm15
    %endmacro

    %macro INT_SET 2
        mov     rax, %2
        BROADCAST_QUADWORD %1, rax
    %endmacro

    %macro BY_CONSTANT 3
        %if HALVES
            vpbroadcastq spare_ymm, [%3]
            INT_%1  %2, spare_ymm
        %else
            INT_%1  %2, [%3]{1to8}
        %endif
    %endmacro

    %define INT_MOV MOVE_UNALIGNED
    %define INT_ADD IN_PLACE vpaddq,
    %define INT_SUB IN_PLACE vpsubq,
    %define INT_MUL IN_PLACE vpmuldq,   ; exact for 32-bit factors; else only in its low 32 bits
    %define INT_AND IN_PLACE BITS_AND,
    %define INT_XOR IN_PLACE BITS_XOR,
    %define INT_SHL IN_PLACE vpsllq,
    %define INT_SHR IN_PLACE vpsrlq,
    %define INT_SAR QUADWORD_SAR
    %define INT_SHL_BY_CL(x) SHIFT_BY_CL vpsllq, x
    %define INT_SHR_BY_CL(x) SHIFT_BY_CL vpsrlq, x
%else
    NAME_INTEGERS rbx, r12, r13, r14, r15, rax, rdx, r8, r9, r10, r11

    %macro BY_CONSTANT 3
        INT_%1  %2, [%3]
    %endmacro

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

; ON_INTEGERS routine, words.  Calls a routine that works on those integers, for every item.
%macro ON_INTEGERS 2
    CALL    %1, %2
    %if HALVES
        cmp     item_count, LANES / 2
        je      %%done
        PASS    %2
        add     rdi, WORD_ROW / 2
        STEP    %1
    %%done:
    %endif
%endmacro
