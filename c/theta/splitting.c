#include "splitting.h"

/* The constants after the four of H. */
enum { AB_MINUS = 4, AB_PLUS, AC_MINUS, AC_PLUS, AD_MINUS, AD_PLUS, CONSTANTS };

/* Changes to the theta structure in which the vanishing constant is xt - yz.  There a point is
 * (uu', uv', vu', vv'), for its coordinates (u : v) and (u' : v') on the two factors. */
static void to_product_structure(const velu8_splitting *s, theta_point *p)
{
    const velu8_table *table = s->table;
    const velu8_mask *zero = s->vanishing, squares = zero[0] | zero[1] | zero[2] | zero[3];
    fe *x = PART(table, p, x), *y = PART(table, p, y), *z = PART(table, p, z),
       *t = PART(table, p, t);

    /* A signed sum of squares becomes x^2 - y^2 - z^2 + t^2, and then two differences of squares.
     */
    ec_times_i(table, y, zero[0] | zero[2]);
    ec_times_i(table, z, zero[0] | zero[1]);
    ec_times_i(table, t, zero[1] | zero[2]);
    ec_butterfly(table, x, z, squares);
    ec_butterfly(table, y, t, squares);

    for (size_t k = 0; k < 2; k++)
        ec_times_i(table, t, zero[AB_PLUS] | zero[AC_PLUS] | zero[AD_PLUS]);
    fe_cswap(table, y, t, zero[AB_MINUS] | zero[AB_PLUS]);
    fe_cswap(table, z, t, zero[AC_MINUS] | zero[AC_PLUS] | squares);
}

/* In place, from (uu', uv', vu', vv') to (u : v) and (u' : v').  The first is both (x : z) and
 * (y : t), and the second both (x : y) and (z : t).  Masks take the one that is not (0 : 0). */
static void separate(const velu8_splitting *s, theta_point *p)
{
    const velu8_table *table = s->table;
    to_product_structure(s, p);
    fe *x = PART(table, p, x), *y = PART(table, p, y), *z = PART(table, p, z),
       *t = PART(table, p, t);
    const velu8_mask no_x = fe_is_zero(table, x), no_u = no_x & fe_is_zero(table, y),
                     no_u_prime = no_x & fe_is_zero(table, z);
    LOCAL(table, fe, v, 1);
    fe_select(table, v, t, z, no_u_prime);
    fe_select(table, t, t, y, no_u);
    fe_select(table, z, z, x, no_u);
    fe_select(table, x, y, x, no_u_prime);
    COPY(table, y, v, 1);
}

velu8_mask velu8_split(velu8_splitting *s, const velu8_field *field, const velu8_table *table,
                       velu8_arena *arena, theta_point *null, unsigned constants)
{
    *s = (velu8_splitting){table, .nulls = TAKE(table, arena, theta_pair, 2)};
    s->coefficients = TAKE(table, arena, fe, 2);
    velu8_arena scratch = *arena;
    fe *values = TAKE(table, &scratch, fe, CONSTANTS);
    ec_even_thetas(table, values, null);
    velu8_mask splits = 0;
    for (size_t k = 0; k < CONSTANTS; k++) {
        s->vanishing[k] = constants >> k & 1 ? fe_is_zero(table, NTH(table, values, k)) : 0;
        splits |= s->vanishing[k];
    }
    separate(s, null);
    COPY(table, s->nulls, (theta_pair *)null, 2);
    return ~splits |
           velu8_choose_models(field, table, *arena, s->coefficients, s->models, s->nulls, 2);
}

void velu8_split_point(const velu8_splitting *s, theta_point *point)
{
    separate(s, point);
    for (size_t k = 0; k < 2; k++)
        velu8_to_model(s->table, NTH(s->table, (theta_pair *)point, k), &s->models[k],
                       NTH(s->table, s->nulls, k));
}
