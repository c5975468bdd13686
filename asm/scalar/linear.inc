; Sums, selections and conversions in 64-bit words, for field/limbwise.inc.

%define TRIMMED(weight) (((weight) + 1) / 2)

; CHAIN continues, opening instruction, continuing instruction, operands
%macro CHAIN 5
    %if %1
        %3      %4, %5
    %else
        %2      %4, %5
    %endif
%endmacro

; Word i of a value between two chains.  The first nine stay in registers; the others pass through
; rax and wait in the red zone.
%macro HOLD 10
    %assign %%i %1
    %if %%i < 9
        %rotate %%i + 1
        %xdefine held %1
    %else
        %xdefine held rax
    %endif
%endmacro
%define HOLDERS r8, r9, r10, r11, r12, r13, r14, r15, rbx

%macro FIRST_CHAIN 2                    ; a, b: holds a - b
    %assign %%i 0
    %rep LIMBS
        HOLD    %%i, HOLDERS
        mov     held, [%1 + 8 * %%i]
        CHAIN   %%i, sub, sbb, held, [%2 + 8 * %%i]
        %ifidn held, rax
        mov     [rsp - 8 * %%i], rax
        %endif
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro RESUME 1
    HOLD    %1, HOLDERS
    %ifidn held, rax
        mov     rax, [rsp - 8 * %1]
    %endif
%endmacro

%macro PREPARE_CARRIES 0
%endmacro

%macro CORE_ADD 3
    %assign %%i 0
    %rep LIMBS
        mov     rax, [%2 + 8 * %%i]
        CHAIN   %%i, add, adc, rax, [%3 + 8 * %%i]
        mov     [%1 + 8 * %%i], rax
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro CORE_SUB 3
    FIRST_CHAIN %2, %3
    %assign %%i 0
    %rep LIMBS
        RESUME  %%i
        CHAIN   %%i, add, adc, held, [rcx + 8 * %%i]
        mov     [%1 + 8 * %%i], held
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro CORE_TRIM 1
    FIRST_CHAIN %1, rsi
    %assign %%i 0
    %rep LIMBS
        RESUME  %%i
        cmovc   held, [%1 + 8 * %%i]
        mov     [%1 + 8 * %%i], held
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro CORE_COPY 2
    %assign %%i 0
    %rep LIMBS
        mov     rax, [%2 + 8 * %%i]
        mov     [%1 + 8 * %%i], rax
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro CORE_CONSTANT 1
    CORE_COPY %1, rsi
%endmacro

%macro PREPARE_MASK 1
    test    %1, 1
%endmacro

%macro CORE_SELECT 3
    %assign %%i 0
    %rep LIMBS
        mov     rax, [%3 + 8 * %%i]
        cmovnz  rax, [%2 + 8 * %%i]
        mov     [%1 + 8 * %%i], rax
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro CORE_CSWAP 2
    %assign %%i 0
    %rep LIMBS
        mov     rax, [%1 + 8 * %%i]
        mov     r8, [%2 + 8 * %%i]
        mov     r9, rax
        cmovnz  rax, r8
        cmovnz  r8, r9
        mov     [%1 + 8 * %%i], rax
        mov     [%2 + 8 * %%i], r8
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro BEGIN_BLANK_TEST 0
    xor     edx, edx
%endmacro

%macro CORE_GATHER_BITS 1
    %assign %%i 0
    %rep LIMBS
        or      rdx, [%1 + 8 * %%i]
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro END_BLANK_TEST 0
    xor     eax, eax
    test    rdx, rdx
    setz    al
%endmacro

%if LIMBS != WORDS
    %fatal the scalar conversions need a spare bit in the top word of p
%endif

%macro CONVERSION_ROUTINES 0
; r = the integer in `words` if it is below p, else 0.  Returns 1 if it is.
ROUTINE from_words
    lea     rcx, [p_words]
    FIRST_CHAIN rsi, rcx
    sbb     rcx, rcx
    %assign i 0
    %rep LIMBS
        mov     rax, [rsi + 8 * i]
        and     rax, rcx
        mov     [rdi + 8 * i], rax
        %assign i i + 1
    %endrep
    mov     eax, ecx
    and     eax, 1
ENDROUTINE

; words = a mod p, for a of weight 1.
ROUTINE to_words
    CORE_COPY rdi, rsi
    lea     rsi, [p_limbs]
    CORE_TRIM rdi
ENDROUTINE

ROUTINE low_bits
    mov     eax, [rdi]
    and     eax, 1
ENDROUTINE
%endmacro
