; Addition chains across lanes, for a single item.  One element holds up to four points: point k has
; its X in lane 2k and its Z in lane 2k + 1, and a curve lies likewise as (a24, c24).  So each pair of
; products in curve/points.inc is one multiplication, and no factor has to be gathered.
; A mask has both lanes of a point or neither.  Operands and results have magnitude 1.

; Permutations and masks for SHUFFLE.
%define NEIGHBOURS 0x0607040502030001
%define SAME_LANES 0x0706050403020100
%define X_LANES    0x55
%define Z_LANES    0xaa

; ADDSUB_ACROSS r, a.  Each (x, z) becomes (x + z, x - z).  r may be a.
%macro ADDSUB_ACROSS 2
    FIT     %2, +, %2, MAX_MAGNITUDE
    PASS    %1, %2
    POINT_AT_MULTIPLE rcx, magnitude_of_%2
    STEP    addsub_across
    WRITTEN %1, 2 * magnitude_of_%2
%endmacro

; r = [2]p.  With S = (X + Z)^2, D = (X - Z)^2 and E = S - D, that is (S D c24 : E (D c24 + E a24)).
; r may be p.  2M + 1S.
KERNEL xdbl_across, r, p, curve
    LOCALS  squares, cross, terms, total
    ADDSUB_ACROSS squares, p
    SQR     squares, squares                                ; (S, D)
    ADDSUB_ACROSS cross, squares                            ; (S + D, E)
    COPY    terms, squares
    SHUFFLE terms, cross, NEIGHBOURS, X_LANES               ; (E, D)
    MUL     terms, terms, curve                             ; (E a24, D c24)
    ADDSUB_ACROSS total, terms
    SHUFFLE total, total, NEIGHBOURS
    SHUFFLE total, terms, NEIGHBOURS, X_LANES               ; (D c24, D c24 + E a24)
    SHUFFLE squares, cross, SAME_LANES, Z_LANES             ; (S, E)
    MUL     r, squares, total
ENDKERNEL

; dac_step of addition_chains.inc, on the three elements of `chain`.  2M + 1S.
KERNEL dac_step_across, chain, swap, active
    MEMBERS chain, ELEMENT, a, b, c
    LOCALS  next, t, difference
    CALL    cswap, chain.a, chain.b, swap
    ADDSUB_ACROSS t, chain.a
    SHUFFLE t, t, NEIGHBOURS
    SHUFFLE difference, chain.b, NEIGHBOURS
    ADDSUB_ACROSS next, chain.c
    MUL     next, next, t
    COPY    chain.b, chain.c
    ADDSUB_ACROSS next, next
    SQR     next, next
    MUL     next, next, difference
    CALL    select, chain.c, next, chain.c, active
ENDKERNEL
