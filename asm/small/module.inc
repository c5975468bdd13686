; The module of small degrees: isomorphisms, and isogenies of degree 2, 3 and 4.

%include "curve/shared.inc"

%define MAPS TYPED {k0, k1, k2},

%macro MODULE_KERNELS 0
    %include "small/isogenies.inc"
    %include "small/origin.inc"
    %include "small/isomorphisms.inc"
%endmacro
