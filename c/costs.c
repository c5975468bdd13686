/* The default costs: a few figures per back end, scaled by the limbs of a prime and summed over the
 * steps of each formula.  They are in cycles at the scalar clock, and only their ratios matter. */
#include "costs.h"
#include "plan.h"
#include "repack.h"
#include "sizes.h"
#include "velu.h"

/* In hundredths of a cycle, for n limbs and m non-zero limbs of the modulus.  An inversion is in
 * hundredths of a scalar one. */
static const struct {
    uint32_t product_nn, product_n, reduce_nm, reduce_n, linear_n, inversion;
} limb_rates[VELU8_BACKENDS] = {
    [VELU8_BASE] = {230, 100, 230, 300, 150, 100},     [VELU8_ADX] = {130, 100, 130, 300, 150, 100},
    [VELU8_AVX2_BASE] = {73, 600, 118, 800, 150, 220}, [VELU8_AVX2] = {73, 600, 118, 800, 150, 220},
    [VELU8_FMA] = {267, 400, 267, 900, 370, 150}, /* at three quarters of the scalar clock */
    [VELU8_IFMA] = {100, 450, 200, 300, 270, 150},
};

enum {
    TRANSFER_PER_LINE = 25,
    CALL = 25,
    KARATSUBA_FROM = 30, /* limbs */
    KARATSUBA_ADDS = 4,  /* that a level takes */
    COST_BITS = 24       /* of any one cost that a schedule is made from */
};

/* Over Fp, for a scalar or a whole vector.  An addition leaves its sum unreduced. */
typedef struct {
    uint64_t product, reduce, add, inv;
} core_costs;

/* At radix 2^52 ifma cannot go by pairs of limbs, and takes as long for a term as a reduction. */
static uint64_t product_of(velu8_backend_id backend, uint32_t radix, uint64_t n)
{
    if (n >= KARATSUBA_FROM)
        return 3 * product_of(backend, radix, n / 2) +
               KARATSUBA_ADDS * n * limb_rates[backend].linear_n / 100;
    const uint64_t term =
        radix == 52 ? limb_rates[backend].reduce_nm : limb_rates[backend].product_nn;
    return n * (n * term + limb_rates[backend].product_n) / 100;
}

static core_costs core_of(const velu8_field *field, const velu8_table *table)
{
    const bool borrowed = table->lanes < field->table->lanes;
    const velu8_backend_id backend =
        borrowed ? velu8_backends[field->backend].scalar : field->backend;
    /* Four items take half the limb products of eight, but all of their carries. */
    const uint64_t percent = table == field->layouts[VELU8_HALF] ? 56 : 100;
    const uint64_t n = table->limbs, m = table->modulus_limbs, bits = field->prime->bits;
    const uint64_t divsteps = bits * (40 + bits / 30);
    const uint64_t reduce =
        n * (m * limb_rates[backend].reduce_nm + limb_rates[backend].reduce_n) / 100;
    return (core_costs){
        .product = product_of(backend, table->radix, n) * percent / 100,
        .reduce = reduce * percent / 100,
        .add = n * limb_rates[backend].linear_n / 100,
        .inv = divsteps * limb_rates[backend].inversion / 100 * percent / 100,
    };
}

velu8_rates velu8_rates_of(const velu8_field *field, const velu8_table *table)
{
    const core_costs core = core_of(field, table);
    const uint64_t mul = core.product + core.reduce;
    const velu8_rates fp = {.copy = core.add * 2 / 3,
                            .add = 2 * core.add,
                            .mul = mul,
                            .sqr = mul - core.product / 4,
                            .inv = core.inv,
                            .sum_product = core.product + (table->lanes > 1 ? 2 * core.add : 0),
                            .sum_add = 3 * core.add,
                            .sum_reduce = core.reduce + 4 * core.add};
    if (table->degree == 1)
        return fp;
    return (velu8_rates){.copy = 2 * fp.copy,
                         .add = 2 * fp.add,
                         .mul = core.product + 2 * mul + 3 * core.add,
                         .sqr = 2 * mul + 3 * core.add,
                         .inv = fp.inv + 4 * mul,
                         .sum_product = 3 * (fp.sum_product + core.add) + 2 * fp.sum_add,
                         .sum_add = 2 * fp.sum_add,
                         .sum_reduce = 2 * fp.sum_reduce};
}

/* One call's worth of each kind of step. */
typedef struct {
    uint64_t add, mul2, sqr2, mul4;
} step_costs;

static step_costs steps_of(const velu8_field *field, const velu8_table *table)
{
    const core_costs core = core_of(field, table);
    const uint64_t add = core.add, mul = core.product + core.reduce;
    step_costs steps = {.add = add};
    if (!table->narrow) {
        const velu8_rates rates = velu8_rates_of(field, table);
        steps = (step_costs){table->degree * add, 2 * rates.mul, 2 * rates.sqr, 4 * rates.mul};
    } else if (table->degree == 1) {
        steps.mul2 = steps.sqr2 = mul + 2 * add;
        steps.mul4 = table->width < 4 ? mul + 4 * add : 2 * steps.mul2;
    } else {
        const uint64_t four_muls = core.product + mul + 2 * add, four_sqrs = mul + 3 * add;
        steps.mul2 = table->width == 1 ? mul + 3 * add : table->width / 2 * four_muls;
        steps.sqr2 = table->width == 4 ? 2 * four_sqrs : four_sqrs;
        steps.mul4 = table->width == 1 ? four_muls + 2 * add : 2 * steps.mul2;
    }
    return steps;
}

static uint64_t formula(step_costs steps, uint64_t mul2, uint64_t sqr2, uint64_t adds)
{
    return mul2 * steps.mul2 + sqr2 * steps.sqr2 + adds * steps.add + CALL;
}

/* What velu8_costs holds, before it is scaled to fit there. */
typedef struct {
    uint64_t multiply, generate, ladder;
    uint32_t ways;
    uint64_t evaluate[VELU8_MAX_WAYS + 1];
} chain_costs;

/* For ell > 3, without the products over the kernel's multiples. */
static chain_costs chain_of(step_costs steps, uint32_t ell)
{
    const uint64_t ladder_bit = 2 * steps.mul4 +
                                (steps.mul4 < 2 * steps.mul2 ? steps.mul4 : 2 * steps.sqr2) +
                                10 * steps.add;
    const uint64_t bits = velu8_bit_length(ell);
    if (ell == 2)
        return (chain_costs){2 * formula(steps, 2, 1, 4),
                             formula(steps, 0, 2, 6),
                             2 * ladder_bit,
                             1,
                             {0, formula(steps, 3, 1, 6)}};
    if (ell == 3)
        return (chain_costs){formula(steps, 4, 2, 10),
                             formula(steps, 1, 2, 15),
                             ladder_bit * 1585 / 1000,
                             1,
                             {0, formula(steps, 2, 1, 4)}};
    return (chain_costs){bits * ladder_bit + formula(steps, 0, 0, 20),
                         formula(steps, bits + 1, bits + 3, 2 * bits + 10),
                         bits * ladder_bit,
                         1,
                         {0, formula(steps, 0, 1, 14)}};
}

static void choose_evaluators(chain_costs *costs, velu8_route *route, const velu8_field *field,
                              velu8_layout layout, uint32_t ell)
{
    const velu8_table *table = route->table;
    const uint32_t multiples = velu8_streams(ell) ? ell / 2 : 0;
    costs->ways = velu8_ways(table);
    for (uint32_t n = 1; n <= costs->ways; n++) {
        costs->evaluate[n] = UINT64_MAX;
        for (int wider = (int)layout; wider < VELU8_LAYOUTS; wider++) {
            const velu8_table *there = field->layouts[wider];
            if (!there || (there != table && !table->narrow) || there->width < n * table->width)
                continue;
            const step_costs steps = steps_of(field, there);
            const uint32_t map = multiples ? 2 * multiples : 3;
            const uint32_t moved = there == table ? 0 : 4 * n + (wider == VELU8_WIDE ? map : 0);
            const uint64_t cost = chain_of(steps, ell).evaluate[1] +
                                  multiples * formula(steps, 2, 0, 2) + moved * steps.add;
            if (cost < costs->evaluate[n]) {
                costs->evaluate[n] = cost;
                route->evaluators[n] = there;
            }
        }
    }
}

/* An inversion has nothing to pack, so a narrow layout leaves it to another table. */
static void choose_inverter(velu8_route *route, const velu8_field *field)
{
    const velu8_table *table = route->table, *scalar = field->layouts[VELU8_SCALAR];
    route->inverter = table->inv ? table : field->table;
    route->finish = core_of(field, route->inverter).inv;
    const uint64_t one_by_one = table->width * core_of(field, scalar).inv;
    if (one_by_one < route->finish) {
        route->inverter = scalar;
        route->finish = one_by_one;
    }
}

static uint32_t scaled(const velu8_route *route, uint64_t cycles)
{
    return (uint32_t)velu8_larger(cycles >> route->shift, 1);
}

static void scale(velu8_costs *costs, velu8_route *route, const chain_costs *cycles)
{
    const size_t bits =
        velu8_bit_length(cycles->multiply | cycles->generate | cycles->evaluate[cycles->ways]);
    route->shift = bits > COST_BITS ? (unsigned)(bits - COST_BITS) : 0;
    *costs = (velu8_costs){
        .multiply = scaled(route, cycles->multiply),
        .generate = scaled(route, cycles->generate),
        .ways = cycles->ways,
        .ladder = scaled(route, cycles->ladder),
        .barrier = scaled(route, VELU8_BARRIER_COST),
        .transfer = scaled(route, 200 + TRANSFER_PER_LINE * 2 * route->table->size / 64),
    };
    for (uint32_t n = 1; n <= cycles->ways; n++)
        costs->evaluate[n] = scaled(route, cycles->evaluate[n]);
}

void velu8_default_costs(velu8_costs *costs, velu8_route *route, const velu8_field *field,
                         velu8_layout layout, uint32_t ell)
{
    route->table = field->layouts[layout];
    const step_costs steps = steps_of(field, route->table);
    chain_costs cycles = chain_of(steps, ell);
    if (velu8_streams(ell))
        cycles.generate += (ell / 2 - 1) * formula(steps, 3, 1, 8);
    choose_evaluators(&cycles, route, field, layout, ell);
    choose_inverter(route, field);
    scale(costs, route, &cycles);
}

void velu8_grid_costs(velu8_costs *costs, velu8_route *route, const velu8_field *field,
                      uint32_t ell, size_t points)
{
    const uint64_t alone = velu8_grid_cost(&route->grid, field, route->table, true, 0);
    const uint64_t all = velu8_grid_cost(&route->grid, field, route->table, true, points);
    chain_costs cycles = chain_of(steps_of(field, route->table), ell);
    cycles.generate += alone;
    cycles.evaluate[1] += points && all > alone ? (all - alone) / points : 0;
    route->evaluators[1] = route->table;
    choose_inverter(route, field);
    scale(costs, route, &cycles);
}
