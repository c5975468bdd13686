; The register layer for AVX-512: eight 64-bit lanes in a zmm register, with masks in k registers.
; isa/ymm.inc has the same names for AVX2, and fp/vector/ is written in them.

%define vector(=k) zmm %+ k
%assign REGISTERS 32
%assign FREE_REGISTERS 24               ; from vector(0) up, while carries and masks are in use
%define mask_1 k1
%define mask_2 k2

%define MOVE           vmovdqa64
%define MOVE_UNALIGNED vmovdqu64
%define BITS_AND       vpandq
%define BITS_AND_NOT   vpandnq
%define BITS_OR        vporq
%define BITS_XOR       vpxorq
%define LANE_ADD       vpaddq
%define LANE_SUB       vpsubq
%define LANE_SHL       vpsllq
%define LANE_SAR       vpsraq
%define BROADCAST      vpbroadcastq

%macro WITH_CONSTANT 4                  ; operation, r, a, a word in memory for every lane
    %1      %2, %3, %4{1to8}
%endmacro

; ---- Masks

%define SET_MASK kmovb                  ; mask, a bit for each lane in a 32-bit register
%define GET_MASK kmovb                  ; the reverse
%define NEGATIVE_LANES vpmovq2m         ; mask, a

%macro ZERO_LANES 2                     ; mask, a
    vptestnmq %1, %2, %2
%endmacro

%macro LANES_ABOVE 3                    ; mask, a, a signed word in memory
    vpcmpgtq %1, %2, %3{1to8}
%endmacro

%macro LANES_BELOW 3
    vpcmpltq %1, %2, %3{1to8}
%endmacro

%macro BLEND 4                          ; r, mask, the value outside it, the value in it
    vpblendmq %1{%2}, %3, %4
%endmacro

%macro IN_LANES 4                       ; LANE_ADD or LANE_SUB, r, mask, b:  r += b or r -= b there
    %1      %2{%3}, %2, %4
%endmacro

%macro KEEP_LANES 2                     ; r, mask.  The other lanes become zero.
    vmovdqa64 %1{%2}{z}, %1
%endmacro

%macro BROADCAST_TO_LANES 3             ; r, mask, a word in memory.  Likewise.
    vpbroadcastq %1{%2}{z}, %3
%endmacro

; ---- Permutations

%macro SET_PERMUTATION 2                ; number of a vector, a lane's index in each byte of a register
    vmovq   xmm%1, %2
    vpmovzxbq zmm%1, xmm%1
%endmacro

%macro PERMUTE_INTO_LANES 4             ; r, mask, permutation, a
    vpermq  %1{%2}, %3, %4
%endmacro

%macro PREPARE_BUTTERFLIES 0
    LANE_MASK k2, 0xaa
    LANE_MASK k3, 0xcc
%endmacro

; LANE_BUTTERFLY distance, r, a, a spare vector.  Limbs (a, b), one or two lanes apart, become
; (a + b, a - b).  The three vectors differ.
%macro LANE_BUTTERFLY 4
    %if %1 == 1
        vpermilpd %4, %3, 0x55
        %define %%second k2
    %else
        vpermpd %4, %3, 0x4e
        %define %%second k3
    %endif
    LIMB_ADD %2, %4, %3
    LIMB_SUB %2{%%second}, %4, %3
%endmacro

; ---- Signed 64-bit integers, for isa/integers.inc

%define BROADCAST_QUADWORD vpbroadcastq ; r, a general register

%macro QUADWORD_SAR 2                   ; r, a count of 63, or of 32 at most
    vpsraq  %1, %1, %2
%endmacro
