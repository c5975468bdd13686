/* Fields with fewer lanes: the table of their vectors, and moving elements to the other tables. */
#include "lane_groups.h"

/* By the time of a ladder on Zen 5, or for avx2 on Zen 3: `make bench KERNEL=lanes` shows each
 * choice beside the others.  Without a rule, vectors are scalar elements.  A looped core has no
 * narrow tables, nor has avx2 over Fp. */
const velu8_layout_rule velu8_layout_rules[VELU8_BACKENDS][VELU8_HALVINGS][2] = {
    [VELU8_AVX2_BASE] = {[1] = {{VELU8_HALF, VELU8_SCALAR, 0}, {VELU8_HALF, VELU8_SCALAR, 0}},
                         [2] = {{VELU8_HALF, VELU8_SCALAR, 750}, {VELU8_NARROW2, VELU8_SCALAR, 0}},
                         [3][1] = {VELU8_NARROW1, VELU8_SCALAR, 0}},
    [VELU8_AVX2] = {[1] = {{VELU8_HALF, VELU8_SCALAR, 256}, {VELU8_HALF, VELU8_SCALAR, 0}},
                    [2][1] = {VELU8_NARROW2, VELU8_SCALAR, 0},
                    [3][1] = {VELU8_NARROW1, VELU8_SCALAR, 256}},
    [VELU8_FMA] = {[1] = {{VELU8_NARROW4, VELU8_WIDE, 0}, {VELU8_NARROW4, VELU8_WIDE, 0}},
                   [2] = {{VELU8_NARROW2, VELU8_SCALAR, 256}, {VELU8_NARROW2, VELU8_SCALAR, 0}},
                   [3] = {{VELU8_NARROW1, VELU8_SCALAR, 505}, {VELU8_NARROW1, VELU8_SCALAR, 0}}},
    [VELU8_IFMA] = {[1] = {{VELU8_NARROW4, VELU8_WIDE, 256}, {VELU8_NARROW4, VELU8_WIDE, 0}},
                    [2] = {{VELU8_NARROW2, VELU8_WIDE, 0}, {VELU8_NARROW2, VELU8_WIDE, 0}},
                    [3] = {{VELU8_NARROW1, VELU8_SCALAR, 352}, {VELU8_NARROW1, VELU8_SCALAR, 0}}},
};

velu8_status velu8_field_with_lanes(const velu8_field **result, const velu8_field *field,
                                    unsigned lanes)
{
    if (!result)
        return VELU8_ERR_ARGUMENT;
    *result = NULL;
    for (int halvings = 0; field && halvings < VELU8_HALVINGS; halvings++)
        if (lanes == (unsigned)VELU8_LANES >> halvings)
            *result = field + (ptrdiff_t)(halvings - (int)field->halvings) * VELU8_BACKENDS;
    return *result ? VELU8_OK : VELU8_ERR_ARGUMENT;
}

unsigned velu8_field_lanes(const velu8_field *field)
{
    return velu8_lanes_of(field);
}

size_t velu8_vec_size(const velu8_field *field)
{
    return velu8_vectors_of(field).size;
}

/* The half table and the wide one have the same elements. */
static bool share_elements(const velu8_table *a, const velu8_table *b)
{
    return a->lanes == b->lanes && !a->narrow && !b->narrow;
}

void velu8_move_out(const velu8_table *table, fe *r, velu8_vectors form, const fe *vector,
                    unsigned lane)
{
    if (share_elements(table, form.table)) {
        COPY(table, r, vector, 1);
    } else if (table->width < form.lanes) {
        void *groups[VELU8_LANES] = {NULL};
        groups[lane] = r;
        velu8_unpack(table, groups, lane + 1, form.table, vector, 1);
    } else {
        velu8_move(table, r, form.table, vector, 1);
    }
}

void velu8_move_in(velu8_vectors form, fe *vector, const velu8_table *table, const fe *a,
                   unsigned lane)
{
    if (share_elements(table, form.table)) {
        COPY(table, vector, a, 1);
    } else if (table->width < form.lanes) {
        /* The spare lanes get it too, since they must hold some element. */
        LOCAL(form.table, fe, everywhere, 1);
        velu8_move(form.table, everywhere, table, a, 1);
        fe_select(form.table, vector, everywhere, vector, 1U << lane | 0xffU << form.lanes);
    } else {
        velu8_move(form.table, vector, table, a, 1);
    }
}
