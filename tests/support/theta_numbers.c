#include "theta_numbers.h"

theta random_theta(void)
{
    theta r;
    for (unsigned k = 0; k < 4; k++)
        r.at[k] = random_number();
    return r;
}

theta hadamard(theta a)
{
    theta r = {0};
    for (unsigned k = 0; k < 16; k++)
        r.at[k / 4] = (__builtin_parity(k / 4 & k % 4) ? sub : add)(r.at[k / 4], a.at[k % 4]);
    return r;
}

theta theta_mul(theta a, theta b)
{
    for (unsigned k = 0; k < 4; k++)
        a.at[k] = mul(a.at[k], b.at[k]);
    return a;
}

theta cofactors(theta a)
{
    theta r;
    for (unsigned k = 0; k < 4; k++)
        r.at[k] = mul(mul(a.at[k ^ 1], a.at[k ^ 2]), a.at[k ^ 3]);
    return r;
}

bool same_theta(theta a, theta b)
{
    bool parallel = true, any = false;
    for (unsigned k = 0; k < 16; k++) {
        parallel &= equal(mul(a.at[k / 4], b.at[k % 4]), mul(a.at[k % 4], b.at[k / 4]));
        any |= !is_zero(mul(a.at[k / 4], b.at[k % 4]));
    }
    return parallel && any;
}
