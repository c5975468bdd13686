; One prime on one back end: its field core, then a table of kernels for each degree and layout.
; The build defines PRIME and BACKEND, and includes the prime's constants first.

%xdefine OBJECT velu8_%[PRIME]_%[BACKEND]

%include "backend.inc"
%include "abi.inc"
%include "formula.inc"
%include "table.inc"
%include "field/constants.inc"
%include "field/montgomery.inc"

%if VECTOR
    %include "vector/lanes.inc"
    %include "vector/scan.inc"
    %if DOUBLES
        %include "fma/linear.inc"
        %include "fma/multiply.inc"
    %else
        %include "ifma/linear.inc"
        %include "ifma/multiply.inc"
    %endif
    %include "vector/words.inc"
    %include "vector/core.inc"
    %include "vector/narrow.inc"
%else
    %include "scalar/row.inc"
    %include "scalar/linear.inc"
    %include "scalar/multiply.inc"
%endif

%macro CURVE_KERNELS 0
    %include "curve/model.inc"
    %include "curve/points.inc"
    %include "curve/ladders.inc"
    %include "curve/isogenies.inc"
    %include "curve/velu.inc"
    %include "curve/chains.inc"
    %if DEGREE == 1
        %include "curve/elligator.inc"
        %include "curve/csidh.inc"
    %else
        %include "curve/origin.inc"
    %endif
%endmacro

BEGIN_TABLE fp, 1, LANES
    %include "field/limbwise.inc"
    CORE_ROUTINES
    %include "field/common.inc"
    %include "field/fp.inc"
    CURVE_KERNELS
END_TABLE

BEGIN_TABLE fp2, 2, LANES
    %include "field/limbwise.inc"
    %include "field/common.inc"
    %include "field/fp2.inc"
    CURVE_KERNELS
END_TABLE

%macro NARROW_TABLE 3
BEGIN_TABLE %1, %2, %3
    %include "field/limbwise.inc"
    NARROW_ROUTINES
    %include "field/common.inc"
    %include "field/narrow.inc"
    CURVE_KERNELS
END_TABLE
%endmacro

%if VECTOR
    NARROW_TABLE fpx1, 1, 1
    NARROW_TABLE fpx2, 1, 2
    NARROW_TABLE fpx4, 1, 4
    NARROW_TABLE fp2x1, 2, 1
    NARROW_TABLE fp2x2, 2, 2
    NARROW_TABLE fp2x4, 2, 4
%endif
