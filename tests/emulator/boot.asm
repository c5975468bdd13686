; The machine's firmware: from the reset vector to kernel_main in long mode, with all vector state
; on.  Taking the place of the BIOS saves its self-test.  The ROM copies itself to BASE, where
; rom.ld links it.

ROM_SEGMENT equ 0xF000
BASE        equ 0x10000
PML4        equ 0x1000
PDPT        equ 0x2000
FIRST_PD    equ 0x3000                  ; maps the first 2 MiB, until memory_start replaces it
FAULT_STACK equ 0x70000
CALL_STACK  equ 0x80000

CODE        equ 8
DATA        equ 16
TASK        equ 24

EFER        equ 0xC0000080
STAR        equ 0xC0000081
LSTAR       equ 0xC0000082
FMASK       equ 0xC0000084

extern kernel_main, kernel_fault, system_call
global enter_program

%macro SET_MSR 3                        ; number, high half, low half
    mov     ecx, %1
    mov     edx, %2
    mov     eax, %3
    wrmsr
%endmacro

section .reset progbits alloc exec align=1
bits 16
    jmp     ROM_SEGMENT:0

section .boot progbits alloc exec write align=16
    cli
    cld
    mov     ax, ROM_SEGMENT
    mov     ds, ax
    mov     ax, BASE >> 4
    mov     es, ax
    xor     si, si
    xor     di, di
    mov     cx, 0x4000
    rep movsd
    o32 lgdt [gdt_pointer - $$]

    xor     eax, eax
    mov     es, ax
    mov     di, PML4
    mov     cx, 3 * 1024
    rep stosd
    mov     dword [es:PML4], PDPT | 3
    mov     dword [es:PDPT], FIRST_PD | 3
    mov     dword [es:FIRST_PD], 0x83
    mov     eax, PML4
    mov     cr3, eax
    mov     eax, 0x40620                ; OSXSAVE, OSXMMEXCPT, OSFXSR, PAE
    mov     cr4, eax
    SET_MSR EFER, 0, 0x101              ; long mode, syscall
    mov     eax, 0x80010033             ; paging, write protection in ring 0, x87, protected mode
    mov     cr0, eax
    jmp     dword CODE:long_mode

bits 64
long_mode:
    mov     eax, DATA
    mov     ds, eax
    mov     es, eax
    mov     ss, eax
    mov     esp, CALL_STACK
    mov     eax, TASK
    ltr     ax
    lidt    [abs idt_pointer]
    SET_MSR STAR, CODE, 0
    SET_MSR LSTAR, 0, on_syscall
    SET_MSR FMASK, 0, 0x400             ; the direction flag

    mov     eax, 0xD
    xor     ecx, ecx
    cpuid
    and     eax, 0xE7                   ; x87, XMM, YMM, masks and ZMM, where the CPU has them
    xor     ecx, ecx
    xor     edx, edx
    xsetbv
    fninit
    call    kernel_main

; enter_program(entry, stack)
enter_program:
    mov     rsp, rsi
    xor     edx, edx                    ; no function for atexit
    jmp     rdi

; The program runs in ring 0 too, so the way back is a jump.  The C code touches no vector register.
on_syscall:
    mov     [abs program_stack], rsp
    mov     esp, CALL_STACK
    push    rcx
    push    r11
    push    r9
    push    r8
    push    r10
    push    rdx
    push    rsi
    push    rdi
    mov     rdi, rax
    mov     rsi, rsp
    call    system_call
    pop     rdi
    pop     rsi
    pop     rdx
    pop     r10
    pop     r8
    pop     r9
    popfq
    pop     rcx
    mov     rsp, [abs program_stack]
    jmp     rcx

; The CPU pushes five words, and then an error code for some vectors: RIP is at a fixed place.
%assign vector 0
%rep 32
on_vector %+ vector:
    mov     edi, vector
    jmp     on_fault
%assign vector vector + 1
%endrep
on_fault:
    mov     rsi, [abs FAULT_STACK - 40]
    mov     rdx, cr2
    and     rsp, -16
    call    kernel_fault

align 16
idt:
%assign vector 0
%rep 32
    dw      on_vector %+ vector - $$, CODE, 0x8E01, BASE >> 16      ; a gate, on FAULT_STACK
    dq      0
%assign vector vector + 1
%endrep
gdt:
    dq      0, 0x00209A0000000000, 0x0000920000000000
    dw      103, task_state - $$, 0x8900 | BASE >> 16, 0
    dq      0
task_state:
    times 36 db 0
    dq      FAULT_STACK
    times 60 db 0
program_stack:
    dq      0
gdt_pointer:
    dw      task_state - gdt - 1
    dd      gdt
idt_pointer:
    dw      gdt - idt - 1
    dq      idt

section .note.GNU-stack noalloc noexec nowrite progbits
