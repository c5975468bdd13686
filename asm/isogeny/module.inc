; The isogeny module: degrees 2, 3 and 4, Velu's formulas, and the factors of square-root Velu.

%include "curve/shared.inc"
%include "isogeny/shared.inc"

%define MAPS TYPED {k0, k1, k2},

%macro MODULE_KERNELS 0
    %include "isogeny/small.inc"
    %include "isogeny/velu.inc"
    %if DEGREE == 2
        %include "isogeny/origin.inc"
    %endif
    %if DEGREE == 1 || !NARROW
        %include "isogeny/terms.inc"
    %endif
    %if !NARROW
        %include "isogeny/factors.inc"
    %endif
%endmacro
