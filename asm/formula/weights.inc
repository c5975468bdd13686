; The half of the bounds proof that follows the formulas.
;
; Each operand has a weight (c/table.h), known at assembly time.  Sums are left unreduced while they
; stay within the limits that asm/constants proved; beyond them a trim is inserted, and where none can
; help the build fails.  Whatever is written to an argument is trimmed to weight 1.

%macro POINT_AT_MULTIPLE 2              ; register, weight
    %if !DOUBLES
    lea     %1, [multiples + 8 * LIMBS * (%2)]
    %endif
%endmacro

%macro TRIM 1                           ; one step down, in place
    %if looping
        %fatal %1 is not reduced in a loop
    %endif
    %assign weight_of_%1 TRIMMED(weight_of_%1)
    PASS    %1
    POINT_AT_MULTIPLE rsi, weight_of_%1
    INVOKE  BODY(GROUND, trim)
%endmacro

%macro LIGHTEN 2                        ; operand, greatest weight
    %rep MAX_WEIGHT
        %if weight_of_%1 <= %2
            %exitrep
        %elif slot_of_%1
            %fatal the argument %1 is too heavy, and belongs to the caller
        %endif
        TRIM %1
    %endrep
%endmacro

%macro FIT 4                            ; a, operator, b, limit: lightens the heavier until they fit
    %rep 2 * MAX_WEIGHT
        %if weight_of_%1 == 0 || weight_of_%3 == 0
            %fatal %1 or %3 is read before it is written
        %elif (weight_of_%1 %2 weight_of_%3) <= (%4)
            %exitrep
        %elif MAX(weight_of_%1, weight_of_%3) == 1
            %fatal no room for %1 %2 %3
        %elif weight_of_%1 >= weight_of_%3
            LIGHTEN %1, weight_of_%1 - 1
        %else
            LIGHTEN %3, weight_of_%3 - 1
        %endif
    %endrep
%endmacro

%macro WRITTEN 2                        ; operand, weight
    %assign weight_of_%1 %2
    %if slot_of_%1 || looping
        %rep MAX_WEIGHT
            %if weight_of_%1 == 1
                %exitrep
            %endif
            TRIM %1
        %endrep
    %endif
%endmacro
