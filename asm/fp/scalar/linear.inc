; Sums, selections and conversions in 64-bit words, for field/limbwise.inc.

; CHAIN continues, opening instruction, continuing instruction, operands
%macro CHAIN 5
    %if %1
        %3      %4, %5
    %else
        %2      %4, %5
    %endif
%endmacro

; ---- Steps for EACH_LIMB

%macro CHAIN_STEP 5                     ; opening instruction, continuing instruction, r, a, b
    mov     rax, LIMB_OF(%4)
    CHAIN   this_limb, %1, %2, rax, LIMB_OF(%5)
    mov     LIMB_OF(%3), rax
%endmacro
%define ADD_STEP CHAIN_STEP add, adc,
%define SUB_STEP CHAIN_STEP sub, sbb,

%macro COPY_STEP 2
    mov     rax, LIMB_OF(%2)
    mov     LIMB_OF(%1), rax
%endmacro

%macro CLEAR_STEP 1
    mov     qword LIMB_OF(%1), 0
%endmacro

%macro MASK_STEP 3                      ; r, a, register
    mov     rax, LIMB_OF(%2)
    and     rax, %3
    mov     LIMB_OF(%1), rax
%endmacro

%macro SELECT_STEP 3                    ; r = a if the carry flag is set, else b
    mov     rax, LIMB_OF(%3)
    cmovc   rax, LIMB_OF(%2)
    mov     LIMB_OF(%1), rax
%endmacro

%macro CSWAP_STEP 2
    mov     rax, LIMB_OF(%1)
    mov     r8, LIMB_OF(%2)
    mov     r9, rax
    cmovc   rax, r8
    cmovc   r8, r9
    mov     LIMB_OF(%1), rax
    mov     LIMB_OF(%2), r8
%endmacro

%macro GATHER_BITS_STEP 1
    or      rdx, LIMB_OF(%1)
%endmacro

; ---- Two chains in a row.  Between them the first nine words stay in registers, and the others
; wait in the red zone.  A number too long for that goes through memory.

%assign MAX_HELD RED_ZONE / 8
%define HOLDERS r8, r9, r10, r11, r12, r13, r14, r15, rbx

%macro HOLD 9                           ; held = the register of this limb
    %if this_limb < 9
        %rotate this_limb
        %xdefine held %1
    %else
        %xdefine held rax
    %endif
%endmacro

%macro HOLD_DIFFERENCE_STEP 2
    HOLD    HOLDERS
    mov     held, LIMB_OF(%1)
    CHAIN   this_limb, sub, sbb, held, LIMB_OF(%2)
    %ifidn held, rax
        mov     [rsp - 8 * this_limb], rax
    %endif
%endmacro

%macro RELEASE_STEP 4                   ; opening instruction, continuing instruction, r, operand
    HOLD    HOLDERS
    %ifidn held, rax
        mov     rax, [rsp - 8 * this_limb]
    %endif
    CHAIN   this_limb, %1, %2, held, LIMB_OF(%4)
    mov     LIMB_OF(%3), held
%endmacro

%macro PREPARE_CARRIES 0
%endmacro

%macro CORE_SUB 4                       ; limbs, r, a, b.  The multiple at rcx joins the top LIMBS.
    %if %1 == LIMBS && LIMBS <= MAX_HELD
        EACH_LIMB LIMBS, HOLD_DIFFERENCE_STEP %3, %4
        EACH_LIMB LIMBS, RELEASE_STEP add, adc, %2, rcx
    %else
        EACH_LIMB %1, SUB_STEP %2, %3, %4
        EACH_LIMB LIMBS, ADD_STEP %2 + 8 * (%1 - LIMBS), %2 + 8 * (%1 - LIMBS), rcx
    %endif
%endmacro

%macro PREPARE_WEAK_REDUCTION 0
    %if LIMBS > MAX_HELD
        FRAME   FP_BYTES
    %endif
%endmacro

%macro CORE_WEAK_REDUCE 1
    %if LIMBS <= MAX_HELD
        EACH_LIMB LIMBS, HOLD_DIFFERENCE_STEP %1, rsi
        EACH_LIMB LIMBS, RELEASE_STEP cmovc, cmovc, %1, %1
    %else
        EACH_LIMB LIMBS, SUB_STEP rsp, %1, rsi
        EACH_LIMB LIMBS, SELECT_STEP %1, %1, rsp
    %endif
%endmacro

%macro CORE_CONSTANT 1
    EACH_LIMB LIMBS, COPY_STEP %1, rsi
%endmacro

%macro CARRY_LIMBS 3                    ; words are always carried
%endmacro

%macro PREPARE_MASK 1
    bt      %1, 0
%endmacro

%macro BEGIN_ZERO_TEST 0
    xor     edx, edx
%endmacro

%macro END_ZERO_TEST 0
    xor     eax, eax
    test    rdx, rdx
    setz    al
%endmacro

%macro CONVERSION_ROUTINES 0
; r = the integer in `words` if it is below p, else 0.  Returns 1 if it is.
ROUTINE from_words
    CONSTANT_AT rcx, p_words
    EACH_LIMB WORDS, SUB_STEP rdi, rsi, rcx
    sbb     rcx, rcx
    EACH_LIMB WORDS, MASK_STEP rdi, rsi, rcx
    %if LIMBS > WORDS
        EACH_LIMB LIMBS - WORDS, CLEAR_STEP rdi + 8 * WORDS
    %endif
    mov     eax, ecx
    and     eax, 1
ENDROUTINE

; words = a mod p, for a of magnitude 1, which it destroys.
KERNEL to_words, words, a
    PASS    a
    CONSTANT_AT rsi, p_limbs
    INVOKE  BODY(FIELD, weak_reduce)
    PASS    words, a
    EACH_LIMB WORDS, COPY_STEP rdi, rsi
ENDKERNEL

ROUTINE low_bits
    mov     eax, [rdi]
    and     eax, 1
ENDROUTINE
%endmacro
