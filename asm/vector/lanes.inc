; What moves whole limbs between vectors and lanes, whatever a limb means.
; Secret masks only ever blend registers: no load or store is masked by one.

%define vector(=k) zmm %+ k

; In a narrow table, item k stands in lanes 2k and 2k + 1, and again every 2 * WIDTH lanes.
%define FIRST_LANES (0x55 & ((1 << (2 * WIDTH)) - 1))

; k1 = the lanes of the items in the mask.
%macro PREPARE_MASK 1
    %if NARROW
        mov     eax, FIRST_LANES
        pdep    %1, %1, eax
        imul    %1, 0xff / FIRST_LANES
    %endif
    kmovb   k1, %1
%endmacro

; eax = the items whose lanes are all in the mask eax.
%macro ITEMS_OF_LANES 0
    %if NARROW
        mov     ecx, eax
        shr     ecx, 1
        and     eax, ecx
        mov     ecx, FIRST_LANES
        pext    eax, eax, ecx
    %endif
%endmacro

%macro LANE_MASK 2                      ; mask register, constant
    mov     eax, %2
    kmovb   %1, eax
%endmacro

; ---- Steps for EACH_LIMB

%macro COPY_STEP 2
    vmovdqa64 zmm0, LIMB_OF(%2)
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro CLEAR_STEP 1
    vpxor   xmm0, xmm0, xmm0
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro CONSTANT_STEP 2
    vpbroadcastq zmm0{k1}{z}, WORD_OF(%2)
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro SELECT_STEP 3
    vmovdqa64 zmm0, LIMB_OF(%2)
    vmovdqa64 zmm1, LIMB_OF(%3)
    vpblendmq zmm0{k1}, zmm1, zmm0
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro CSWAP_STEP 2
    vmovdqa64 zmm0, LIMB_OF(%1)
    vmovdqa64 zmm1, LIMB_OF(%2)
    vpblendmq zmm2{k1}, zmm0, zmm1
    vpblendmq zmm3{k1}, zmm1, zmm0
    vmovdqa64 LIMB_OF(%1), zmm2
    vmovdqa64 LIMB_OF(%2), zmm3
%endmacro

%macro SHUFFLE_STEP 2
    vmovdqa64 zmm0, LIMB_OF(%1)
    vmovdqa64 zmm1, LIMB_OF(%2)
    vpermq  zmm0{k1}, zmm2, zmm1
    vmovdqa64 LIMB_OF(%1), zmm0
%endmacro

%macro GATHER_BITS_STEP 1
    vporq   zmm0, zmm0, LIMB_OF(%1)
%endmacro

%macro CORE_CONSTANT 1
    LANE_MASK k1, 0xff / (1 + 2 * (NARROW && DEGREE == 2))      ; the lanes of re
    EACH_LIMB LIMBS, CONSTANT_STEP %1, rsi
%endmacro

%macro CORE_SHUFFLE 0                   ; (r, a, from, mask, vectors)
    vmovq   xmm2, rdx
    vpmovzxbq zmm2, xmm2
    kmovb   k1, ecx
%%next:
    sub     r8, 1
    jc      %%done
    EACH_LIMB LIMBS, SHUFFLE_STEP rdi, rsi
    add     rdi, FP_BYTES
    add     rsi, FP_BYTES
    jmp     %%next
%%done:
%endmacro

%macro BEGIN_BLANK_TEST 0
    vpxor   xmm0, xmm0, xmm0
%endmacro

%macro END_BLANK_TEST 0
    %if DOUBLES
        vpaddq  zmm0, zmm0, zmm0        ; drops the sign of -0
    %endif
    vptestnmq k1, zmm0, zmm0
    kmovb   eax, k1
    ITEMS_OF_LANES
%endmacro
