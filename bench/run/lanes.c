/* Times velu8_mul and velu8_ladder with each number of lanes, beside the kernels that could serve
 * them.  The gain of a product is against the kernel of its own table, and that of a ladder
 * against the fastest of all. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "bench/model/kernels.h"
#include "c/field/lane_groups.h"

typedef struct {
    const velu8_field *field;
    void *r, *a, *b; /* points, which start with vectors */
    uint8_t scalars[VELU8_LANES * LADDER_BITS / 8];
} public_call;

static void run_mul(void *context)
{
    const public_call *c = context;
    velu8_mul(c->field, c->r, c->a, c->b);
}

static void run_ladder(void *context)
{
    const public_call *c = context;
    velu8_ladder(c->field, c->r, c->a, c->scalars, LADDER_BITS, c->b);
}

static void *some_point(const velu8_field *field)
{
    const velu8_vectors form = velu8_vectors_of(field);
    void *point = allocate(velu8_point_size(field));
    for (size_t k = 0; k < 2; k++)
        fill_elements(form.table, velu8_nth_vector(form, point, k), form.size);
    return point;
}

static void race_call(const velu8_field *field, bool is_ladder)
{
    const velu8_vectors form = velu8_vectors_of(field);
    const char *kernel = is_ladder ? "ladder" : "mul";
    contender all[VELU8_LAYOUTS + 1], *next = all;
    const contender *own = NULL;
    char variants[VELU8_LAYOUTS][VARIANT_BYTES];
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = field->layouts[layout];
        if (!table || (table->width > 1 && table->width < form.lanes) ||
            (table->narrow && table->width != form.lanes))
            continue;
        snprintf(variants[layout], VARIANT_BYTES, "%s kernel",
                 table->narrow                  ? "narrow"
                 : table->width == 1            ? "scalar"
                 : table->width == table->lanes ? "wide"
                                                : "half");
        own = table == form.table ? next : own;
        *next = kernel_enter(table, kernel);
        next->variant = variants[layout];
        next->items = (unsigned)velu8_smaller(table->width, form.lanes);
        next++;
    }
    public_call call = {field, some_point(field), some_point(field), some_point(field), {0}};
    memset(call.scalars, 0x6D, sizeof call.scalars);
    *next = (contender){
        is_ladder ? run_ladder : run_mul, &call, "public call", form.lanes, 1, .baseline = own};
    const size_t count = (size_t)(next - all) + 1;
    race(all, count);
    for (const contender *c = all; is_ladder && c < next; c++)
        if (!next->baseline ||
            c->minimum * next->baseline->items < next->baseline->minimum * c->items)
            next->baseline = c;

    char name[VARIANT_BYTES];
    snprintf(name, sizeof name, "%s, %u lane%s", kernel, form.lanes, form.lanes > 1 ? "s" : "");
    report(&(subject){field, kernel_field_name(field->table), name, NULL, 0}, all, count);
    for (const contender *c = all; c < next; c++)
        free(c->context);
    free(call.r);
    free(call.a);
    free(call.b);
}

void bench_lanes(const velu8_field *fp, const velu8_field *fp2)
{
    const velu8_field *const fields[] = {fp, fp2};
    for (size_t k = 0; k < 2 && fields[k] && wants_slow("lanes", fp); k++) {
        if (!passes(options.field, kernel_field_name(fields[k]->table)))
            continue;
        for (unsigned lanes = 1; lanes <= VELU8_LANES; lanes *= 2) {
            const velu8_field *field;
            require(velu8_field_with_lanes(&field, fields[k], lanes), "velu8_field_with_lanes");
            race_call(field, false);
            race_call(field, true);
        }
    }
}
