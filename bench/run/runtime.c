/* A prime of the build against the same prime given at run time, and making that field. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "bench/model/kernels.h"
#include "c/runtime/classes.h"

enum { STEPS = 64, POINTS = 2, SIDES = 2 };

typedef struct {
    velu8_plan *plan;
    size_t count;
    uint8_t *inputs, *codomains, *images;
} chain_call;

/* The kernel has the wrong order.  In constant time that takes the same work as any other input. */
static void run_chain(void *context)
{
    const chain_call *c = context;
    const velu8_status status = velu8_isogeny(c->plan, c->count, c->codomains, c->images, c->inputs,
                                              c->inputs, c->inputs, NULL, NULL);
    require(status == VELU8_ERR_KERNEL_ORDER ? VELU8_OK : status, "velu8_isogeny");
}

static void race_sides(const velu8_field *built, const char *name, contender *sides)
{
    sides[0].variant = "built";
    sides[1].variant = "run time";
    sides[1].baseline = sides;
    race(sides, SIDES);
    report(&(subject){built, kernel_field_name(built->table), name, NULL, 0}, sides, SIDES);
}

static void race_chains(const velu8_field *const *fields, unsigned count)
{
    const size_t bytes = velu8_field_bytes(fields[0]), size = bytes * POINTS * count;
    uint8_t *inputs = allocate(size), *codomains = allocate(size), *images = allocate(size);
    for (size_t k = 0; k < size; k++)
        inputs[k] = (k + 1) % (bytes / fields[0]->table->degree) ? (uint8_t)(k * k + 3) : 0;
    chain_call calls[SIDES];
    contender sides[SIDES];
    for (size_t k = 0; k < SIDES; k++) {
        calls[k] = (chain_call){NULL, count, inputs, codomains, images};
        require(velu8_plan_create(&calls[k].plan, fields[k], 3, STEPS, POINTS, 1),
                "velu8_plan_create");
        sides[k] = (contender){run_chain, &calls[k], .items = count, .threads = 1};
    }
    race_sides(fields[0], "3^64", sides);
    for (size_t k = 0; k < SIDES; k++)
        velu8_plan_destroy(calls[k].plan);
    free(inputs);
    free(codomains);
    free(images);
}

static velu8_field *at_run_time(const velu8_field *built)
{
    velu8_field *made;
    require(velu8_field_make(&made, built->backend, (const uint8_t *)built->prime->p,
                             velu8_shares(built->prime->bits, 8), built->table->degree),
            "velu8_field_create");
    return made;
}

static void run_create(void *built)
{
    velu8_field_destroy(at_run_time(built));
}

void bench_runtime(const velu8_field *built)
{
    if (!is_asked_for("runtime") || !passes(options.field, kernel_field_name(built->table)))
        return;
    velu8_field *made = at_run_time(built);
    contender sides[] = {kernel_enter(built->table, "mul"), kernel_enter(made->table, "mul")};
    race_sides(built, "mul", sides);
    race_chains((const velu8_field *[]){built, made}, VELU8_LANES);
    race_chains((const velu8_field *[]){built, made}, 1);

    contender create = {run_create, (void *)built, .items = 1, .threads = 1};
    race(&create, 1);
    report(&(subject){built, kernel_field_name(built->table), "field_create", NULL, 0}, &create, 1);
    free(sides[0].context);
    free(sides[1].context);
    velu8_field_destroy(made);
}
