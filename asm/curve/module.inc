; The curve module: x-only arithmetic on Montgomery curves.

%include "curve/shared.inc"

%macro MODULE_KERNELS 0
    %include "curve/model.inc"
    %include "curve/points.inc"
    %include "curve/ladders.inc"
    %include "curve/pairs.inc"
    %if !NARROW
        %include "curve/differences.inc"
    %endif
%endmacro
