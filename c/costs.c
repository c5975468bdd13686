/* The default costs: a few figures per back end, scaled by the limbs of a prime and summed over the
 * steps of each formula.  They are in cycles at the scalar clock, and only their ratios matter. */
#include "plan.h"
#include "velu.h"

/* In hundredths of a cycle, for n limbs and m non-zero limbs of the modulus. */
static const struct {
    uint32_t product_nn, product_n, reduce_nm, reduce_n, linear_n;
} rates[VELU8_BACKENDS] = {
    [VELU8_BASE] = {230, 100, 230, 300, 150},
    [VELU8_ADX] = {130, 100, 130, 300, 150},
    [VELU8_FMA] = {267, 400, 267, 900, 370}, /* at three quarters of the scalar clock */
    [VELU8_IFMA] = {100, 450, 200, 300, 270},
};

enum { BARRIER = 500, TRANSFER_PER_LINE = 25, CALL = 25 };

/* One call's worth of each kind of step. */
typedef struct {
    uint32_t add, mul2, sqr2, mul4;
    uint32_t exponentiation;
} step_costs;

static step_costs steps_of(const velu8_field *field, const velu8_table *table)
{
    const bool borrowed = table->lanes < field->table->lanes;
    const velu8_backend_id backend = borrowed ? VELU8_ADX : field->backend;
    const uint32_t n = table->limbs, m = table->modulus_limbs;
    const uint32_t product = n * (n * rates[backend].product_nn + rates[backend].product_n) / 100;
    const uint32_t reduce = n * (m * rates[backend].reduce_nm + rates[backend].reduce_n) / 100;
    const uint32_t add = n * rates[backend].linear_n / 100, mul = product + reduce;

    step_costs steps = {.add = add, .exponentiation = field->prime->bits * mul};
    if (table->width == table->lanes) {
        steps.add = table->degree * add;
        steps.mul2 = 2 * (table->degree == 2 ? product + 2 * mul + 3 * add : mul);
        steps.sqr2 = 2 * (table->degree == 2 ? 2 * mul + 3 * add : mul - product / 4);
        steps.mul4 = 2 * steps.mul2;
    } else if (table->degree == 1) {
        steps.mul2 = steps.sqr2 = mul + 2 * add;
        steps.mul4 = table->width < 4 ? mul + 4 * add : 2 * steps.mul2;
    } else {
        const uint32_t four_muls = product + mul + 2 * add, four_sqrs = mul + 3 * add;
        steps.mul2 = table->width == 1 ? mul + 3 * add : table->width / 2 * four_muls;
        steps.sqr2 = table->width == 4 ? 2 * four_sqrs : four_sqrs;
        steps.mul4 = table->width == 1 ? four_muls + 2 * add : 2 * steps.mul2;
    }
    return steps;
}

static uint32_t formula(step_costs steps, uint32_t mul2, uint32_t sqr2, uint32_t adds)
{
    return mul2 * steps.mul2 + sqr2 * steps.sqr2 + adds * steps.add + CALL;
}

/* The multiples of a kernel point that Velu's formulas take.  More than the cap would change no
 * choice, and could overflow a cost. */
static uint32_t multiples(uint32_t ell)
{
    return ell / 2 < 1024 ? ell / 2 : 1024;
}

static uint32_t evaluation(step_costs steps, uint32_t ell)
{
    if (velu8_streams(ell))
        return multiples(ell) * formula(steps, 2, 0, 2) + formula(steps, 0, 1, 14);
    return ell == 2 ? formula(steps, 3, 1, 6) : formula(steps, 2, 1, 4);
}

static void choose_evaluators(velu8_costs *costs, velu8_route *route, const velu8_field *field,
                              velu8_layout layout, uint32_t ell)
{
    const velu8_table *table = route->table;
    costs->ways = table->lanes / table->width;
    for (uint32_t n = 1; n <= costs->ways; n++) {
        costs->evaluate[n] = UINT32_MAX;
        for (int wider = (int)layout; wider < VELU8_LAYOUTS; wider++) {
            const velu8_table *there = field->layouts[wider];
            if (!there || there->lanes != table->lanes || there->width < n * table->width)
                continue;
            const step_costs steps = steps_of(field, there);
            const uint32_t map = velu8_streams(ell) ? 2 * multiples(ell) : 3;
            const uint32_t moved = there == table ? 0 : 4 * n + (wider == VELU8_WIDE ? map : 0);
            const uint32_t cost = evaluation(steps, ell) + moved * steps.add;
            if (cost < costs->evaluate[n]) {
                costs->evaluate[n] = cost;
                route->evaluators[n] = there;
            }
        }
    }
}

/* An exponentiation has nothing to pack, so a narrow layout leaves it to another table. */
static void choose_inverter(velu8_route *route, const velu8_field *field)
{
    const velu8_table *table = route->table, *scalar = field->layouts[VELU8_SCALAR];
    route->inverter = table->inv ? table : field->table;
    route->finish = steps_of(field, route->inverter).exponentiation;
    const uint64_t one_by_one = (uint64_t)table->width * steps_of(field, scalar).exponentiation;
    if (one_by_one < route->finish) {
        route->inverter = scalar;
        route->finish = one_by_one;
    }
}

void velu8_default_costs(velu8_costs *costs, velu8_route *route, const velu8_field *field,
                         velu8_layout layout, uint32_t ell)
{
    route->table = field->layouts[layout];
    const step_costs steps = steps_of(field, route->table);
    const uint32_t ladder_bit = 2 * steps.mul4 +
                                (steps.mul4 < 2 * steps.mul2 ? steps.mul4 : 2 * steps.sqr2) +
                                10 * steps.add;
    *costs = (velu8_costs){
        .multiply = ell == 2 ? 2 * formula(steps, 2, 1, 4) : formula(steps, 4, 2, 10),
        .generate = ell == 2 ? formula(steps, 0, 2, 6) : formula(steps, 1, 2, 15),
        .ladder = ell == 2 ? 2 * ladder_bit : ladder_bit * 1585 / 1000,
        .barrier = BARRIER,
        .transfer = 200 + TRANSFER_PER_LINE * 2 * route->table->size / 64,
    };
    if (velu8_streams(ell)) {
        const uint32_t bits = (uint32_t)velu8_equal_degrees(ell).bits;
        costs->ladder = bits * ladder_bit;
        costs->multiply = costs->ladder + formula(steps, 0, 0, 20);
        costs->generate = (multiples(ell) - 1) * formula(steps, 3, 1, 8) +
                          formula(steps, bits + 1, bits + 3, 2 * bits + 10);
    }
    choose_evaluators(costs, route, field, layout, ell);
    choose_inverter(route, field);
}
