; Unsigned numbers, from digits of one size to digits of another.

; FORMAT name, digits, bits of each, bytes between them, the macros that read one and write one.
%macro FORMAT 4-6 INT_MOV, INT_MOV
    %xdefine digits_of_%1 %2
    %xdefine bits_of_%1 %3
    %xdefine step_of_%1 %4
    %xdefine READ_%1 %5
    %xdefine WRITE_%1 %6
%endmacro

FORMAT words, WORDS, 64, WORD_ROW
FORMAT limbs, LIMBS, RADIX, LIMB
FORMAT digits, DIGITS, DIGIT_BITS, LIMB ; of field/divsteps.inc

; REGROUP format, source's format.  Writes the number at rsi to rdi, and leaves rdi past its end.
; Every branch is on the sizes alone.
%macro REGROUP 2
    %define %%digit integer(0)
    %define %%piece integer(1)
    %define %%offset r8                 ; of the source's digit, in bits above the one being made
    xor     r8d, r8d
    mov     r9d, digits_of_%1
    mov     r10d, digits_of_%2
%%next:
    INT_SET %%digit, 0
%%more:
    test    r10d, r10d
    jz      %%full
    READ_%2 %%piece, [rsi]
    mov     rcx, %%offset
    test    rcx, rcx
    js      %%began_below
    INT_SHL_BY_CL(%%piece)
    jmp     %%placed
%%began_below:
    neg     ecx
    INT_SHR_BY_CL(%%piece)
%%placed:
    INT_XOR %%digit, %%piece
    cmp     %%offset, bits_of_%1 - bits_of_%2
    jg      %%full                      ; the rest of it goes to the next digit
    add     rsi, step_of_%2
    dec     r10d
    add     %%offset, bits_of_%2
    cmp     %%offset, bits_of_%1
    jl      %%more
%%full:
    %if bits_of_%1 < 64
        INT_SHL %%digit, 64 - bits_of_%1
        INT_SHR %%digit, 64 - bits_of_%1
    %endif
    WRITE_%1 [rdi], %%digit
    add     rdi, step_of_%1
    sub     %%offset, bits_of_%1
    dec     r9d
    jnz     %%next
%endmacro
