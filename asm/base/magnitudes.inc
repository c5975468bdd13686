; The half of the bounds proof that follows the formulas.
;
; Each operand has a magnitude (c/field/table.h), known at assembly time.  Sums are left unreduced while
; they stay within the limits that asm/gen proved.  Beyond them a weak reduction is inserted, and where
; none can help the build fails.  Whatever is written to an argument is reduced to magnitude 1.

; The magnitude after one weak reduction.  Signed limbs lose the nearest multiple of p, and unsigned
; ones a fixed multiple, if they can.
%if DOUBLES
    %define WEAKLY_REDUCED(magnitude) 1
%else
    %define WEAKLY_REDUCED(magnitude) (((magnitude) + 1) / 2)
%endif

; That of a Hadamard transform, which reduces its sums where four values have no room.
%assign HADAMARD_MAGNITUDE 1 + 3 * (MAX_MAGNITUDE >= 4)

%macro POINT_AT_MULTIPLE 2              ; register, magnitude
    %if !DOUBLES
        CONSTANT_AT %1, multiples + 8 * LIMBS * (%2)
    %endif
%endmacro

%macro WEAK_REDUCE 1                    ; once, in place
    %if looping
        %fatal %1 is not reduced in a loop
    %endif
    %assign magnitude_of_%1 WEAKLY_REDUCED(magnitude_of_%1)
    PASS    %1
    POINT_AT_MULTIPLE rsi, magnitude_of_%1
    STEP    weak_reduce
%endmacro

%macro REDUCE_TO 2                      ; operand, greatest magnitude
    %rep MAX_MAGNITUDE
        %if magnitude_of_%1 <= %2
            %exitrep
        %elif slot_of_%1
            %fatal the magnitude of %1 is too large, and it belongs to the caller
        %endif
        WEAK_REDUCE %1
    %endrep
%endmacro

%macro FIT 4                            ; a, operator, b, limit: reduces the larger until they fit
    %rep 2 * MAX_MAGNITUDE
        %if magnitude_of_%1 == 0 || magnitude_of_%3 == 0
            %fatal %1 or %3 is read before it is written
        %elif (magnitude_of_%1 %2 magnitude_of_%3) <= (%4)
            %exitrep
        %elif MAX(magnitude_of_%1, magnitude_of_%3) == 1
            %fatal no room for %1 %2 %3
        %elif magnitude_of_%1 >= magnitude_of_%3
            REDUCE_TO %1, magnitude_of_%1 - 1
        %else
            REDUCE_TO %3, magnitude_of_%3 - 1
        %endif
    %endrep
%endmacro

%macro WRITTEN 2                        ; operand, magnitude
    %assign magnitude_of_%1 %2
    %if slot_of_%1 || looping
        %rep MAX_MAGNITUDE
            %if magnitude_of_%1 == 1
                %exitrep
            %endif
            WEAK_REDUCE %1
        %endrep
    %endif
%endmacro
