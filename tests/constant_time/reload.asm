; For `make timing`: copies of 64 bytes, with no code of the library.  Each takes (to, from).
;
; Every turn stores the two pointers, copies, and loads the pointers again.  They never change, and no
; data ever becomes an address.  Yet on Zen 3, the first routine's time can follow the data.

bits 64
section .note.GNU-stack noalloc noexec nowrite progbits
section .text

%macro COPY 4                           ; name, where each pointer is loaded, what follows that
global %1
%1:
    mov     ecx, 64
.turn:
    mov     [rsp - 8], rdi
    mov     [rsp - 16], rsi
    %assign offset 0
    %rep 4
        movdqa  xmm0, [rsi + offset]
        movdqa  [rdi + offset], xmm0
        %assign offset offset + 16
    %endrep
    mov     %2, [rsp - 8]
    mov     %3, [rsp - 16]
    %4
    dec     ecx
    jnz     .turn
    ret
%endmacro

COPY copy_through_reloaded, rdi, rsi, nop
COPY copy_beside_reloaded,  r8,  r9,  nop
COPY copy_behind_fence,     rdi, rsi, lfence
