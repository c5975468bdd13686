; What the curve module shares with those above it.

%define POINTS     TYPED {x, z},
%define CURVES     TYPED {a24, c24},
%define FRACTIONS  TYPED {num, den},
%define PAIRS      TYPED {sum, dif},
%define QUADRATICS TYPED {alpha, beta, gamma},

SHARED_BODY curve_to_a, 1
SHARED_BODY xadd, 4
SHARED_BODY cswap_points, 0
SHARED_BODY pair_select, 0
SHARED_BODY scalar_bits, 0
SHARED_BODY xdbl, 4
SHARED_BODY curve_value, 2
SHARED_BODY quadratic, 3

; XADD_SQUARES p, q, result.  The new local p_sum and the result become the X and Z of p + q, but for
; the factors Z and X of p - q.  2M + 2S.
%macro XADD_SQUARES 3
    LOCALS  p_sum, p_dif, q_sum, q_dif
    ADDSUB  p_sum, p_dif, %1.x, %1.z
    ADDSUB  q_sum, q_dif, %2.x, %2.z
    MUL2    q_sum, q_sum, p_dif,    q_dif, q_dif, p_sum
    ADDSUB  p_sum, p_dif, q_sum, q_dif
    SQR2    p_sum, p_sum,           %3, p_dif
%endmacro

; TWO_TORSION t, a, spare.  t = (s - A)/2, a root of x^2 + Ax + 1, where s is what `sqrt` makes of
; A^2 - 4.  The variable `exists` gets the items that have one.
%macro TWO_TORSION 3
    CONSTANT %3, one
    SHIFT   %3, %3, 2
    SQR     %1, %2
    SUB     %1, %1, %3
    TEST    exists, sqrt, %1, %1
    SUB     %1, %1, %2
    CALL    half, %1, %1
%endmacro
