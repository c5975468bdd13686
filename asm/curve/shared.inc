; What the curve module shares with those above it.

%define POINTS    TYPED {x, z},
%define CURVES    TYPED {a24, c24},
%define FRACTIONS TYPED {num, den},
%define PAIRS     TYPED {sum, dif},

SHARED_BODY curve_to_a, 1
SHARED_BODY xadd, 4
SHARED_BODY cswap_points, 0
SHARED_BODY pair_select, 0
SHARED_BODY scalar_bits, 0
