; Sums in unsigned limbs of RADIX bits.  Every result is fully carried, since vpmadd52 reads only 52
; bits of a limb.

%define TRIMMED(weight) (((weight) + 1) / 2)
%define LIMB_ADD vpaddq
%define LIMB_SUB vpsubq
%define low_bits_mask zmm31
%define carry_of(stream) vector(28 - (stream))

%macro PREPARE_CARRIES 0
    vpbroadcastq low_bits_mask, [limb_mask]
%endmacro

; CARRY limb, stream, index.  Takes the carry of the limb before, and leaves its own.  Two streams
; may run at once.
%macro CARRY 3
    %if %3
        vpaddq  %1, %1, carry_of(%2)
    %endif
    %if %3 < LIMBS - 1
        vpsraq  carry_of(%2), %1, RADIX
        vpandq  %1, %1, low_bits_mask
    %endif
%endmacro

; KEEP_POSITIVE result, limb, address.  Adds a limb of a multiple of p.
%macro KEEP_POSITIVE 3
    vpaddq  %1, %2, [%3]{1to8}
%endmacro

; NEGATE_LANES limb, mask register, address, index.  Takes those lanes from a multiple of p.
%macro NEGATE_LANES 4
    vpbroadcastq zmm30, [%3]
    vpsubq  %1{%2}, zmm30, %1
    CARRY   %1, 0, %4
%endmacro

%macro CORE_TRIM 1
    %assign %%i 0
    %rep LIMBS
        vmovdqa64 vector(%%i), [%1 + LIMB * %%i]
        vpsubq  vector(%%i), vector(%%i), [rsi + 8 * %%i]{1to8}
        CARRY   vector(%%i), 0, %%i
        %assign %%i %%i + 1
    %endrep
    vpmovq2m k1, vector(LIMBS - 1)
    %assign %%i 0
    %rep LIMBS
        vmovdqa64 zmm30, [%1 + LIMB * %%i]
        vpblendmq zmm30{k1}, vector(%%i), zmm30
        vmovdqa64 [%1 + LIMB * %%i], zmm30
        %assign %%i %%i + 1
    %endrep
%endmacro
