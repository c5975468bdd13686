; The CSIDH module, over Fp only.

%include "curve/shared.inc"
%include "isogeny/shared.inc"

%macro MODULE_KERNELS 0
    %if MAY_BE_3_MOD_4
        %include "csidh/addition_chains.inc"
        %if VECTOR && !NARROW
            %include "csidh/across.inc"
        %endif
        %include "csidh/elligator.inc"
        %include "csidh/biquad.inc"
    %endif
%endmacro
