; Multiplication in the narrow layouts, where every item stands in several lanes (c/table.h).
;
; Sums work on all copies alike.  Only products tell the copies apart: each takes its factors from a
; different step of the formula, and the results are copied back to every lane.  Over Fp2, re and im
; have a lane each.  Over Fp, those two lanes take different steps as well.
;
; If copies are left over, two share one product, as its lower and upper half.  A product in Fp2 then
; has one of its four partial products per lane, and on ifma a product in Fp has two lanes.

%define COPIES        (4 / WIDTH)
%define ITEM_OF(lane) ((lane) / 2 % WIDTH)
%define COPY_OF(lane) ((lane) / 2 / WIDTH)

; With `steps` products at once: the one that a lane works on, and where step t's result lies.
%define STEP_IN_FP2(lane)      (COPY_OF(lane) * steps / COPIES)
%define STEP_IN_FP(lane)       (((lane) % 2 + COPY_OF(lane) * 2 / COPIES * 2) % steps)
%define RESULT_IN_FP2(t, lane) (2 * ((t) * COPIES / steps * WIDTH + ITEM_OF(lane)) + (lane) % 2)
%define RESULT_IN_FP(t, lane)  (2 * ((t) / 2 * COPIES / 2 * WIDTH + ITEM_OF(lane)) + (t) % 2)

%define HAS_HALVES    (COPIES * (3 - DEGREE) > MAX(steps, 3 - DEGREE))
%define UPPER_HALF    (0xcc + 0x24 * (WIDTH - 1))       ; the lanes of the odd copies
%define SWAP_HALVES   (0xb1 - 0x63 * (WIDTH - 1))       ; for vshufi64x2

; Selectors for vpermilpd.
%assign BOTH_RE 0x00
%assign BOTH_IM 0xff
%assign IM_RE   0x55
%assign RE_IM   0xaa

%define factor_0_0 r8                   ; factor_f_t points at factor f of step t
%define factor_0_1 r9
%define factor_0_2 r10
%define factor_0_3 r11
%define factor_1_0 rax
%define factor_1_1 rcx
%define factor_1_2 rdx
%define factor_1_3 rsi
%define LISTED(t, operand) [rdi + 8 * (3 * (t) + (operand))]

; Mask register t = the lanes of step t, and k4 = the given lanes.
%macro PREPARE_FACTORS 2                ; factors per step, lanes
    LANE_MASK k4, %2
    %assign %%t 1
    %rep steps - 1
        %assign %%lanes 0
        %assign %%lane 0
        %rep 8
            %if DEGREE == 2
                %assign %%lanes %%lanes | (STEP_IN_FP2(%%lane) == %%t) << %%lane
            %else
                %assign %%lanes %%lanes | (STEP_IN_FP(%%lane) == %%t) << %%lane
            %endif
            %assign %%lane %%lane + 1
        %endrep
        LANE_MASK k%[%%t], %%lanes
        %assign %%t %%t + 1
    %endrep
    %assign %%t 0
    %rep steps
        mov     factor_0_%[%%t], LISTED(%%t, 1)
        %if %1 == 2
        mov     factor_1_%[%%t], LISTED(%%t, 2)
        %endif
        %assign %%t %%t + 1
    %endrep
    PREPARE_CARRIES
%endmacro

%macro GATHER 3                         ; register, factor, limb
    vmovdqa64 %1, [factor_%2_0 + LIMB * %3]
    %assign %%t 1
    %rep steps - 1
        %xdefine %%mask k%[%%t]
        vmovdqa64 %1{%%mask}, [factor_%2_%[%%t] + LIMB * %3]
        %assign %%t %%t + 1
    %endrep
%endmacro

%macro KEEP 3                           ; local, limb, register
    vmovdqa64 [rsp + distance_of_%1 + LIMB * %2], %3
%endmacro

%macro SCATTER 1                        ; the local that holds every step's result
    mov     rdi, VARIABLE(list)
    %assign %%t 0
    %rep steps
        mov     factor_0_%[%%t], LISTED(%%t, 0)
        %if steps > 1
            vmovdqa64 vector(2 + %%t), [%%indices + LIMB * %%t]
        %endif
        %assign %%t %%t + 1
    %endrep
    %assign %%i 0
    %rep LIMBS
        vmovdqa64 zmm0, [rsp + distance_of_%1 + LIMB * %%i]
        %assign %%t 0
        %rep steps
            %if steps > 1
                vpermq  zmm1, vector(2 + %%t), zmm0
            %endif
            vmovdqa64 [factor_0_%[%%t] + LIMB * %%i], vector(steps > 1)
            %assign %%t %%t + 1
        %endrep
        %assign %%i %%i + 1
    %endrep

    %if steps > 1
        section .rodata
        align 64, db 0
        %%indices:
        %assign %%k 0
        %rep 8 * steps
            %if DEGREE == 2
                dq RESULT_IN_FP2(%%k / 8, %%k % 8)
            %else
                dq RESULT_IN_FP(%%k / 8, %%k % 8)
            %endif
            %assign %%k %%k + 1
        %endrep
        section .text
    %endif
%endmacro

; x = xy in Fp, lane by lane, or half by half where that is faster.  y may be x.
%macro LANE_PRODUCT 2
    %if HAS_HALVES && !DOUBLES
        PASS    %1, %1, %2
        INVOKE  BODY(fpx%[WIDTH], halved_mul)
    %else
        MUL     %1, %1, %2
    %endif
%endmacro

; The packed routines take a list of (r, a, b) for each step.  Weights are as for the wide table's
; multiplication.  Every factor is read before any result is written.
%macro PACKED_IN_FP 2                   ; name, factors
KERNEL packed_%1%[steps], list
    LOCALS  x, y
    PREPARE_FACTORS %2, 0
    %assign i 0
    %rep LIMBS
        GATHER  zmm0, 0, i
        KEEP    x, i, zmm0
        %if %2 == 2
            GATHER  zmm0, 1, i
            KEEP    y, i, zmm0
        %endif
        %assign i i + 1
    %endrep
    ASSUME  1, x, y                     ; PACKED has fitted them
    %if %2 == 2
        LANE_PRODUCT x, y
    %else
        LANE_PRODUCT x, x
    %endif
    SCATTER x
ENDKERNEL
%endmacro

; ab = (a.re, a.re) (b.re, b.im) + (a.im, a.im) (-b.im, b.re), in turn or one in each half.
%macro PACKED_MUL_IN_FP2 0
KERNEL packed_mul%[steps], list
    LOCALS  x, y, x_im, y_im
    WIDES   wide
    %if HAS_HALVES
        %assign second UPPER_HALF
    %else
        %assign second 0xff
    %endif
    PREPARE_FACTORS 2, second & 0x55
    %assign i 0
    %rep LIMBS
        GATHER  zmm0, 0, i
        GATHER  zmm1, 1, i
        %if !HAS_HALVES
            vpermilpd zmm2, zmm0, BOTH_RE
            KEEP    x, i, zmm2
            KEEP    y, i, zmm1
        %endif
        vpermilpd zmm0, zmm0, second
        vpermilpd zmm1, zmm1, RE_IM ^ second
        NEGATE_LANES zmm1, k4, multiples + 8 * (LIMBS * COMPLEX_LIMIT + i), i
        KEEP    x_im, i, zmm0
        KEEP    y_im, i, zmm1
        %assign i i + 1
    %endrep
    ASSUME  COMPLEX_LIMIT, x, x_im, y
    ASSUME  COMPLEX_LIMIT + 1, y_im

    PRODUCT wide, x_im, y_im
    %if HAS_HALVES
        %assign i 0
        %rep 2 * LIMBS
            vmovdqa64 zmm0, [rsp + distance_of_wide + LIMB * i]
            vshufi64x2 zmm1, zmm0, zmm0, SWAP_HALVES
            LIMB_ADD zmm0, zmm0, zmm1
            KEEP    wide, i, zmm0
            %assign i i + 1
        %endrep
        ASSUME  2 * weight_of_wide, wide
        REDUCE  x, wide
    %else
        MULADD  x, x, y, wide
    %endif
    SCATTER x
ENDKERNEL
%endmacro

; a^2 = (re + im, re + re) (re - im, im), lane by lane.
%macro PACKED_SQR_IN_FP2 0
KERNEL packed_sqr%[steps], list
    LOCALS  x, y
    PREPARE_FACTORS 1, 0x55
    %assign i 0
    %rep LIMBS
        GATHER  zmm0, 0, i
        vpermilpd zmm1, zmm0, BOTH_RE
        vpermilpd zmm2, zmm0, IM_RE
        LIMB_ADD zmm1, zmm1, zmm2
        CARRY   zmm1, 0, i
        KEEP    x, i, zmm1
        LIMB_SUB zmm0{k4}, zmm0, zmm2
        KEEP_POSITIVE zmm0, zmm0, multiples + 8 * (LIMBS * COMPLEX_LIMIT + i)
        CARRY   zmm0, 1, i
        KEEP    y, i, zmm0
        %assign i i + 1
    %endrep
    ASSUME  2 * COMPLEX_LIMIT, x, y
    FIT     x, *, y, MAX_PRODUCT
    LANE_PRODUCT x, y
    SCATTER x
ENDKERNEL
%endmacro

%macro NARROW_ROUTINES 0
    OVER fp
    %if DEGREE == 1 && WIDTH < 4 && !DOUBLES
        HALVED_MULTIPLIER
    %endif
    %assign steps 1
    %rep 3
        %if steps <= FIELD %+ _WAYS
            %if DEGREE == 1
                PACKED_IN_FP mul, 2
            %else
                PACKED_MUL_IN_FP2
            %endif
            %if steps < 4 && DEGREE == 1
                PACKED_IN_FP sqr, 1
            %elif steps < 4
                PACKED_SQR_IN_FP2
            %endif
        %endif
        %assign steps 2 * steps
    %endrep
    OVER FIELD
%endmacro
