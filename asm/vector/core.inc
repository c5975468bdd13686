; The routines of Fp that both vector cores build from their own macros.

; r = a + b and r = a - b, limb by limb, with the carry running behind.
%macro CORE_ADD 3
    %assign %%i 0
    %rep LIMBS
        vmovdqa64 zmm0, [%2 + LIMB * %%i]
        LIMB_ADD zmm0, zmm0, [%3 + LIMB * %%i]
        CARRY   zmm0, 0, %%i
        vmovdqa64 [%1 + LIMB * %%i], zmm0
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro CORE_SUB 3
    %assign %%i 0
    %rep LIMBS
        vmovdqa64 zmm0, [%2 + LIMB * %%i]
        LIMB_SUB zmm0, zmm0, [%3 + LIMB * %%i]
        KEEP_POSITIVE zmm0, zmm0, rcx + 8 * %%i
        CARRY   zmm0, 0, %%i
        vmovdqa64 [%1 + LIMB * %%i], zmm0
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro CORE_ROUTINES 0
    MULTIPLIER_ROUTINES
    CONVERSION_ROUTINES
%endmacro
