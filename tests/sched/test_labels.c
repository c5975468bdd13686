/* The labels against their definitions, on the task graph as Algorithm 1 of the paper builds it. */
#include "common.h"
#include "sched/labels.h"

enum { MOST = 160 };

typedef struct graph {
    uint32_t tasks;
    bool edge[MOST][MOST], path[MOST][MOST];
} graph;

static void add_edge(graph *g, uint32_t from, uint32_t to)
{
    assert_true(from < MOST && to < MOST);
    g->edge[from][to] = g->path[from][to] = true;
    if (g->tasks <= to)
        g->tasks = to + 1;
}

static void add_images(graph *g, const velu8_strategy *strategy, const uint32_t *origin,
                       uint32_t row, uint32_t curve)
{
    for (; curve < velu8_row_end(strategy, row); curve++) {
        add_edge(g, origin[row] + curve, origin[row] + curve + 1);
        add_edge(g, origin[velu8_leaf(strategy, curve)] + curve, origin[row] + curve + 1);
    }
}

static void build(graph *g, const velu8_strategy *strategy, const uint32_t *origin)
{
    for (uint32_t row = strategy->length - 1; row < strategy->rows; row++)
        add_images(g, strategy, origin, row, 0);
    for (const velu8_branch *b = strategy->branches;
         b < strategy->branches + strategy->branch_count; b++) {
        uint32_t from = origin[b->parent] + b->curve, made = origin[b->row] + b->curve;
        for (uint32_t task = made + 1 - b->times; task <= made; from = task++)
            add_edge(g, from, task);
        add_images(g, strategy, origin, b->row, b->curve);
    }
}

static void remove_transitive_edges(graph *g)
{
    for (uint32_t via = 0; via < g->tasks; via++)
        for (uint32_t a = 0; a < g->tasks; a++)
            for (uint32_t b = 0; g->path[a][via] && b < g->tasks; b++)
                if (g->path[via][b]) {
                    g->path[a][b] = true;
                    g->edge[a][b] = false;
                }
}

static void assert_hu(const graph *g, const uint32_t *label)
{
    for (uint32_t a = 0; a < g->tasks; a++) {
        uint32_t longest = 0;
        for (uint32_t b = 0; b < g->tasks; b++)
            if (g->edge[a][b] && label[b] + 1 > longest)
                longest = label[b] + 1;
        assert_int_equal(label[a], longest);
    }
}

/* Labels are distinct, and rise with the successors' labels, compared from the highest down. */
static void assert_coffman_graham(const graph *g, const uint32_t *label)
{
    uint32_t task[MOST] = {0};
    for (uint32_t a = 0; a < g->tasks; a++) {
        assert_true(label[a] < g->tasks);
        task[label[a]] = a;
    }
    for (uint32_t i = 0; i < g->tasks; i++) {
        assert_int_equal(label[task[i]], i);
        for (uint32_t j = i; j < g->tasks; j++)
            assert_false(g->edge[task[i]][task[j]]);
        for (uint32_t j = i; j-- > 0;) {
            bool mine = g->edge[task[i]][task[j]], earlier = g->edge[task[i - 1]][task[j]];
            assert_true(mine >= earlier);
            if (mine != earlier)
                break;
        }
    }
}

TEST(labels_meet_their_definitions)
{
    uint64_t seed = 6;
    for (uint32_t i = 0; i < 300; i++) {
        velu8_shape shape = {.steps = 1 + i % 10 + (i % 3 > 0),
                             .has_initial = i % 3 > 0,
                             .discard_pivots = i % 3 > 1,
                             .points = draw(&seed, 3)};
        velu8_objective objective = {.multiply = 1 + draw(&seed, 100)};
        for (uint32_t n = 1; n <= VELU8_MAX_LIVE; n++)
            objective.evaluate[n] = objective.evaluate[n - 1] + draw(&seed, 100);
        velu8_strategy strategy;
        assert_true(velu8_strategy_init(&strategy, &shape, &paper_costs));
        assert_true(velu8_strategy_choose(&strategy, &objective, VELU8_MAX_PIVOTS, 0, NULL));
        velu8_labels hu, coffman_graham;
        assert_true(velu8_labels_make(&hu, &strategy, false));
        assert_true(velu8_labels_make(&coffman_graham, &strategy, true));

        graph g = {0};
        build(&g, &strategy, hu.origin);
        remove_transitive_edges(&g);
        assert_hu(&g, hu.label);
        assert_coffman_graham(&g, coffman_graham.label);

        velu8_labels_free(&hu);
        velu8_labels_free(&coffman_graham);
        velu8_strategy_free(&strategy);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(labels_meet_their_definitions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
