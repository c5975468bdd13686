/* <velu8/field.h> on the kernels of a table. */
#include "lanes.h"

size_t velu8_vec_size(const velu8_field *field)
{
    return (size_t)field->table->size * VELU8_LANES / field->table->width;
}

size_t velu8_stack_bytes(const velu8_field *field)
{
    /* The glue holds a basis and a curve at most, beside frames of its own, or else the planner's.
     */
    const size_t frames = 6144, planner = 24576;
    size_t most = planner;
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = field->layouts[layout];
        const size_t bytes = table ? table->stack + 8 * velu8_vec_size(field) + frames : 0;
        most = bytes > most ? bytes : most;
    }
    return most;
}

velu8_status velu8_load(const velu8_field *field, velu8_vec *r, const uint8_t *bytes, size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_table *table = field->table;
    const velu8_lane_bytes items = velu8_split_bytes(field, bytes, lanes);
    unsigned out_of_range = 0;
    FOR_EACH_GROUP (lane, table)
        out_of_range |=
            velu8_decode(field, table, velu8_at_lane(table, r, lane), items.in + lane, 0);
    return out_of_range ? VELU8_ERR_RANGE : VELU8_OK;
}

void velu8_store(const velu8_field *field, uint8_t *bytes, const velu8_vec *a, size_t lanes)
{
    const velu8_table *table = field->table;
    const velu8_lane_bytes items = velu8_split_bytes(field, bytes, lanes);
    FOR_EACH_GROUP (lane, table)
        velu8_encode(field, table, items.out + lane, 0, velu8_at_lane(table, a, lane), 0);
}

#define AT(vector) velu8_at_lane(field->table, vector, lane)

/* Defines the public function that runs the kernel of its name on every lane. */
#define ACTION(name, parameters, ...)                                                              \
    void velu8_##name parameters                                                                   \
    {                                                                                              \
        FOR_EACH_GROUP (lane, field->table)                                                        \
            field->table->name(__VA_ARGS__);                                                       \
    }

#define PREDICATE(name, parameters, ...)                                                           \
    uint8_t velu8_##name parameters                                                                \
    {                                                                                              \
        unsigned holds = 0;                                                                        \
        FOR_EACH_GROUP (lane, field->table)                                                        \
            holds |= field->table->name(__VA_ARGS__) << lane;                                      \
        return (uint8_t)holds;                                                                     \
    }

#define FIELD const velu8_field *field
#define IN const velu8_vec *
#define OUT velu8_vec *

ACTION(add, (FIELD, OUT r, IN a, IN b), AT(r), AT(a), AT(b))
ACTION(sub, (FIELD, OUT r, IN a, IN b), AT(r), AT(a), AT(b))
ACTION(mul, (FIELD, OUT r, IN a, IN b), AT(r), AT(a), AT(b))
ACTION(neg, (FIELD, OUT r, IN a), AT(r), AT(a))
ACTION(sqr, (FIELD, OUT r, IN a), AT(r), AT(a))
ACTION(inv, (FIELD, OUT r, IN a), AT(r), AT(a))
ACTION(select, (FIELD, OUT r, IN a, IN b, uint8_t mask), AT(r), AT(a), AT(b),
       (unsigned)mask >> lane)
ACTION(cswap, (FIELD, OUT a, OUT b, uint8_t mask), AT(a), AT(b), (unsigned)mask >> lane)
PREDICATE(sqrt, (FIELD, OUT r, IN a), AT(r), AT(a))
PREDICATE(is_square, (FIELD, IN a), AT(a))
PREDICATE(is_zero, (FIELD, IN a), AT(a))
PREDICATE(equal, (FIELD, IN a, IN b), AT(a), AT(b))

void velu8_permute(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                   const uint8_t from[VELU8_LANES])
{
    const velu8_table *table = field->table;
    if (table->shuffle) {
        uint64_t indices;
        memcpy(&indices, from, sizeof indices);
        table->shuffle(r, a, indices, 0xff, table->degree);
        return;
    }

    /* Every lane reads every other, so that no address depends on an index. */
    VELU8_ELEMENTS(before, table, VELU8_LANES);
    memcpy(before, a, sizeof before);
    for (unsigned lane = 0; lane < VELU8_LANES; lane++) {
        const unsigned chosen = 1U << from[lane] % VELU8_LANES;
        memcpy(AT(r), before, table->size);
        for (unsigned k = 1; k < VELU8_LANES; k++)
            table->select(AT(r), velu8_element(table, before, k), AT(r), chosen >> k);
    }
}

void velu8_broadcast(const velu8_field *field, velu8_vec *r, const velu8_vec *a, unsigned lane)
{
    uint8_t from[VELU8_LANES];
    memset(from, (int)(lane % VELU8_LANES), sizeof from);
    velu8_permute(field, r, a, from);
}
