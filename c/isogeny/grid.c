/* The search for the cheapest grid. */
#include "grid.h"

enum {
    MOST_TREES = 24,
    SIZES = 24 /* of a tree, that are tried for each number of trees */
};

typedef struct {
    velu8_poly_model model;
    uint32_t ell;
    size_t points;
    velu8_grid best;
    uint64_t cost;
} search;

const velu8_table *velu8_grid_table(const velu8_grid *grid, const velu8_field *field,
                                    const velu8_table *table)
{
    return grid->siblings ? field->layouts[VELU8_WIDE] : table;
}

bool velu8_grid_fit(velu8_grid *grid, uint32_t ell)
{
    const uint32_t giants = velu8_grid_giants(grid);
    grid->babies = ell / 4 / giants;
    grid->evens = ell / 2 - 2 * grid->babies * giants;
    return grid->babies >= grid->workers && grid->babies + 1 >= grid->leaves;
}

/* Trees are best between a quarter as large as the polynomials and just as large. */
static void try_sizes(search *s, velu8_grid grid)
{
    uint32_t most = 0;
    for (uint32_t bit = 1U << 11; bit; bit /= 2) {
        grid.leaves = most + bit;
        most += velu8_grid_fit(&grid, s->ell) ? bit : 0;
    }
    const uint32_t step = most / 2 / SIZES + 1;
    for (grid.leaves = most; grid.leaves > most / 2 - (most > 3); grid.leaves -= step) {
        velu8_grid_fit(&grid, s->ell);
        const uint64_t cost = velu8_model_grid(&s->model, &grid, true, s->points);
        if (cost < s->cost) {
            s->best = grid;
            s->cost = cost;
        }
    }
}

static void try_trees(search *s, uint32_t workers, uint32_t siblings)
{
    const uint32_t most = MOST_TREES / workers / (siblings ? siblings : 1);
    for (uint32_t trees = 1; trees == 1 || trees <= most; trees += 1 + trees / 6)
        try_sizes(s, (velu8_grid){.trees = trees, .workers = workers, .siblings = siblings});
}

velu8_grid velu8_grid_choose(const velu8_field *field, const velu8_table *table, uint32_t ell,
                             size_t points, unsigned workers)
{
    const velu8_table *wide = field->layouts[VELU8_WIDE];
    search s = {.ell = ell, .points = points, .cost = UINT64_MAX};
    if (!table->narrow) {
        s.model = velu8_poly_model_of(table);
        try_trees(&s, workers, 0);
    }
    if (wide && table->width == 1) {
        s.model = velu8_poly_model_of(wide);
        for (uint32_t siblings = 1; siblings < VELU8_LANES; siblings *= 2)
            try_trees(&s, workers, siblings);
    }
    return s.best;
}

uint64_t velu8_grid_cost(const velu8_grid *grid, const velu8_field *field, const velu8_table *table,
                         bool codomain, size_t points)
{
    velu8_poly_model model = velu8_poly_model_of(velu8_grid_table(grid, field, table));
    return velu8_model_grid(&model, grid, codomain, points);
}
