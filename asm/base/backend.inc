; What BACKEND means to the code above the field cores.

%assign VECTOR 0
%assign DOUBLES 0
%assign HALVES 0                        ; 32-bit lanes, of which a product takes four at a time
%assign ADX 0
%ifidn BACKEND, ifma
    %assign VECTOR 1
%elifidn BACKEND, fma
    %assign VECTOR 1
    %assign DOUBLES 1
%elifidn BACKEND, avx2
    %assign VECTOR 1
    %assign HALVES 1
%elifidn BACKEND, adx
    %assign ADX 1
%elifnidn BACKEND, base
    %fatal BACKEND must be ifma, fma, avx2, adx or base
%endif

%assign LANES 1 + 7 * VECTOR
%assign LANE_BYTES 8 - 4 * HALVES
%assign LIMB LANES * LANE_BYTES         ; bytes
%assign WORD_ROW LANES * 8              ; bytes of one 64-bit word in every lane
