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

; The words at rdi become those at the source times the factor in rdx, with or without their old value
; added.  rsi counts them, and is above 0.  Returns the word that does not fit.
%macro WORD_PRODUCTS 2                  ; source, whether to add
    mov     r11, rdx
    xor     r8d, r8d
    EACH_WORD .word, rsi
        mov     rax, [%1 + 8 * r9]
        mul     r11
        add     rax, r8
        adc     rdx, 0
        %if %2
        add     rax, [rdi + 8 * r9]
        adc     rdx, 0
        %endif
        mov     [rdi + 8 * r9], rax
        mov     r8, rdx
    NEXT_WORD .word
    mov     rax, r8
%endmacro

; x *= factor.  (x, words, factor)
ROUTINE scale
    WORD_PRODUCTS rdi, 0
ENDROUTINE
C_ENTRY scale

; x += a * factor.  (x, words, factor, a)
ROUTINE add_multiple
    WORD_PRODUCTS rcx, 1
ENDROUTINE
C_ENTRY add_multiple

; r = a - b.  Returns all ones if a < b, else 0.  (r, a, b, words); words > 0.
ROUTINE sub
    clc
    EACH_WORD .word, rcx
        mov     rax, [rsi + 8 * r9]
        sbb     rax, [rdx + 8 * r9]
        mov     [rdi + 8 * r9], rax
    NEXT_WORD .word
    sbb     rax, rax
ENDROUTINE
C_ENTRY sub

; Of the entries, numbered from `first`, the last that equals the key, or else 0.  (key, entries, count,
; first): the key and each entry are two words, and count > 0.
ROUTINE find
    xor     eax, eax
.entry:
    mov     r8, [rdi]
    mov     r9, [rdi + 8]
    xor     r8, [rsi]
    xor     r9, [rsi + 8]
    or      r8, r9
    cmovz   rax, rcx
    add     rcx, 1
    add     rsi, 16
    sub     rdx, 1
    jnz     .entry
ENDROUTINE
C_ENTRY find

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
