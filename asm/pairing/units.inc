; The unit circle: the elements of norm 1, whose order divides p + 1 and whose inverse is their
; conjugate.  Operands and results have magnitude 1.

; The fraction becomes its (p - 1)th power, which is on the circle.  1M.
KERNEL to_unit, fraction
    FRACTIONS fraction
    CALL    conj, fraction.den, fraction.den
    MUL     fraction.den, fraction.den, fraction.num
    CALL    conj, fraction.num, fraction.den
ENDKERNEL

OVER fp

; r = a^2 = (2 re^2 - 1, (re + im)^2 - 1), for a on the circle.  r may be a.  Two squarings in Fp.
KERNEL unit_sqr, r, a
    COMPLEX r, a
    LOCALS  one, s, t
    CONSTANT one, one
    ADD     t, a.re, a.im
    SQR2    s, a.re,                t, t
    SUB     r.im, t, one
    ADD     s, s, s
    SUB     r.re, s, one
ENDKERNEL

; r = a^3 = (re (4 re^2 - 3), im (4 re^2 - 1)), for a on the circle.  r may be a.  2M + 1S in Fp.
KERNEL unit_cube, r, a
    COMPLEX r, a
    LOCALS  one, s, t
    CONSTANT one, one
    ADD     t, a.re, a.re
    SQR     t, t
    SUB     t, t, one
    SUB     s, t, one
    SUB     s, s, one
    MUL2    r.re, a.re, s,          r.im, a.im, t
ENDKERNEL

OVER FIELD

; r = entry k of the table, where k is the three bits from `index` up of the item's scalar.
KERNEL lookup, r, entries, scalars, bits, index
    TYPED   {0, 1, 2, 3, 4, 5, 6, 7}, entries
    VARIABLES bit0, bit1, bit2, chosen
    %assign bit 0
    %rep 3
        TEST    bit%[bit], scalar_bits, scalars, bits, index
        add     VARIABLE(index), 1
        %assign bit bit + 1
    %endrep
    COPY    r, entries.0
    %assign entry 1
    %rep 7                              ; the last entry whose bits are all set wins
        mov     eax, -1
        %assign bit 0
        %rep 3
            %if entry >> bit & 1
                and     rax, VARIABLE(bit%[bit])
            %endif
            %assign bit bit + 1
        %endrep
        mov     VARIABLE(chosen), rax
        CALL    select, r, entries.%[entry], r, chosen
        %assign entry entry + 1
    %endrep
ENDKERNEL
