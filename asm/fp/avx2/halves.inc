; Between packed limbs and wide values.
;
; vpmuludq multiplies four lanes, so products and reductions run once for each half of the lanes, or
; for the lower half alone if item_count is 4.  A column of a wide value is eight unsigned 64-bit
; integers, in the order of the lanes, and is not carried.

%assign HALF_ITEMS LANES / 2
%assign HALF_COLUMN WORD_ROW / 2        ; bytes from a column's lower half to its upper one
%assign HALF_LIMB LANE_BYTES            ; likewise in a packed limb

%define halves_left r9d

; EACH_HALF ... NEXT_HALF.  The code between them moves its own pointers on.
%macro EACH_HALF 0
    %push   halves
    mov     halves_left, item_count
%$half:
%endmacro

%macro NEXT_HALF 0
    sub     halves_left, HALF_ITEMS
    jnz     %$half
    %pop    halves
%endmacro

; One of these every few hundred bytes makes a multiplication up to a sixth faster on Zen 3.  The
; likely reason: after a miss, only a taken branch leads back from the decoders to the op cache.
%macro TAKEN_BRANCH 0
    jmp     short %%next
%%next:
%endmacro

; The registers of a limb product.  As last operands, ymm0 to ymm7 have a shorter encoding.
%define product_term ymm1

; MULTIPLY_ADD accumulator, x, y
%macro MULTIPLY_ADD 3
    vpmuludq product_term, %2, %3
    vpaddq  %1, %1, product_term
%endmacro

%macro ACCUMULATE 4                     ; sum, whether it has terms, x, y
    %if %2
        MULTIPLY_ADD %1, %3, %4
    %else
        vpmuludq %1, %3, %4
    %endif
%endmacro

; ---- Packing.  The two chains of carries overlap.

%define lower_carry ymm2
%define upper_carry ymm3

%macro CARRY_HALF 5                     ; register, carry, columns, addend, whether there is one
    MOVE    %1, WORDS_IN(%3)
    %if %5
        vpaddq  %1, %1, WORDS_IN(%4)
    %endif
    %if this_limb
        vpaddq  %1, %1, %2
    %endif
    %if this_limb < last_limb
        vpsrlq  %2, %1, RADIX
    %endif
%endmacro

%macro PACK_STEP 1
    CARRY_HALF v0, lower_carry, rsi, rcx, %1
    CARRY_HALF v1, upper_carry, rdx, r8, %1
    vpsllq  v1, v1, 32
    vpblendd v0, v0, v1, UPPER_LANES
    BITS_AND v0, v0, low_bits_mask
    MOVE    LIMB_OF(rdi), v0
%endmacro

; PACK count, adds.  Carries that many columns at rsi, plus those at rcx if it adds, into limbs at rdi.
; The value must fit them.  If item_count is 4, the upper lanes repeat the lower ones.
%macro PACK 2
    mov     eax, item_count
    sub     eax, HALF_ITEMS
    lea     rdx, [rsi + HALF_COLUMN / HALF_ITEMS * rax]
    %if %2
        lea     r8, [rcx + HALF_COLUMN / HALF_ITEMS * rax]
    %endif
    PREPARE_CARRIES
    EACH_LIMB %1, PACK_STEP %2
%endmacro

%macro WIDEN_STEP 0                     ; v2 is zero
    MOVE    v0, LIMB_OF(rsi)
    vpsrlq  v1, v0, 32
    vpblendd v0, v0, v2, UPPER_LANES
    MOVE    WORDS_IN(rdi), v0
    MOVE    WORDS_IN(rdi + HALF_COLUMN), v1
    MOVE    WORDS_IN(rdi + WORD_ROW * LIMBS), v2
    MOVE    WORDS_IN(rdi + WORD_ROW * LIMBS + HALF_COLUMN), v2
%endmacro

; The wide value at rdi = the limbs at rsi.
%macro WIDEN 0
    vpxor   xmm2, xmm2, xmm2
    EACH_LIMB LIMBS, WIDEN_STEP
%endmacro
