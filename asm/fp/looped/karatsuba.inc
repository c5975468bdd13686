; Levels of Karatsuba's method.  A core supplies the product at the bottom, ADD_HALVES and COMBINE.

; KARATSUBA name, the name for half the size, limbs, factors.  With X for half of the limbs,
;
;   (a0 + a1 X)(b0 + b1 X) = a0 b0 + ((a0 + a1)(b0 + b1) - a0 b0 - a1 b1) X + a1 b1 X^2.
;
; The sum of two halves has room for one more limb.  A core that carries the sum puts the last carry
; there, and its COMBINE multiplies that out.
%macro KARATSUBA 4
KERNEL %1, wide, a, b
    %assign %%half %3 / 2
    MEMBERS wide, 2 * WORD_ROW * %%half, low, high
    MEMBERS a, LIMB * %%half, low, high
    MEMBERS b, LIMB * %%half, low, high
    RESERVE LIMB * (%%half + 1), a_sum
    RESERVE 2 * WORD_ROW * %%half, middle
    PASS    a_sum, a
    ADD_HALVES %%half
    %if %4 == 2
        RESERVE LIMB * (%%half + 1), b_sum
        PASS    b_sum, b
        ADD_HALVES %%half
    %else
        DEFINE_OPERAND b_sum, 0, distance_of_a_sum, 1
    %endif
    HALF_PRODUCT %2, %4, wide.low, a.low, b.low
    HALF_PRODUCT %2, %4, wide.high, a.high, b.high
    HALF_PRODUCT %2, %4, middle, a_sum, b_sum
    PASS    wide, middle, a_sum, b_sum
    COMBINE %%half
ENDKERNEL
%endmacro

%macro HALF_PRODUCT 5                   ; name, factors, wide, a, b
    PASS    %3, %4
    %if %2 == 2
        POINT_AT rdx, %5
    %endif
    INVOKE  BODY(FIELD, %1)
%endmacro

; PRODUCT_LEVELS name, strips, levels, factors.  The routine for all the limbs has the name itself.
%macro PRODUCT_LEVELS 4
    %assign %%level %3
    %rep %3 + 1
        %assign %%limbs LIMBS >> %%level
        %if %%level
            %xdefine %%name %1_%[%%limbs]
        %else
            %xdefine %%name %1
        %endif
        %if %%level == %3
            ROUTINE %%name
                %2      %%limbs
            ENDROUTINE
        %else
            KARATSUBA %%name, %%below, %%limbs, %4
        %endif
        %xdefine %%below %%name
        %assign %%level %%level - 1
    %endrep
%endmacro
