; What the isogeny module shares with those above it.  isogeny/terms.inc has the mathematics.

%define GIANTS TYPED {s, d, w, u},
%define BABIES TYPED {of_s, of_d, w, of_u},

; BIQUADRATIC sum, dif, giant, baby.  The product of the pairs of P + Q and P - Q.  3M.
; A narrow layout packs the products of a sum; the others over Fp share their reduction.
%macro BIQUADRATIC 4
    %if WAYS || DEGREE == 2
        LOCALS  common, s, d
        MUL     common, %3.u, %4.of_u
        MUL2    s, %3.s, %4.of_s,   d, %3.d, %4.of_d
        ADD     %1, common, d
        ADD     %2, common, s
    %else
        WIDES   common
        PRODUCT common, %3.u, %4.of_u
        MULADD  %1, %3.d, %4.of_d, common
        MULADD  %2, %3.s, %4.of_s, common
    %endif
%endmacro
