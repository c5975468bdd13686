; The rows of fp/looped/ with vpmadd52, in radix 2^52.  The strip stays in registers.

%include "fp/ifma/madd.inc"

%define strip_at(j)  vector(j)
%define window_at(j) vector(BLOCK + (j))

%define PREPARE_STRIPS PREPARE_CARRIES
%define ADD_MULTIPLE MADD_LO

%macro CLEAR_WINDOW 0
    vpxord  column_carry, column_carry, column_carry
    %assign %%j 0
    %rep BLOCK
        vpxord  window_at(%%j), window_at(%%j), window_at(%%j)
        %assign %%j %%j + 1
    %endrep
%endmacro

%macro TAKE_STRIP 1                     ; bytes of a limb
    %assign %%j 0
    %rep BLOCK
        LOAD_LIMB strip_at(%%j), rsi + %1 * %%j, %1
        %assign %%j %%j + 1
    %endrep
%endmacro

%macro TAKE_DIGIT 0
    vpbroadcastq zmm29, [modulus_inverse]
    vpxord  row_factor, row_factor, row_factor
    MADD_LO row_factor, lowest_column, zmm29
%endmacro

%macro CLOSE_COLUMN 1
    vpsraq  column_carry, lowest_column, RADIX
    vpandq  lowest_column, lowest_column, low_bits_mask
%endmacro

; ADD_ROW width, what goes to [rdi]: the column or the factor.  The copies cost no port.
%macro ADD_ROW 2
    MADD_LO lowest_column, row_factor, strip_at(0)
    %assign %%j 0
    %rep %1
        %if %%j < %1 - 1
            vmovdqa64 window_at(%%j), window_at(%%j + 1)
            MADD_LO window_at(%%j), row_factor, strip_at(%%j + 1)
        %else
            vpxord  window_at(%%j), window_at(%%j), window_at(%%j)
        %endif
        MADD_HI window_at(%%j), row_factor, strip_at(%%j)
        %assign %%j %%j + 1
    %endrep
    CLOSE_COLUMN 0
    KEEP_ROW %2
%endmacro

%macro ADD_SQUARE 3                     ; low column, high column, limb
    MADD_LO %1, %3, %3
    MADD_HI %2, %3, %3
%endmacro
