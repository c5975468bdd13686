; The CSIDH module, over Fp only.

%include "curve/shared.inc"
%include "isogeny/shared.inc"

%macro MODULE_KERNELS 0
    %if TWO_ADICITY == 1
        %include "csidh/addition_chains.inc"
        %include "csidh/elligator.inc"
        %include "csidh/biquad.inc"
    %endif
%endmacro
