; The steps of fp/looped/ that ifma and fma share.  A strip carries each column as it finishes.

%define ROWS_END    r8
%define STRIPS_LEFT r9
%define SAVED_ADDRESS      rdx

%define row_factor    zmm24
%define lowest_column zmm25
%define column_carry  zmm26

; LOAD_LIMB register, address, bytes: a whole limb, or a constant's word.
%macro LOAD_LIMB 3
    %if %3 == LIMB
        vmovdqa64 %1, [%2]
    %else
        vpbroadcastq %1, [%2]
    %endif
%endmacro

%macro TAKE_FACTOR 1
    LOAD_LIMB row_factor, rcx, %1
%endmacro

%macro OPEN_COLUMN 0-2 0, 1             ; position in the window, whether it takes the limb in memory
    %if %2
        LIMB_ADD lowest_column, window_at(%1), [rdi + LIMB * %1]
        LIMB_ADD lowest_column, lowest_column, column_carry
    %else
        LIMB_ADD lowest_column, window_at(%1), column_carry
    %endif
%endmacro

%macro KEEP_ROW 1                       ; the column or the factor
    %ifidn %1, column
        vmovdqa64 [rdi], lowest_column
    %else
        vmovdqa64 [rdi], row_factor
    %endif
%endmacro

%macro CLEAR_STRIP_CARRY 0              ; the last column of a strip keeps its own
%endmacro

; FLUSH_WINDOW adds.
%macro FLUSH_WINDOW 1
    %assign %%j 0
    %rep BLOCK
        OPEN_COLUMN %%j, %1
        %if %%j < BLOCK - 1
            CLOSE_COLUMN %%j
        %endif
        vmovdqa64 [rdi + LIMB * %%j], lowest_column
        %assign %%j %%j + 1
    %endrep
%endmacro

; ADD_DIAGONAL limbs, operand:  [rdi] = 2 [rdi] + the squares of the operand's limbs.
%macro ADD_DIAGONAL 2
    mov     ecx, %1
%%limb:
    vmovdqa64 zmm0, [rdi]
    vmovdqa64 zmm1, [rdi + LIMB]
    vmovdqa64 zmm2, [%2]
    LIMB_ADD zmm0, zmm0, zmm0
    LIMB_ADD zmm1, zmm1, zmm1
    ADD_SQUARE zmm0, zmm1, zmm2
    vmovdqa64 [rdi], zmm0
    vmovdqa64 [rdi + LIMB], zmm1
    add     %2, LIMB
    add     rdi, 2 * LIMB
    dec     ecx
    jnz     %%limb
    CARRY_DOUBLES 2 * %1, rdi - 2 * LIMB * %1
%endmacro

; CARRY_DOUBLES limbs, number.  A double has no room for more than a few uncarried sums.
%macro CARRY_DOUBLES 2
    %if DOUBLES
        CARRY_LIMBS %1, %2, %2
    %endif
%endmacro

%macro END_REDUCTION 0
    PREPARE_CARRIES
    CARRY_LIMBS LIMBS, rdi, rsi
%endmacro

; ---- Karatsuba

; [rdi] = the sum of the halves of [rsi], and then its carry as one more limb.
%macro ADD_HALVES 1
    PREPARE_CARRIES
    EACH_LIMB %1, ADD_STEP rdi, rsi, rsi + LIMB * %1
    EACH_LIMB 1, CLEAR_STEP rdi + LIMB * %1
    CARRY_LIMBS 2, rdi + LIMB * (%1 - 1), rdi + LIMB * (%1 - 1)
%endmacro

%define a_carry zmm4
%define b_carry zmm5

; The second and third quarters of the product each take their difference, with opposite signs.
%macro COMBINE_STEP 1                   ; bytes of a quarter
    vmovdqa64 zmm0, LIMB_OF(rdi + %1)
    vmovdqa64 zmm1, LIMB_OF(rsi + %1)
    LIMB_SUB zmm0, zmm0, LIMB_OF(rdi + 2 * %1)
    LIMB_SUB zmm1, zmm1, zmm0
    LIMB_ADD zmm0, zmm0, LIMB_OF(rsi)
    LIMB_SUB zmm0, zmm0, LIMB_OF(rdi)
    LIMB_SUB zmm1, zmm1, LIMB_OF(rdi + 3 * %1)
    ADD_MULTIPLE zmm1, a_carry, LIMB_OF(rcx)
    ADD_MULTIPLE zmm1, b_carry, LIMB_OF(rdx)
    vmovdqa64 LIMB_OF(rdi + %1), zmm0
    vmovdqa64 LIMB_OF(rdi + 2 * %1), zmm1
%endmacro

; COMBINE half.  Completes the product at rdi with the middle one at rsi, whose factors are at rdx
; and rcx.
%macro COMBINE 1
    vmovdqa64 a_carry, [rdx + LIMB * %1]
    vmovdqa64 b_carry, [rcx + LIMB * %1]
    EACH_LIMB %1, COMBINE_STEP (LIMB * %1)
    vmovdqa64 zmm0, [rdi + 3 * LIMB * %1]
    ADD_MULTIPLE zmm0, a_carry, b_carry
    vmovdqa64 [rdi + 3 * LIMB * %1], zmm0
    %if DOUBLES
        PREPARE_CARRIES
    %endif
    CARRY_DOUBLES 3 * %1, rdi + LIMB * %1
%endmacro
