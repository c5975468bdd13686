; Arithmetic on plain integers: little-endian arrays of 64-bit words, whose lengths are public.

%define FIELD integer
%include "base/abi.inc"

; Runs from here to NEXT_WORD with r9 = 0 ... words - 1, and keeps the carry flag.
%macro EACH_WORD 2                      ; label, words
    mov     r9d, 0
    mov     r10, %2
%1:
%endmacro

%macro NEXT_WORD 1
    lea     r9, [r9 + 1]
    dec     r10
    jnz     %1
%endmacro

; x *= factor.  Returns the word that does not fit.  (x, words, factor); words > 0.
ROUTINE scale
    mov     rcx, rdx
    xor     r8d, r8d
    EACH_WORD .word, rsi
        mov     rax, [rdi + 8 * r9]
        mul     rcx
        add     rax, r8
        adc     rdx, 0
        mov     [rdi + 8 * r9], rax
        mov     r8, rdx
    NEXT_WORD .word
    mov     rax, r8
ENDROUTINE
C_ENTRY scale

; r = x mod m, a bit at a time.  (r, x, bits, m, words): r starts as zero, x is `bits` bits in bytes
; and is secret, and the top bit of m's words is clear.
ROUTINE remainder
.bit:
    sub     rdx, 1
    jc      .done
    mov     rax, rdx
    shr     rax, 3
    movzx   eax, byte [rsi + rax]
    mov     r11d, edx
    and     r11d, 7
    bt      eax, r11d
    EACH_WORD .double, r8
        mov     rax, [rdi + 8 * r9]
        adc     rax, rax
        mov     [rdi + 8 * r9], rax
    NEXT_WORD .double
    EACH_WORD .compare, r8              ; the doubling left no carry
        mov     rax, [rdi + 8 * r9]
        sbb     rax, [rcx + 8 * r9]
    NEXT_WORD .compare
    sbb     r11, r11
    not     r11                         ; all ones if r >= m
    xor     ebx, ebx                    ; minus the borrow, since masking clears the flag
    EACH_WORD .subtract, r8
        mov     rax, [rcx + 8 * r9]
        and     rax, r11
        neg     rbx
        sbb     [rdi + 8 * r9], rax
        sbb     rbx, rbx
    NEXT_WORD .subtract
    jmp     .bit
.done:
ENDROUTINE
C_ENTRY remainder
