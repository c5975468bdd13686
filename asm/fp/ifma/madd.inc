; MADD_LO and MADD_HI accumulator, x, y: the two IFMA instructions.  y is a register or memory.
;
; With EMULATE_IFMA they become exact sequences of AVX-512F/DQ, for tests on CPUs without IFMA.

%ifndef EMULATE_IFMA

%define MADD_LO vpmadd52luq
%define MADD_HI vpmadd52huq

%else

section .rodata
align 8, db 0
low_52_bits:     dq (1 << 52) - 1
two_to_minus_52: dq (1023 - 52) << 52
section .text

; Borrows two registers that are no operand, parks them in the red zone, and puts the low 52 bits of
; x and y there.
%macro BORROW 3
    %assign %%found 0
    %assign %%k 0
    %rep 5
        %ifnidni vector(%%k), %1
            %ifnidni vector(%%k), %2
                %ifnidni vector(%%k), %3
                    %xdefine borrowed_%[%%found] vector(%%k)
                    %assign %%found %%found + 1
                %endif
            %endif
        %endif
        %assign %%k %%k + 1
    %endrep
    vmovdqu64 [rsp - 64], borrowed_0
    vmovdqu64 [rsp - 128], borrowed_1
    vpbroadcastq borrowed_0, [low_52_bits]
    vpandq  borrowed_1, borrowed_0, %3
    vpandq  borrowed_0, borrowed_0, %2
%endmacro

%macro ACCUMULATE 1                     ; the low 52 bits of borrowed_0
    vpandq  borrowed_0, borrowed_0, [low_52_bits]{1to8}
    vpaddq  %1, %1, borrowed_0
    vmovdqu64 borrowed_0, [rsp - 64]
    vmovdqu64 borrowed_1, [rsp - 128]
%endmacro

%macro MADD_LO 3
    BORROW  %1, %2, %3
    vpmullq borrowed_0, borrowed_0, borrowed_1
    ACCUMULATE %1
%endmacro

; The product of doubles, rounded towards zero, keeps 53 bits of xy: its whole high half.
%macro MADD_HI 3
    BORROW  %1, %2, %3
    vcvtqq2pd borrowed_0, borrowed_0
    vcvtqq2pd borrowed_1, borrowed_1
    vmulpd  borrowed_0, borrowed_0, borrowed_1, {rz-sae}
    vmulpd  borrowed_0, borrowed_0, [two_to_minus_52]{1to8}
    vcvttpd2qq borrowed_0, borrowed_0, {sae}
    ACCUMULATE %1
%endmacro

%endif
