/* The cost of a grid against the kernel calls that a run makes, on tables that only count them.  So
 * any CPU can try any back end.  With --print, it lists the calls of the paper's isogenies. */
#include <inttypes.h>

#include "../../c/costs.h"
#include "../../c/plan.h"
#include "../support/api.h"

typedef struct {
    uint64_t copy, add, mul, sqr, inv, sum_product, sum_add, sum_reduce;
} tally;

static tally calls;
static uint32_t degree_in_use;

/* Counts the steps of a kernel's formula.  Two additions that it leaves unreduced count as one. */
#define COUNTER(name, ...)                                                                         \
    static void count_##name(void)                                                                 \
    {                                                                                              \
        record((tally){__VA_ARGS__}, 1);                                                           \
    }

static void record(tally steps, uint64_t times)
{
    calls = (tally){
        calls.copy + times * steps.copy,       calls.add + times * steps.add,
        calls.mul + times * steps.mul,         calls.sqr + times * steps.sqr,
        calls.inv + times * steps.inv,         calls.sum_product + times * steps.sum_product,
        calls.sum_add + times * steps.sum_add, calls.sum_reduce + times * steps.sum_reduce};
}

#define KERNELS(X)                                                                                 \
    X(load, .mul = 1)                                                                              \
    X(store, .sum_reduce = 1)                                                                      \
    X(one, .copy = 1)                                                                              \
    X(select, .copy = 1)                                                                           \
    X(pair_select, .copy = 2)                                                                      \
    X(add, .add = 1)                                                                               \
    X(sub, .add = 1)                                                                               \
    X(neg, .add = 1)                                                                               \
    X(mul, .mul = 1)                                                                               \
    X(sqr, .sqr = 1)                                                                               \
    X(inv, .inv = 1)                                                                               \
    X(sum_product, .sum_product = 1)                                                               \
    X(sum_add, .sum_add = 1)                                                                       \
    X(sum_sub, .sum_add = 1)                                                                       \
    X(sum_reduce, .sum_reduce = 1)                                                                 \
    X(poly_mul2, .sum_product = 3, .add = 1, .sum_add = 2)                                         \
    X(poly_mul3, .sum_product = 6, .add = 3, .sum_add = 7)                                         \
    X(poly_middle2, .sum_product = 3, .add = 2, .sum_add = 2)                                      \
    X(poly_middle3, .sum_product = 6, .add = 5, .sum_add = 6)                                      \
    X(pair_of, .add = 2)                                                                           \
    X(pair_dbl, .mul = 4, .sqr = 2, .add = 3)                                                      \
    X(pair_add, .mul = 4, .sqr = 2, .add = 4)                                                      \
    X(pair_mul, .mul = 2)                                                                          \
    X(velu_step, .mul = 4, .add = 1)                                                               \
    X(giant_terms, .mul = 1, .sqr = 2, .add = 1)                                                   \
    X(baby_terms, .mul = 5, .sqr = 2, .add = 5)                                                    \
    X(sum_factor, .add = 1, .copy = 1)                                                             \
    X(dif_factor, .add = 1, .copy = 1)                                                             \
    X(point_factor, .mul = 3, .sum_product = 1)                                                    \
    X(point_values, .mul = 3, .add = 1)
KERNELS(COUNTER)

static void count_ladder(void *r, const void *p, const uint8_t *scalars, size_t bits, const void *e)
{
    (void)r, (void)p, (void)scalars, (void)e;
    record((tally){.mul = 8, .sqr = 4, .add = 5, .copy = 4}, bits);
}

static void count_shuffle(void *r, const void *a, uint64_t from, unsigned mask, size_t vectors)
{
    (void)r, (void)a, (void)from, (void)mask;
    record((tally){.copy = 1}, vectors / degree_in_use);
}

static velu8_table counting(const velu8_table *real)
{
    velu8_table table = *real;
#define INSTALL(name, ...) table.name = (__typeof__(table.name))count_##name;
    KERNELS(INSTALL)
    table.ladder = count_ladder;
    table.shuffle = count_shuffle;
    return table;
}

static uint64_t cycles_of(velu8_rates rates)
{
    return calls.copy * rates.copy + calls.add * rates.add + calls.mul * rates.mul +
           calls.sqr * rates.sqr + calls.inv * rates.inv + calls.sum_product * rates.sum_product +
           calls.sum_add * rates.sum_add + calls.sum_reduce * rates.sum_reduce;
}

static void no_barrier(const velu8_team *team)
{
    (void)team;
}

/* The cycles of the busiest worker.  `calls` is left with the first one's. */
static uint64_t count_run(const velu8_field *real, velu8_layout layout, const velu8_grid *grid,
                          size_t points)
{
    velu8_field counted = *real;
    velu8_table tables[VELU8_LAYOUTS];
    for (int k = 0; k < VELU8_LAYOUTS; k++)
        if (real->layouts[k]) {
            tables[k] = counting(real->layouts[k]);
            counted.layouts[k] = &tables[k];
        }
    degree_in_use = real->table->degree;
    const velu8_table *table = real->layouts[layout];
    char *pairs = buffer(2 * (points + 2) * table->size);
    const velu8_sqrt_velu job = {.grid = grid,
                                 .field = &counted,
                                 .table = &tables[layout],
                                 .curve = pairs,
                                 .kernel = pairs,
                                 .pushed = pairs,
                                 .count = points,
                                 .product = pairs,
                                 .products = pairs,
                                 .memory = buffer(velu8_grid_memory(grid, real, table, points))};
    uint64_t most = 0;
    for (unsigned index = grid->workers; index-- > 0;) {
        calls = (tally){0};
        velu8_sqrt_velu_run(&job, &(velu8_team){index, grid->workers, no_barrier, NULL});
        const uint64_t cycles =
            cycles_of(velu8_rates_of(real, velu8_grid_table(grid, real, table)));
        most = cycles > most ? cycles : most;
    }
    release_buffers(NULL);
    return most;
}

static const velu8_field *on_backend(velu8_backend_id backend)
{
    size_t prime = 0;
    while (velu8_fields[prime][VELU8_BASE][0].prime != field->prime)
        prime++;
    return &velu8_fields[prime][backend][field_degree - 1];
}

static void check_cost(const velu8_field *where, velu8_layout layout, uint32_t ell, size_t points,
                       unsigned workers)
{
    const velu8_grid grid = velu8_grid_choose(where, where->layouts[layout], ell, points, workers);
    assert_true(grid.babies > 0);
    const uint64_t counted = count_run(where, layout, &grid, points);
    const uint64_t modelled = velu8_grid_cost(&grid, where, where->layouts[layout], true, points);
    if (modelled < counted / 8 * 7 || modelled > counted / 7 * 8)
        fail_msg("%s, layout %d, degree %u, %zu points, %u workers: %" PRIu64 " for %" PRIu64,
                 velu8_backends[where->backend].name, layout, ell, points, workers, modelled,
                 counted);
}

static void check_costs(const char *prime, unsigned degree)
{
    choose_field(prime, degree);
    const uint32_t ells[] = {587, 983, 3119, 12203};
    for (size_t k = 0; k < LENGTH(ells); k++)
        for (unsigned workers = 1; workers <= 3; workers++) {
            const size_t points = (k + 2 * workers) % 5;
            check_cost(on_backend(VELU8_ADX), VELU8_SCALAR, ells[k], points, workers);
            check_cost(on_backend(VELU8_IFMA), VELU8_SCALAR, ells[k], points, workers);
            check_cost(on_backend(VELU8_FMA), VELU8_WIDE, ells[k], points, workers);
        }
}

TEST(a_grid_s_cost_is_near_that_of_its_calls_on_a_small_field)
{
    check_costs("csidh512", 2);
}

TEST(a_grid_s_cost_is_near_that_of_its_calls_on_a_large_field)
{
    check_costs("p_test", 1);
}

/* The multiplications of one isogeny with two points, with the unreduced ones. */
static uint64_t products_of(velu8_backend_id backend, uint32_t ell, unsigned workers)
{
    const velu8_field *where = on_backend(backend);
    const velu8_grid grid = velu8_grid_choose(where, where->layouts[VELU8_SCALAR], ell, 2, workers);
    count_run(where, VELU8_SCALAR, &grid, 2);
    return calls.mul + calls.sqr + calls.sum_product;
}

TEST(lanes_and_workers_divide_the_multiplications)
{
    choose_field("p_test", 1);
    const uint64_t alone = products_of(VELU8_ADX, 100057, 1);
    assert_in_range(products_of(VELU8_IFMA, 100057, 1), alone / 9, alone / 6);
    assert_in_range(products_of(VELU8_ADX, 100057, 2), alone / 3, alone * 10 / 18);
}

TEST(print_the_calls)
{
    choose_field("p_test", 1);
    const uint32_t ells[] = {3119, 12203, 100057, 321193};
    printf("backend    ell threads babies  trees lanes products reductions   linear  M cycles\n");
    for (velu8_backend_id backend = VELU8_ADX; backend < VELU8_BACKENDS; backend++)
        for (size_t k = 0; k < 2 * LENGTH(ells); k++) {
            const velu8_field *where = on_backend(backend);
            const velu8_grid grid =
                velu8_grid_choose(where, where->layouts[VELU8_SCALAR], ells[k / 2], 2, 1 + k % 2);
            const uint64_t cycles = count_run(where, VELU8_SCALAR, &grid, 2);
            const uint64_t whole = calls.mul + calls.sqr;
            printf("%-7s %6u %7u %6u %2ux%-3u %5u %8" PRIu64 " %10" PRIu64 " %8" PRIu64 " %9.1f\n",
                   velu8_backends[backend].name, ells[k / 2], grid.workers, grid.babies,
                   velu8_grid_giants(&grid) / grid.leaves, grid.leaves, grid.siblings ? 8 : 1,
                   whole + calls.sum_product, whole + calls.sum_reduce,
                   calls.copy + calls.add + calls.sum_add, (double)cycles / 1e6);
        }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_grid_s_cost_is_near_that_of_its_calls_on_a_small_field),
        ENTRY(a_grid_s_cost_is_near_that_of_its_calls_on_a_large_field),
        ENTRY(lanes_and_workers_divide_the_multiplications),
    };
    if (argc == 2 && strcmp(argv[1], "--print") == 0)
        return run_once(&(struct CMUnitTest)ENTRY(print_the_calls), 1) != 0;
    read_arguments(argc, argv);
    return run_once(tests, LENGTH(tests)) != 0;
}
