; The isogeny module: Velu's formulas, and the factors of square-root Velu.

%include "curve/shared.inc"
%include "isogeny/shared.inc"

%macro MODULE_KERNELS 0
    %include "isogeny/velu.inc"
    %if DEGREE == 1 || !NARROW
        %include "isogeny/terms.inc"
    %endif
    %if !NARROW
        %include "isogeny/factors.inc"
    %endif
%endmacro
