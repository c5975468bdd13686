/* The cost of a grid against the kernel calls that a run makes, on tables that only count them.  So
 * any CPU can try any back end.  With --print, it lists the calls of the paper's isogenies. */
#include <inttypes.h>

#include "bench/model/kernels.h"
#include "c/isogeny/plan.h"
#include "tests/support/api.h"

/* The members of velu8_rates that a wide or scalar table has. */
enum {
    UNPRICED,
    MUL,
    SQR,
    PRODUCT,
    SUM_ADD,
    LINEAR,
    CALL,
    MOVE,
    ADD,
    INV,
    SUM_PRODUCT,
    SUM_REDUCE,
    KINDS
};

static uint64_t calls[KINDS];
static const velu8_table *worker_table;

/* Those of a formula are its table's, which test_counts.py holds to its machine code. */
static void count_formula(velu8_counts counts, uint64_t times)
{
    calls[MUL] += times * counts.mul;
    calls[SQR] += times * counts.sqr;
    calls[PRODUCT] += times * counts.product;
    calls[SUM_ADD] += times * counts.sum_add;
    calls[LINEAR] += times * counts.linear;
    calls[CALL] += times;
}

static velu8_mask count(velu8_layout layout, const kernel_row *row, const uintptr_t *arguments)
{
    static const int kinds[KERNELS] = {[KERNEL_load] = MUL,
                                       [KERNEL_store] = SUM_REDUCE,
                                       [KERNEL_one] = MOVE,
                                       [KERNEL_select] = MOVE,
                                       [KERNEL_shuffle] = MOVE,
                                       [KERNEL_add] = ADD,
                                       [KERNEL_sub] = ADD,
                                       [KERNEL_neg] = ADD,
                                       [KERNEL_is_zero] = ADD,
                                       [KERNEL_mul] = MUL,
                                       [KERNEL_sqr] = SQR,
                                       [KERNEL_inv] = INV,
                                       [KERNEL_sum_product] = SUM_PRODUCT,
                                       [KERNEL_sum_add] = SUM_ADD,
                                       [KERNEL_sum_sub] = SUM_ADD,
                                       [KERNEL_sum_reduce] = SUM_REDUCE};
    (void)layout;
    size_t size = 0; /* the bits of a ladder, or the vectors of a shuffle */
    for (size_t k = KERNEL_OPERANDS; k--;)
        size = row->operands[k].type == TYPE_size_t ? arguments[k] : size;
    const ptrdiff_t kernel = row - kernel_rows;
    if (strcmp(row->module, "field") == 0) {
        assert_int_not_equal(kinds[kernel], UNPRICED);
        calls[kinds[kernel]] += kernel == KERNEL_shuffle ? size / worker_table->degree : 1;
        return 0;
    }
#define ROW(result, name, ...)                                                                     \
    if (kernel == KERNEL_##name) {                                                                 \
        count_formula(worker_table->MODULE->name.counts, 1);                                       \
        count_formula(worker_table->MODULE->name.loop_counts, size);                               \
    }
#include "bench/model/every_kernel.def"
    return 0;
}

static uint64_t cycles_so_far(void)
{
    const velu8_rates r = velu8_rates_of(worker_table);
    const uint64_t rates[KINDS] = {[MUL] = r.mul,
                                   [SQR] = r.sqr,
                                   [PRODUCT] = r.product,
                                   [SUM_ADD] = r.sum_add,
                                   [LINEAR] = r.linear,
                                   [CALL] = r.call,
                                   [MOVE] = r.copy,
                                   [ADD] = r.add,
                                   [INV] = r.inv,
                                   [SUM_PRODUCT] = r.sum_product,
                                   [SUM_REDUCE] = r.sum_reduce};
    uint64_t cycles = 0;
    for (size_t k = 0; k < KINDS; k++)
        cycles += calls[k] * rates[k];
    return cycles;
}

static uint64_t products_so_far(void)
{
    return calls[MUL] + calls[SQR] + calls[PRODUCT] + calls[SUM_PRODUCT];
}

static void no_barrier(const velu8_team *team)
{
    (void)team;
}

/* The cycles of the busiest worker.  `calls` is left with the first one's. */
static uint64_t count_run(const velu8_field *real, velu8_layout layout, const velu8_grid *grid,
                          size_t points)
{
    const velu8_field *counted = intercept_kernels(real, VELU8_SCALAR, count);
    const velu8_table *table = real->layouts[layout];
    worker_table = velu8_grid_table(grid, real, table);
    void *pairs = buffer(2 * (points + 2) * table->size);
    const size_t bytes = velu8_grid_memory(grid, real, table, points);
    const velu8_sqrt_velu job = {.grid = grid,
                                 .field = counted,
                                 .table = counted->layouts[layout],
                                 .curve = pairs,
                                 .kernel = pairs,
                                 .pushed = pairs,
                                 .count = points,
                                 .product = pairs,
                                 .products = pairs,
                                 .scratch = {buffer(bytes), .size = bytes}};
    uint64_t most = 0;
    for (unsigned index = grid->workers; index-- > 0;) {
        memset(calls, 0, sizeof calls);
        velu8_sqrt_velu_run(&job, &(velu8_team){index, grid->workers, no_barrier, NULL});
        const uint64_t cycles = cycles_so_far();
        most = cycles > most ? cycles : most;
    }
    release_buffers(NULL);
    return most;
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
    return products_so_far();
}

TEST(lanes_and_workers_divide_the_multiplications)
{
    choose_field("p_test", 1);
    const uint64_t alone = products_of(VELU8_ADX, 100057, 1);
    assert_in_range(products_of(VELU8_IFMA, 100057, 1), alone / 9, alone / 6);
    assert_in_range(products_of(VELU8_ADX, 100057, 2), alone / 3, alone * 10 / 18);
}

static void print_the_calls(void **state)
{
    (void)state;
    choose_field("p_test", 1);
    const uint32_t ells[] = {3119, 12203, 100057, 321193};
    printf("backend    ell threads babies  trees lanes products reductions   linear  M cycles\n");
    for (velu8_backend_id backend = VELU8_ADX; backend < VELU8_BACKENDS; backend++)
        for (size_t k = 0; k < 2 * LENGTH(ells); k++) {
            const velu8_field *where = on_backend(backend);
            const velu8_grid grid =
                velu8_grid_choose(where, where->layouts[VELU8_SCALAR], ells[k / 2], 2, 1 + k % 2);
            const uint64_t cycles = count_run(where, VELU8_SCALAR, &grid, 2);
            printf("%-7s %6u %7u %6u %2ux%-3u %5u %8" PRIu64 " %10" PRIu64 " %8" PRIu64 " %9.1f\n",
                   velu8_backends[backend].name, ells[k / 2], grid.workers, grid.babies,
                   velu8_grid_giants(&grid) / grid.leaves, grid.leaves, grid.siblings ? 8 : 1,
                   products_so_far(), calls[MUL] + calls[SQR] + calls[SUM_REDUCE],
                   calls[MOVE] + calls[ADD] + calls[LINEAR] + calls[SUM_ADD], (double)cycles / 1e6);
        }
}

int main(int argc, char **argv)
{
    const bool print = argc == 2 && strcmp(argv[1], "--print") == 0;
    return print ? run_alone("print_the_calls", print_the_calls) : run_registered(argc, argv);
}
