; The platform: System V x86-64 on ELF.  Symbols, frames, unwind tables and the C entry.
;
; A body is what other kernels call.  It takes its arguments as C would, returns a mask in eax, and
; may clobber every register but rbp and rsp.  A C entry around it does what C expects.
;
; On avx2 the wide and the half table share their bodies.  The entry sets `item_count` to the lanes that
; a product takes: 8 in the wide table, and 4 in the others.  Every body returns with that unchanged,
; and likewise with the context of base/context.inc.

bits 64
default rel

%ifndef PRIME                           ; an object of util/
    %define OBJECT velu8
    %define TABLE FIELD
    %assign DOUBLES 0
    %assign VECTOR 0
    %assign HALVES 0
    %assign RUNTIME 0
%endif

%define SYMBOL(field, name) OBJECT %+ _ %+ field %+ _ %+ name
%define BODY(field, name)   OBJECT %+ _ %+ field %+ _ %+ name %+ .body

%define MIN(a, b) ((a) + ((b) - (a)) * ((b) < (a)))
%define MAX(a, b) ((a) + ((b) - (a)) * ((b) > (a)))
%define COUNT(first, last) MAX((last) - (first) + 1, 0)

%assign RED_ZONE 128
%define item_count r15d
%assign SAVES_R14 !VECTOR || RUNTIME
%assign SAVES_R15 !VECTOR || HALVES

section .note.GNU-stack noalloc noexec nowrite progbits

; Marks the object as fit for indirect-branch tracking and shadow stacks.
section .note.gnu.property alloc noexec nowrite note align=8
    dd 4, 16, 5                         ; name and descriptor sizes, NT_GNU_PROPERTY_TYPE_0
    db "GNU", 0
    dd 0xc0000002, 4, 3, 0              ; GNU_PROPERTY_X86_FEATURE_1_AND: IBT and SHSTK

section .rodata progbits alloc noexec nowrite align=64
section .data.rel.ro progbits alloc noexec write align=8
section .text progbits alloc exec nowrite align=64

; ---- Unwind tables, in DWARF's numbering

%assign DWARF_RBP 6
%assign DWARF_RSP 7
%assign DWARF_RETURN 16
%define CFA_ADVANCE(bytes)      0x40 + (bytes)
%define CFA_SAVED(reg, slot)    0x80 + (reg), (slot)    ; at CFA - 8 * slot
%define CFA_IS(reg, offset)     0x0c, (reg), (offset)
%assign CFA_ADVANCE_32 0x04

section .eh_frame progbits alloc noexec nowrite align=8
common_frame:
    dd 20, 0                            ; length, CIE
    db 1, "zR", 0, 1, 0x78, DWARF_RETURN ; version, augmentation, code unit 1, data unit -8
    db 1, 0x1b                          ; addresses are 32-bit and relative
    db CFA_IS(DWARF_RSP, 8), CFA_SAVED(DWARF_RETURN, 1), 0, 0
section .text

; ---- Functions
;
; An object knows the depth of its own frames, and c/field/stack.c adds those of the objects below.
; Inverses and roots go far deeper than the rest of the field module, so each function has two
; depths: root_stack_of on the paths that end in one of those, or 0, and stack_of on the others.

%assign object_stack 0
%assign object_root_stack 0

; BEGIN_FUNCTION symbol, alignment.  It is a leaf that leaves rsp alone, unless it starts with FRAME.
%macro BEGIN_FUNCTION 1-2 32
    %xdefine FUNCTION %1
    %assign prologue_bytes 0
    %assign has_frame 0
    %assign saves_registers 0
    %assign is_root 0
    %assign frame_bytes 0
    %assign callee_stack RED_ZONE
    %assign callee_root_stack 0
    %assign counts_of_%1 0              ; base/calls.inc describes these two
    %assign loop_counts_of_%1 0
    section .text
    align %2, int3
    global %1:function hidden %1.size
    %1:
%endmacro

; FRAME bytes.  The one shape of frame: rbp, then that much room from an aligned rsp.
%macro FRAME 1
    push    rbp
    mov     rbp, rsp
    lea     rsp, [dword rsp - (%1)]
    %if VECTOR
    and     rsp, -64
    %endif
    %assign has_frame 1
    %ifnum %1
        %assign frame_bytes %1
    %endif
%endmacro

%macro ACCOUNT_FOR_STACK 0
    %assign %%own 16 + frame_bytes + 64 * VECTOR
    %assign %%deepest %%own + MAX(callee_stack, callee_root_stack)
    %if is_root
        %assign stack_of_%[FUNCTION] 0
        %assign root_stack_of_%[FUNCTION] %%deepest
    %else
        %assign stack_of_%[FUNCTION] %%own + callee_stack
        %assign root_stack_of_%[FUNCTION] (callee_root_stack > 0) * (%%own + callee_root_stack)
    %endif
    %assign object_stack MAX(object_stack, stack_of_%[FUNCTION])
    %assign object_root_stack MAX(object_root_stack, root_stack_of_%[FUNCTION])
%endmacro

%macro UNWIND_TABLE 0
    section .eh_frame
    dd 20 + 16 * has_frame + 8 * (saves_registers && !VECTOR)   ; length
    dd $ - common_frame
    dd FUNCTION - $
    dd FUNCTION %+ .size
    db 0
    %if has_frame
        db CFA_ADVANCE(prologue_bytes + 1), CFA_IS(DWARF_RSP, 16), CFA_SAVED(DWARF_RBP, 2)
        db CFA_ADVANCE(3), CFA_IS(DWARF_RBP, 16)
        %xdefine %%described (prologue_bytes + 4)
        %if saves_registers             ; rbx and r12 to r15, or those of them that vector bodies use
            db CFA_ADVANCE(FUNCTION %+ .saved - %%described)
            %if !VECTOR
                db CFA_SAVED(3, 3), CFA_SAVED(12, 4), CFA_SAVED(13, 5)
            %endif
            %if SAVES_R14
                db CFA_SAVED(14, 6)
            %endif
            %if SAVES_R15
                db CFA_SAVED(15, 7)
            %endif
            %xdefine %%described FUNCTION %+ .saved
        %endif
        db CFA_ADVANCE_32
        dd FUNCTION %+ .size - 1 - %%described
        db CFA_IS(DWARF_RSP, 8)
    %endif
    align 8, db 0
    section .text
%endmacro

%macro END_FUNCTION 0
    %if has_frame
    leave
    %endif
    ret
    FUNCTION %+ .size equ $ - FUNCTION
    %define is_defined_%[FUNCTION]
    ACCOUNT_FOR_STACK
    UNWIND_TABLE
%endmacro

; ROUTINE name ... ENDROUTINE.  A body of the table that FIELD names.
%macro ROUTINE 1-2 32
    BEGIN_FUNCTION BODY(FIELD, %1), %2
    %ifdef is_root_%1
        %assign is_root 1
    %endif
    %ifdef body_index_of_%1             ; formulas call it through a context
        endbr64
        %assign prologue_bytes 4
    %endif
%endmacro
%define ENDROUTINE END_FUNCTION

; INVOKE body.  A call that counts towards the stack.  A body that is not yet defined is external.
%macro INVOKE 1
    %ifdef is_defined_%1
        %assign callee_stack MAX(callee_stack, stack_of_%1)
        %assign callee_root_stack MAX(callee_root_stack, root_stack_of_%1)
    %else
        extern %1
    %endif
    call    %1
%endmacro

%assign MXCSR_DEFAULT 0x1f80            ; round to nearest, every exception masked

%define SAVE(register, slot)    mov [rbp - slot], register
%define RESTORE(register, slot) mov register, [rbp - slot]

%macro EACH_SAVED_REGISTER 1            ; vector bodies leave the others alone
    %if !VECTOR
        %1(rbx, 8)
        %1(r12, 16)
        %1(r13, 24)
    %endif
    %if SAVES_R14
        %1(r14, 32)
    %endif
    %if SAVES_R15
        %1(r15, 40)
    %endif
%endmacro

; C_ENTRY name.  The function of the table TABLE that C calls for a body.  One with only_moves_name
; needs no MXCSR.
%macro C_ENTRY 1
    BEGIN_FUNCTION SYMBOL(TABLE, %1), 16
    endbr64
    %assign prologue_bytes 4
    FRAME 48
    EACH_SAVED_REGISTER SAVE
    %assign saves_registers SAVES_R14 || SAVES_R15
    %if saves_registers
        FUNCTION %+ .saved equ $ - FUNCTION
    %endif
    %if HALVES
        mov     item_count, MAX(WIDTH, LANES / 2)
    %endif
    %if RUNTIME && VECTOR
        mov     r14, r10
    %elif RUNTIME
        movq    xmm15, r10
    %endif
    %ifdef only_moves_%1
        %assign %%rounds 0
    %else
        %assign %%rounds DOUBLES
    %endif
    %if %%rounds
        stmxcsr [rbp - 8]
        mov     dword [rbp - 16], MXCSR_DEFAULT
        ldmxcsr [rbp - 16]
    %endif

    INVOKE  BODY(FIELD, %1)

    %if %%rounds
        ldmxcsr [rbp - 8]
    %endif
    %if HALVES
        and     eax, (1 << WIDTH) - 1
    %endif
    %if VECTOR
        vzeroupper
    %endif
    EACH_SAVED_REGISTER RESTORE
    END_FUNCTION
%endmacro
