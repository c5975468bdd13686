; The pairing module, over Fp2 only: cubical arithmetic, the unit circle, and points with their y.
; Its curves have c24 = 1, as affine_curve makes them.  A narrow layout has only the first.

%include "curve/shared.inc"

%macro MODULE_KERNELS 0
    %include "pairing/cubical.inc"
    %if !NARROW
        %include "pairing/units.inc"
        %include "pairing/points.inc"
    %endif
%endmacro
