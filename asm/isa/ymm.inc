; The register layer for AVX2: eight 32-bit lanes in a ymm register.  isa/zmm.inc describes each
; macro.  A mask is a vector whose lanes are all ones or all zeros.
;
; Quadword k holds lane k in its low half and lane k + 4 in its high one.  So vpmuludq multiplies
; lanes 0 to 3 as they stand, and lanes 4 to 7 if it reads four bytes further on.

%define vector(=k) ymm %+ k
%assign REGISTERS 16
%assign FREE_REGISTERS 9
%define mask_1 ymm10
%define mask_2 ymm9
%define spare_ymm ymm13                 ; any macro here may overwrite it
%define spare_xmm xmm13
%define short_mask_ymm10 xmm10
%define short_mask_ymm9  xmm9
%define short_mask(mask) short_mask_ %+ mask
%assign UPPER_LANES 0xaa                ; for vpblendd: lanes 4 to 7
%assign ODD_WORDS 0xf5                  ; for vpshufd: the high half of each quadword, twice

section .rodata
align 32, db 0
lane_bits:      dd 1, 16, 2, 32, 4, 64, 8, 128
lane_positions: dd 0, 2, 4, 6, 1, 3, 5, 7
bytes_by_lane:  db 0, 4, 8, 12, 2, 6, 10, 14            ; from 16-bit words in the order of a vector
                times 8 db 0x80
bytes_by_position: db 0, 4, 1, 5, 2, 6, 3, 7
                times 8 db 0x80
section .text

%define MOVE           vmovdqa
%define MOVE_UNALIGNED vmovdqu
%define BITS_AND       vpand
%define BITS_AND_NOT   vpandn
%define BITS_OR        vpor
%define BITS_XOR       vpxor
%define LANE_ADD       vpaddd
%define LANE_SUB       vpsubd
%define LANE_SHL       vpslld
%define LANE_SAR       vpsrad
%define BROADCAST      vpbroadcastd

%macro WITH_CONSTANT 4
    vpbroadcastd spare_ymm, %4
    %1      %2, %3, spare_ymm
%endmacro

; ---- Masks

%macro SET_MASK 2
    vmovd   spare_xmm, %2
    vpbroadcastd %1, spare_xmm
    vpand   %1, %1, [lane_bits]
    vpcmpeqd %1, %1, [lane_bits]
%endmacro

%macro GET_MASK 2
    vextracti128 spare_xmm, %2, 1
    vpackssdw spare_xmm, short_mask(%2), spare_xmm
    vpshufb spare_xmm, spare_xmm, [bytes_by_lane]
    vpmovmskb %1, spare_xmm
%endmacro

%macro NEGATIVE_LANES 2
    vpsrad  %1, %2, 31
%endmacro

%macro ZERO_LANES 2
    vpxor   spare_xmm, spare_xmm, spare_xmm
    vpcmpeqd %1, %2, spare_ymm
%endmacro

%macro LANES_ABOVE 3
    WITH_CONSTANT vpcmpgtd, %1, %2, %3
%endmacro

%macro LANES_BELOW 3
    vpbroadcastd spare_ymm, %3
    vpcmpgtd %1, spare_ymm, %2
%endmacro

%macro BLEND 4
    vpblendvb %1, %3, %4, %2
%endmacro

%macro IN_LANES 4
    vpand   spare_ymm, %3, %4
    %1      %2, %2, spare_ymm
%endmacro

%macro KEEP_LANES 2
    vpand   %1, %1, %2
%endmacro

%macro BROADCAST_TO_LANES 3
    vpbroadcastd %1, %3
    KEEP_LANES %1, %2
%endmacro

; ---- Permutations

%macro SET_PERMUTATION 2
    vmovq   xmm%1, %2
    vpshufb xmm%1, xmm%1, [bytes_by_position]
    vpmovzxbd ymm%1, xmm%1
    vpermd  ymm%1, ymm%1, [lane_positions]
%endmacro

%macro PERMUTE_INTO_LANES 4
    vpermd  spare_ymm, %3, %4
    BLEND   %1, %2, %1, spare_ymm
%endmacro

%macro PREPARE_BUTTERFLIES 0
%endmacro

%macro LANE_BUTTERFLY 4
    %if %1 == 1
        vpshufd %4, %3, 0x4e
        %assign %%second 0xcc
    %else
        vperm2i128 %4, %3, %3, 1
        %assign %%second 0xf0
    %endif
    vpaddd  %2, %4, %3
    vpsubd  %4, %4, %3
    vpblendd %2, %2, %4, %%second
%endmacro

; ---- Signed 64-bit integers

%macro BROADCAST_QUADWORD 2
    vmovq   spare_xmm, %2
    vpbroadcastq %1, spare_xmm
%endmacro

%macro QUADWORD_SAR 2
    vpsrad  spare_ymm, %1, MIN(%2, 31)
    %if %2 == 63
        vpshufd %1, spare_ymm, ODD_WORDS
    %else
        vpsrlq  %1, %1, %2
        vpblendd %1, %1, spare_ymm, UPPER_LANES
    %endif
%endmacro
