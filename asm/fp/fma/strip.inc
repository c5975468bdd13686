; The rows of fp/looped/ in doubles.  A row writes each column's two accumulators one register down, so
; that the window moves without a copy.  The top position holds nothing between rows.

%include "fp/fma/limb.inc"

%define window_at(j) vector(j)
%define high_at(j)   vector(BLOCK + (j))
%define bias      zmm23                 ; rounder / 2^RADIX
%define lowest_high zmm22
%define low_half  zmm27

%define ADD_MULTIPLE vfmadd231pd

%macro PREPARE_STRIPS 0
    PREPARE_CARRIES
    vbroadcastsd bias, [integer_rounder]
%endmacro

%macro CLEAR_WINDOW 0
    vxorpd  column_carry, column_carry, column_carry
    %assign %%j 0
    %rep BLOCK
        vxorpd  window_at(%%j), window_at(%%j), window_at(%%j)
        vmovapd high_at(%%j), rounder
        %assign %%j %%j + 1
    %endrep
%endmacro

%macro TAKE_STRIP 1                     ; bytes of a limb
    %assign strip_stride %1
%endmacro

; ROW_PRODUCT new high, low half, old high, x, address of y, bytes of y.
%macro ROW_PRODUCT 6
    LOAD_LIMB %1, %5, %6
    %if %6 == LIMB
        LIMB_PRODUCT %1, %2, %3, %4, [%5]
    %else
        LIMB_PRODUCT %1, %2, %3, %4, [%5]{1to8}
    %endif
%endmacro

%macro TAKE_DIGIT 0                     ; the low half of the column times -1/p
    ROW_PRODUCT lowest_high, row_factor, rounder, lowest_column, modulus_inverse, 8
%endmacro

; Adding the column to its high accumulator moves its excess there, and that is the carry.
%macro CARRY_FROM 1
    vaddpd  column_carry, %1, lowest_column
    vsubpd  low_half, %1, column_carry
    vaddpd  lowest_column, lowest_column, low_half
    vfmsub213pd column_carry, down, bias
%endmacro

%macro CLOSE_COLUMN 1
    CARRY_FROM high_at(%1)
%endmacro

; ADD_ROW width, what goes to [rdi]: the column or the factor.
%macro ADD_ROW 2
    %ifidn %2, factor                   ; the column becomes a multiple of 2^RADIX, so this is exact
        vfmadd231pd lowest_column, row_factor, [rsi]{1to8}
        vmovapd column_carry, high_at(0)
        vfmsub213pd column_carry, down, bias
        vfmadd231pd column_carry, lowest_column, down
    %else
        ROW_PRODUCT lowest_high, low_half, high_at(0), row_factor, rsi, strip_stride
        vaddpd  lowest_column, lowest_column, low_half
        CARRY_FROM lowest_high
    %endif
    %assign %%j 1
    %rep %1 - 1
        %xdefine %%y rsi + strip_stride * %%j
        %if %%j < %1 - 1
            ROW_PRODUCT high_at(%%j - 1), low_half, high_at(%%j), row_factor, %%y, strip_stride
            vaddpd  window_at(%%j - 1), window_at(%%j), low_half
        %else
            ROW_PRODUCT high_at(%%j - 1), window_at(%%j - 1), rounder, row_factor, %%y, strip_stride
        %endif
        %assign %%j %%j + 1
    %endrep
    KEEP_ROW %2
%endmacro

%macro ADD_SQUARE 3                     ; low column, high column, limb, which is at rsi too
    ROW_PRODUCT lowest_high, low_half, rounder, %3, rsi, LIMB
    vfmsub213pd lowest_high, down, bias
    vaddpd  %1, %1, low_half
    vaddpd  %2, %2, lowest_high
%endmacro
