; The field module: a back end's core, and Fp or Fp2 on top of it.

%include "isa/limbs.inc"
%include "isa/integers.inc"
%include "isa/regroup.inc"
%include "fp/montgomery.inc"

%if VECTOR
    %include "isa/lanes.inc"
    %if DOUBLES
        %include "fp/fma/linear.inc"
    %else
        %include "fp/vector/unsigned.inc"
    %endif
    %include "fp/vector/core.inc"
    %include "fp/vector/words.inc"
%else
    %include "fp/scalar/row.inc"
    %include "fp/scalar/linear.inc"
%endif

%if VECTOR && !HALVES && !BLOCK
    %include "fp/vector/scan.inc"
    %include "fp/vector/cache.inc"
    %if DOUBLES
        %include "fp/fma/multiply.inc"
    %else
        %include "fp/ifma/multiply.inc"
    %endif
    %include "field/packed.inc"
%elif DEGREE == 2 && HALVES
    %include "fp/avx2/packed.inc"
%elif DEGREE == 2                       ; every product is one of Fp's object
%elif HALVES
    %include "fp/avx2/multiply.inc"
%elif BLOCK
    %include "fp/looped/multiply.inc"
%else
    %include "fp/scalar/multiply.inc"
%endif

%include "field/hadamard.inc"

%macro MODULE_KERNELS 0
    %include "field/limbwise.inc"
    %include "field/common.inc"
    %if NARROW
        PACKED_ROUTINES
        %include "field/narrow.inc"
    %elif DEGREE == 1
        MULTIPLIER_ROUTINES
        CONVERSION_ROUTINES
        %include "field/fp.inc"
        %include "field/sums.inc"
        %if VECTOR && MAY_BE_3_MOD_4
            ADDSUB_ACROSS_ROUTINE
        %endif
    %else
        %include "field/fp2.inc"
        %include "field/sums.inc"
        %if THETA
            HADAMARD_ROUTINES
        %endif
    %endif
    %if !NARROW
        %include "field/small.inc"
    %endif
%endmacro
