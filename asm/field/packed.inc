; Multiplication in the narrow layouts of AVX-512, where every item stands in several lanes
; (c/field/table.h).  Those of avx2 are in fp/avx2/packed.inc.
;
; Sums work on all copies alike.  Only products tell the copies apart: each takes its factors from a
; different step of the formula, and the results are copied back to every lane.  Over Fp2, re and im
; have a lane each.  Over Fp, those two lanes take different steps as well.
;
; If copies are left over, they share a product.  One in Fp2 then has a lane for each of its four
; partial products, and on ifma one in Fp has two or four lanes.

%define COPIES        (4 / WIDTH)
%define ITEM_OF(lane) ((lane) / 2 % WIDTH)
%define COPY_OF(lane) ((lane) / 2 / WIDTH)

; With `steps` products at once: the one that a lane works on, and where step t's result lies.
%define STEP_IN_FP2(lane)      (COPY_OF(lane) * steps / COPIES)
%define STEP_IN_FP(lane)       (((lane) % 2 + COPY_OF(lane) * 2 / COPIES * 2) % steps)
%define RESULT_IN_FP(t, lane)  (2 * ((t) / 2 * COPIES / 2 * WIDTH + ITEM_OF(lane)) + (t) % 2)

; The copies that each step has to itself, and the lanes of every copy that is `part` mod `parts`.
%define SHARERS (COPIES * (3 - DEGREE) / MAX(steps, 3 - DEGREE))
%define PART_LANES(part, parts) \
    ((((1 << 2 * WIDTH) - 1) << 2 * WIDTH * (part)) * (0xff / ((1 << 2 * WIDTH * (parts)) - 1)))

; Selectors for vshufi64x2.  SWAP_HALVES exchanges each even copy with the next.
%assign SWAP_128_BITS 0xb1
%assign SWAP_256_BITS 0x4e
%define SWAP_HALVES (SWAP_128_BITS * (WIDTH == 1) + SWAP_256_BITS * (WIDTH == 2))

; Selectors for vpermilpd.
%assign BOTH_RE 0x00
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

%macro STORE_LIMB 3                     ; local, limb, register
    vmovdqa64 [rsp + distance_of_%1 + LIMB * %2], %3
%endmacro

; REPLICATE t, address.  zmm0 = step t's result in every copy.  Over Fp2 the load itself does that.
%macro REPLICATE 2
    %if steps == 1
        vmovdqa64 zmm0, [%2]
    %elif DEGREE == 1
        vpermq  zmm0, zmm1, [%2]
    %elif WIDTH == 1
        vbroadcasti32x4 zmm0, [%2 + LIMB * %1 / steps]
    %else
        vbroadcasti64x4 zmm0, [%2 + LIMB * %1 / steps]
    %endif
%endmacro

%macro SCATTER 1                        ; the local that holds every step's result
    mov     rdi, VARIABLE(list)
    %assign %%t 0
    %rep steps
        mov     rax, LISTED(%%t, 0)
        %if steps > 1 && DEGREE == 1
            %assign %%indices 0
            %assign %%lane 0
            %rep 8
                %assign %%indices %%indices | RESULT_IN_FP(%%t, %%lane) << 8 * %%lane
                %assign %%lane %%lane + 1
            %endrep
            mov     rcx, %%indices
            vmovq   xmm0, rcx
            vpmovzxbq zmm1, xmm0
        %endif
        %assign %%i 0
        %rep LIMBS
            REPLICATE %%t, rsp + distance_of_%1 + LIMB * %%i
            vmovdqa64 [rax + LIMB * %%i], zmm0
            %assign %%i %%i + 1
        %endrep
        %assign %%t %%t + 1
    %endrep
%endmacro

; x = xy in Fp, lane by lane, or split over the copies that share it.  y may be x.
%macro LANE_PRODUCT 2
    %assign %%parts SHARERS
    %if %%parts > 1 && !DOUBLES
        PASS    %1, %1, %2
        INVOKE  BODY(fpx%[WIDTH], split_mul%[%%parts])
    %else
        MUL     %1, %1, %2
    %endif
%endmacro

; The packed routines take a list of (r, a, b) for each step.  Magnitudes are as for the wide table's
; multiplication.  Every factor is read before any result is written.
%macro PACKED_IN_FP 2                   ; name, factors
KERNEL packed_%1%[steps], list
    LOCALS  x, y
    PREPARE_FACTORS %2, 0
    %assign i 0
    %rep LIMBS
        GATHER  zmm0, 0, i
        STORE_LIMB x, i, zmm0
        %if %2 == 2
            GATHER  zmm0, 1, i
            STORE_LIMB y, i, zmm0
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

; r = the sum of ab/R over each even copy and the next.  r may be a or b.
%macro SHARED_DOT 0
%if RADIX == 51 && !DOUBLES
    ROUTINE shared_dot
        BY_PAIRS 1, 0, 2
    ENDROUTINE
%else
    KERNEL shared_dot, r
        WIDES   wide
        PASS    wide
        INVOKE  BODY(fp, product)
        %assign i 0
        %rep 2 * LIMBS
            vmovdqa64 zmm0, [rsp + distance_of_wide + LIMB * i]
            vshufi64x2 zmm1, zmm0, zmm0, SWAP_HALVES
            LIMB_ADD zmm0, zmm0, zmm1
            STORE_LIMB wide, i, zmm0
            %assign i i + 1
        %endrep
        CALL    reduce, r, wide
    ENDKERNEL
%endif
%endmacro

; ab = (a.re, a.re) (b.re, b.im) + (a.im, a.im) (-b.im, b.re), in turn or one in each half.
%macro PACKED_MUL_IN_FP2 0
KERNEL packed_mul%[steps], list
    LOCALS  x, x_im, y, y_im            ; in this order, for the dot product
    %if SHARERS > 1
        %assign second PART_LANES(1, 2)
    %else
        %assign second 0xff
    %endif
    PREPARE_FACTORS 2, second & 0x55
    %assign i 0
    %rep LIMBS
        GATHER  zmm0, 0, i
        GATHER  zmm1, 1, i
        %if SHARERS == 1
            vpermilpd zmm2, zmm0, BOTH_RE
            STORE_LIMB x, i, zmm2
            STORE_LIMB y, i, zmm1
        %endif
        vpermilpd zmm0, zmm0, second
        vpermilpd zmm1, zmm1, RE_IM ^ second
        NEGATE_LANES zmm1, k4, multiples + 8 * (LIMBS * COMPLEX_LIMIT + i), i
        STORE_LIMB x_im, i, zmm0
        STORE_LIMB y_im, i, zmm1
        %assign i i + 1
    %endrep

    %if SHARERS > 1
        PASS    x, x_im, y_im
        INVOKE  BODY(FIELD, shared_dot)
    %else
        PASS    x, x, y
        INVOKE  BODY(fp, dot)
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
        STORE_LIMB x, i, zmm1
        LIMB_SUB zmm0{k4}, zmm0, zmm2
        KEEP_POSITIVE zmm0, zmm0, [multiples + 8 * (LIMBS * COMPLEX_LIMIT + i)]
        CARRY   zmm0, 1, i
        STORE_LIMB y, i, zmm0
        %assign i i + 1
    %endrep
    ASSUME  2 * COMPLEX_LIMIT, x, y
    FIT     x, *, y, MAX_PRODUCT
    LANE_PRODUCT x, y
    SCATTER x
ENDKERNEL
%endmacro

%macro PACKED_ROUTINES 0
    OVER fp
    %if DEGREE == 1 && WIDTH < 4 && !DOUBLES
        SPLIT_MULTIPLIER 2
        %if WIDTH == 1
            SPLIT_MULTIPLIER 4
        %endif
    %endif
    %if DEGREE == 2 && WIDTH < 4
        SHARED_DOT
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
