; The pairing module, over Fp2 only: cubical arithmetic, the unit circle, and points with their y.
; Its curves have c24 = 1, as affine_curve makes them.  It has no narrow layouts.

%include "curve/shared.inc"

%macro MODULE_KERNELS 0
    %if !NARROW
        %include "pairing/cubical.inc"
        %include "pairing/units.inc"
        %include "pairing/points.inc"
    %endif
%endmacro
