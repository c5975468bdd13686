; The polynomial module.  A narrow layout has no unreduced sums, and so none of its kernels.

%macro MODULE_KERNELS 0
    %if !NARROW
        %include "poly/leaves.inc"
    %endif
%endmacro
