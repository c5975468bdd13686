; REGROUP count, bits, source's count, source's bits.  Writes the unsigned number at rsi to rdi, in
; digits of another size, and leaves rdi past its end.  Every branch is on the sizes alone.
%macro REGROUP 4
    %define %%digit integer(0)
    %define %%piece integer(1)
    %define %%offset r8                 ; of the source's digit, in bits above the one being made
    xor     r8d, r8d
    mov     r9d, %1
    mov     r10d, %3
%%next:
    INT_SET %%digit, 0
%%more:
    test    r10d, r10d
    jz      %%full
    INT_MOV %%piece, [rsi]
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
    cmp     %%offset, %2 - %4
    jg      %%full                      ; the rest of it goes to the next digit
    add     rsi, LIMB
    dec     r10d
    add     %%offset, %4
    cmp     %%offset, %2
    jl      %%more
%%full:
    %if %2 < 64
        INT_SHL %%digit, 64 - %2
        INT_SHR %%digit, 64 - %2
    %endif
    INT_MOV [rdi], %%digit
    add     rdi, LIMB
    sub     %%offset, %2
    dec     r9d
    jnz     %%next
%endmacro
