; One prime on one back end: its field core, then a table of kernels for each degree and layout.
; The build defines PRIME and BACKEND, and includes the prime's constants first.

%xdefine OBJECT velu8_%[PRIME]_%[BACKEND]

%include "backend.inc"
%include "abi.inc"
%include "formula/operands.inc"
%include "formula/weights.inc"
%include "formula/calls.inc"
%include "formula/steps.inc"
%include "table.inc"
%include "limbs.inc"
%include "plain/operations.inc"
%include "plain/regroup.inc"
%include "field/constants.inc"
%include "field/montgomery.inc"

%if VECTOR
    %include "vector/lanes.inc"
    %if DOUBLES
        %include "fma/linear.inc"
    %else
        %include "vector/unsigned.inc"
    %endif
    %include "vector/core.inc"
    %include "vector/words.inc"
%else
    %include "scalar/row.inc"
    %include "scalar/linear.inc"
%endif

%if HALVES
    %include "avx2/multiply.inc"
%elif BLOCK
    %include "looped/multiply.inc"
%elif VECTOR
    %include "vector/scan.inc"
    %include "vector/cache.inc"
    %if DOUBLES
        %include "fma/multiply.inc"
    %else
        %include "ifma/multiply.inc"
    %endif
    %include "vector/narrow.inc"
%else
    %include "scalar/multiply.inc"
%endif

%macro CURVE_KERNELS 0
    %include "curve/model.inc"
    %include "curve/points.inc"
    %include "curve/ladders.inc"
    %include "curve/isogenies.inc"
    %include "curve/velu.inc"
    %include "curve/chains.inc"
    %if DEGREE == 1 || !NARROW
        %include "curve/biquad.inc"
    %endif
    %if !NARROW
        %include "poly/leaves.inc"
        %include "poly/factors.inc"
    %endif
    %if DEGREE == 2
        %include "curve/origin.inc"
    %elif TWO_ADICITY == 1
        %include "curve/elligator.inc"
        %include "curve/csidh.inc"
    %endif
%endmacro

BEGIN_TABLE fp, 1, LANES
    %include "field/limbwise.inc"
    MULTIPLIER_ROUTINES
    CONVERSION_ROUTINES
    %include "field/common.inc"
    %include "field/fp.inc"
    %include "field/sums.inc"
    CURVE_KERNELS
END_TABLE

%assign HAS_FP2 TWO_ADICITY == 1

%if HAS_FP2
BEGIN_TABLE fp2, 2, LANES
    %include "field/limbwise.inc"
    %include "field/common.inc"
    %include "field/fp2.inc"
    %include "field/sums.inc"
    CURVE_KERNELS
END_TABLE
%endif

%macro NARROW_TABLE 3
BEGIN_TABLE %1, %2, %3
    %include "field/limbwise.inc"
    NARROW_ROUTINES
    %include "field/common.inc"
    %include "field/narrow.inc"
    CURVE_KERNELS
END_TABLE
%endmacro

%if VECTOR && !HALVES && !BLOCK
    NARROW_TABLE fpx1, 1, 1
    NARROW_TABLE fpx2, 1, 2
    NARROW_TABLE fpx4, 1, 4
    %if HAS_FP2
        NARROW_TABLE fp2x1, 2, 1
        NARROW_TABLE fp2x2, 2, 2
        NARROW_TABLE fp2x4, 2, 4
    %endif
%endif
