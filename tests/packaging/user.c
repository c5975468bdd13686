/* A user's program, in C and C++ alike: 6 * 7 in the first field, and a pool.
 *
 * With -DALONE=prime it takes that prime's direct accessor, and no pool.  With -DLIBRARY it has no
 * main.  It prints "42" and the status of an isogeny whose kernel has the wrong order. */
#include <stdio.h>
#include <stdlib.h>
#include <velu8.h>

#ifdef ALONE
#define EXPANDED(macro, name) macro(name)
#define ACCESSOR(name) velu8_field_find_##name
EXPANDED(VELU8_DECLARE_PRIME, ALONE);
#endif

int user(void);

int user(void)
{
    static uint8_t bytes[9216 / 8], zero[9216 / 8];
    const velu8_field *field;
    velu8_pool *pool = NULL;
#ifdef ALONE
    if (EXPANDED(ACCESSOR, ALONE)(&field, 1))
        return 1;
#else
    if (velu8_field_find(&field, velu8_prime_name(0), 1) || velu8_pool_create(&pool, 2))
        return 1;
#endif

    velu8_vec *v[2];
    for (int k = 0; k < 2; k++) {
        v[k] = (velu8_vec *)aligned_alloc(VELU8_ALIGNMENT, velu8_vec_size(field));
        bytes[0] = (uint8_t)(6 + k);
        velu8_load(field, v[k], bytes, 1);
    }
    velu8_mul(field, v[0], v[0], v[1]);
    velu8_store(field, bytes, v[0], 1);
    free(v[0]);
    free(v[1]);
    printf("%d ", bytes[0]);

    velu8_plan *plan;
    if (velu8_plan_create(&plan, field, 3, 1, 0, 1))
        return 1;
    printf("%d\n", (int)velu8_isogeny(plan, 1, bytes, NULL, zero, zero, NULL, NULL, pool));
    velu8_plan_destroy(plan);
#ifndef ALONE
    velu8_pool_destroy(pool);
#endif
    return 0;
}

#ifndef LIBRARY
int main(void)
{
    return user();
}
#endif
