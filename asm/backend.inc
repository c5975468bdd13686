; What BACKEND means to the code above the field cores.

%assign VECTOR 0
%assign DOUBLES 0
%assign ADX 0
%ifidn BACKEND, ifma
    %assign VECTOR 1
%elifidn BACKEND, fma
    %assign VECTOR 1
    %assign DOUBLES 1
%elifidn BACKEND, adx
    %assign ADX 1
%elifnidn BACKEND, base
    %fatal BACKEND must be ifma, fma, adx or base
%endif

%assign LANES 1 + 7 * VECTOR
%assign LIMB 8 * LANES                  ; bytes
