/* Times velu8_isogeny, with its encoding and checks, on the curve where SIKE starts if it can. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "bench/model/kernels.h"
#include "c/base/integer.h"
#include "c/curve/encode.h"

#define START_A 6
#define SMOOTH (1U << 20)
#define ATTEMPTS 255 /* at least 3 in 8 succeed */

/* p + 1, in one word more than p has. */
static uint64_t *group_order(const velu8_field *field)
{
    const size_t bytes = field->table->words * sizeof(uint64_t);
    uint64_t *order = memcpy(allocate(bytes + sizeof *order), field->prime->p, bytes);
    for (size_t k = 0; ++order[k] == 0;)
        k++;
    return order;
}

/* Divides such a number by ell as often as it can, and returns how often. */
static uint32_t divide_out(const velu8_field *field, uint64_t *n, uint32_t ell)
{
    uint32_t e = 0;
    for (; !velu8_integer_divide(NULL, n, field->table->words + 1, ell); e++)
        velu8_integer_divide(n, n, field->table->words + 1, ell);
    return e;
}

/* The factors of p + 1 up to the limit.  *rest gets the bits of what is left. */
static velu8_factors factors_of(const velu8_field *field, uint32_t limit, size_t *rest)
{
    uint64_t *order = group_order(field);
    velu8_factors found = {allocate(field->table->bits * sizeof(velu8_factor)), 0};
    for (uint32_t ell = 2;
         (*rest = velu8_integer_bits(order, field->table->words + 1)) > 1 && ell <= limit;
         ell += 1 + ell % 2) {
        found.at[found.count] = (velu8_factor){ell, divide_out(field, order, ell)};
        found.count += found.at[found.count].e > 0;
    }
    free(order);
    return found;
}

velu8_factors smooth_order(const velu8_field *field)
{
    size_t rest;
    velu8_factors found = factors_of(field, SMOOTH, &rest);
    found.count = rest > 1 ? 1 : found.count;
    return found;
}

size_t odd_degrees(const velu8_field *field, uint32_t *ells, size_t most, uint32_t limit)
{
    size_t rest, count = 0;
    const velu8_factors found = factors_of(field, field->prime->p[0] % 4 == 3 ? limit : 2, &rest);
    for (; count + 1 < found.count && count < most; count++)
        ells[count] = found.at[count + 1].ell;
    free(found.at);
    return count;
}

void repeat_first(uint8_t *items, size_t size, size_t count)
{
    for (size_t k = 1; k < count; k++)
        memcpy(items + k * size, items, size);
}

/* The first kernel becomes the cofactor's multiple of a point, until one has the full order. */
static void find_kernel(chain *c, const uint8_t *cofactors, size_t bits)
{
    const velu8_field *field = c->field;
    const velu8_table *table = field->layouts[VELU8_SCALAR];
    ec_point *point = allocate(BYTES(table, ec_point));
    fe *x = PART(table, point, x), *z = PART(table, point, z);
    ec_curve *curve = allocate(BYTES(table, ec_curve));
    velu8_plan *plan;
    require(velu8_plan_create(&plan, field, c->ell, c->e, 0, 1), "velu8_plan_create");
    velu8_decode_curve(table, curve, (const uint8_t *const *)&c->curves, 0);
    velu8_status status = VELU8_ERR_KERNEL_ORDER;
    for (int attempt = 0; attempt < ATTEMPTS && status == VELU8_ERR_KERNEL_ORDER; attempt++) {
        c->xs[0]++;
        velu8_decode_point(table, point, (const uint8_t *const *)&c->xs, 0);
        ec_ladder(table, point, point, cofactors, bits, curve);
        fe_inv(table, z, z);
        fe_mul(table, x, x, z);
        velu8_encode(table, &c->kernels, 0, x, 0);
        status =
            velu8_isogeny(plan, 1, c->codomains, NULL, c->curves, c->kernels, NULL, NULL, NULL);
    }
    require(status, "the search for a kernel");
    velu8_plan_destroy(plan);
    free(point);
    free(curve);
}

/* x = 2 is a root of the division polynomial 3x^4 + 4Ax^3 + 6x^2 - 1 for A = -71/32. */
static void take_one_step_of_three(chain *c)
{
    const velu8_table *table = c->field->layouts[VELU8_SCALAR];
    fe *a = allocate(2 * (size_t)table->size), *b = NTH(table, a, 1);
    c->curves[0] = 71;
    c->kernels[0] = 32;
    velu8_decode(table, a, (const uint8_t *const *)&c->curves, 0);
    velu8_decode(table, b, (const uint8_t *const *)&c->kernels, 0);
    fe_inv(table, b, b);
    fe_mul(table, a, a, b);
    fe_neg(table, a, a);
    velu8_encode(table, &c->curves, 0, a, 0);
    c->kernels[0] = 2;
    c->e = 1;
    free(a);
}

uint32_t least_degree(const velu8_field *field)
{
    return field->table->degree == 2 ? 2 : 3;
}

chain chain_make(const velu8_field *field, uint32_t ell)
{
    const size_t element = velu8_field_bytes(field), row = MAX_ITEMS * element;
    const size_t size = element / field->table->degree;
    chain c = {.field = field,
               .ell = ell,
               .curves = allocate(row),
               .kernels = allocate(row),
               .xs = allocate(CHAIN_POINTS * row),
               .codomains = allocate(row),
               .images = allocate(CHAIN_POINTS * row)};
    uint64_t *cofactors = group_order(field);
    c.e = divide_out(field, cofactors, ell);

    c.curves[0] = START_A;
    c.xs[element - size] = 1; /* the points are k + i, or k + 1 */
    if (c.e && field->prime->p[0] % 4 == 3)
        find_kernel(&c, (const uint8_t *)cofactors, 8 * size + 1);
    else
        take_one_step_of_three(&c);
    free(cofactors);
    repeat_first(c.curves, element, MAX_ITEMS);
    repeat_first(c.kernels, element, MAX_ITEMS);
    repeat_first(c.xs, element, (size_t)MAX_ITEMS * CHAIN_POINTS);
    return c;
}

void chain_run(const chain *c, const velu8_plan *plan, size_t count, velu8_pool *pool)
{
    require(velu8_isogeny(plan, count, c->codomains, c->images, c->curves, c->kernels, c->xs, NULL,
                          pool),
            "velu8_isogeny");
}

void chain_free(chain *c)
{
    free(c->curves);
    free(c->kernels);
    free(c->xs);
    free(c->codomains);
    free(c->images);
}

typedef struct {
    chain chain;
    velu8_plan *plans[2]; /* for one thread and for two */
} planned_chain;

static void run_batch(void *context)
{
    const batch *b = context;
    const planned_chain *job = b->job;
    chain_run(&job->chain, job->plans[b->pool != NULL], b->count, b->pool);
}

void bench_chains(const velu8_field *field)
{
    if (least_degree(field) > 2 && is_asked_for("isogeny2"))
        fprintf(stderr, "bench: skipping isogeny2 over %s, which has no Fp2\n", field->prime->name);
    for (uint32_t ell = least_degree(field); ell <= 3; ell++) {
        subject about = {field, kernel_field_name(field->table), ell == 2 ? "isogeny2" : "isogeny3",
                         NULL, 0};
        if (!passes(options.kernel, about.name))
            continue;
        planned_chain job = {.chain = chain_make(field, ell)};
        for (unsigned k = 0; k < 2; k++)
            require(velu8_plan_create(&job.plans[k], field, ell, job.chain.e, CHAIN_POINTS, k + 1),
                    "velu8_plan_create");
        race_batches(about, run_batch, &job, NULL, true);
        velu8_plan_destroy(job.plans[0]);
        velu8_plan_destroy(job.plans[1]);
        chain_free(&job.chain);
    }
}
