; The theta module, over Fp2 only: (2,2)-isogenies in theta coordinates of level 2 (Dartois, Maino,
; Pope and Robert), and the bases of SQIsign.  It has no narrow layouts.

%include "curve/shared.inc"
%include "theta/coordinates.inc"

%macro MODULE_KERNELS 0
    %if !NARROW
        %assign ACROSS 0
        %include "theta/surfaces.inc"
        %include "theta/radicals.inc"
        %include "theta/gluing.inc"
        %include "theta/splitting.inc"
        %include "theta/hints.inc"
        %if VECTOR
            %assign ACROSS 1
            %include "theta/surfaces.inc"
        %endif
    %endif
%endmacro
