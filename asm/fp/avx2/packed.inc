; Multiplication in avx2's narrow layouts, which exist over Fp2 for one and two items.
;
; field/packed.inc has the idea.  Here the four lanes of a product take two multiplications in Fp2: two
; steps of one item, or one step of two.  Each has 128 bits, in which its limb is (re, re, im, im), as
; lanes l and l + 4 share a quadword.

; Selectors for vpshufd, and words for vpblendd.
%assign RE_IM_RE_IM 0x88
%assign RE_IM_IM_RE 0x28
%assign RE_RE_RE_RE 0x00
%assign IM_IM_RE_RE 0x0a
%assign SECOND_WORDS 0x22
%assign WORDS_OF_IM 0xcc
%assign SECOND_STEP 0xf0

; Step 0 has its factors at rsi and rdx, and the last step at r8 and r9.
%macro PREPARE_FACTORS 0
    mov     rsi, LISTED(0, 1)
    mov     rdx, LISTED(0, 2)
    mov     r8, LISTED(steps - 1, 1)
    mov     r9, LISTED(steps - 1, 2)
    POINT_AT_MULTIPLE rcx, COMPLEX_LIMIT
    PREPARE_CARRIES
%endmacro

%macro GATHER 3                         ; register, the factor of step 0, that of step 1
    MOVE    %1, LIMB_OF(%2)
    %if steps == 2
        vpblendd %1, %1, LIMB_OF(%3), SECOND_STEP
    %endif
%endmacro

; ab = (a.re, a.re) (b.re, b.im) + (a.im, a.im) (-b.im, b.re).  The second term has the upper lanes.
%macro MUL_FACTORS_STEP 0
    GATHER  v0, rsi, r8
    GATHER  v1, rdx, r9
    vpshufd v0, v0, RE_IM_RE_IM
    vpshufd v1, v1, RE_IM_IM_RE
    BROADCAST v2, WORD_OF(rcx)
    LANE_SUB v2, v2, v1
    vpblendd v1, v1, v2, SECOND_WORDS
    CARRY   v1, 0, this_limb
    MOVE    LIMB_OF(rsp + distance_of_x), v0
    MOVE    LIMB_OF(rsp + distance_of_y), v1
%endmacro

; a^2 = (re + im, re + re) (re - im, im), lane by lane.
%macro SQR_FACTORS_STEP 0
    GATHER  v0, rsi, r8
    vpshufd v1, v0, RE_RE_RE_RE
    vpshufd v2, v0, IM_IM_RE_RE
    LANE_ADD v1, v1, v2
    LANE_SUB v2, v0, v2
    KEEP_POSITIVE v2, v2, WORD_OF(rcx)
    vpblendd v0, v2, v0, WORDS_OF_IM
    CARRY   v1, 0, this_limb
    CARRY   v0, 1, this_limb
    MOVE    LIMB_OF(rsp + distance_of_x), v1
    MOVE    LIMB_OF(rsp + distance_of_y), v0
%endmacro

%macro SCATTER_STEP 0
    vbroadcasti128 v0, LIMB_OF(rsp + distance_of_x)
    vbroadcasti128 v1, LIMB_OF(rsp + distance_of_x + LIMB / 2)
    MOVE    LIMB_OF(rsi), v0
    MOVE    LIMB_OF(rdx), v1
%endmacro

; FINISH body.  Calls that body of Fp, with all but r already in place, and gives each step its result.
%macro FINISH 1
    %if steps == 1
        mov     rdi, VARIABLE(list)
        mov     rdi, LISTED(0, 0)
        INVOKE  BODY(fp, %1)
    %else
        PASS    x
        INVOKE  BODY(fp, %1)
        mov     rdi, VARIABLE(list)
        mov     rsi, LISTED(0, 0)
        mov     rdx, LISTED(1, 0)
        EACH_LIMB LIMBS, SCATTER_STEP
    %endif
%endmacro

; Each takes a list of (r, a, b) for each step.  Magnitudes are as for the wide table's multiplication.
; Every factor is read before any result is written.
%macro PACKED_IN_FP2 0
KERNEL packed_mul%[steps], list
    LOCALS  x, y
    WIDES   terms
    PREPARE_FACTORS
    EACH_LIMB LIMBS, MUL_FACTORS_STEP
    PASS    terms, x, y
    mov     item_count, LANES
    INVOKE  BODY(fp, product)
    mov     item_count, LANES / 2
    POINT_AT rsi, terms
    lea     rdx, [rsi + WORD_ROW / 2]
    FINISH  reduce_sum
ENDKERNEL

KERNEL packed_sqr%[steps], list
    LOCALS  x, y
    PREPARE_FACTORS
    EACH_LIMB LIMBS, SQR_FACTORS_STEP
    ASSUME  2 * COMPLEX_LIMIT, x, y
    FIT     x, *, y, MAX_PRODUCT
    POINT_AT rsi, x
    POINT_AT rdx, y
    FINISH  mul
ENDKERNEL
%endmacro

%macro PACKED_ROUTINES 0
    OVER fp
    %assign steps 1
    %rep FIELD %+ _WAYS
        PACKED_IN_FP2
        %assign steps steps + 1
    %endrep
    OVER FIELD
%endmacro
