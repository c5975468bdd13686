/* <velu8/field.h> on the kernels of a table. */
#include "vectors.h"
#include "c/base/erase.h"
#include "divide.h"
#include "power.h"

velu8_status velu8_load(const velu8_field *field, velu8_vec *r, const uint8_t *bytes, size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_table *table = field->table;
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    unsigned out_of_range = 0;
    FOR_EACH_GROUP (lane, table)
        out_of_range |= velu8_decode(table, velu8_at_lane(table, r, lane), items.in + lane, 0)
                        << lane;
    return velu8_load_status(out_of_range, 0);
}

void velu8_store(const velu8_field *field, uint8_t *bytes, const velu8_vec *a, size_t lanes)
{
    const velu8_table *table = field->table;
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    FOR_EACH_GROUP (lane, table)
        velu8_encode(table, items.out + lane, 0, velu8_at_lane(table, a, lane), 0);
}

#define AT(vector) velu8_at_lane(field->table, vector, lane)

/* Defines the public function that runs the kernel of its name on every lane. */
#define ACTION(name, parameters, ...)                                                              \
    void velu8_##name parameters                                                                   \
    {                                                                                              \
        FOR_EACH_GROUP (lane, field->table)                                                        \
            fe_##name(field->table, __VA_ARGS__);                                                  \
    }

#define PREDICATE(name, parameters, ...)                                                           \
    uint8_t velu8_##name parameters                                                                \
    {                                                                                              \
        unsigned holds = 0;                                                                        \
        FOR_EACH_GROUP (lane, field->table)                                                        \
            holds |= fe_##name(field->table, __VA_ARGS__) << lane;                                 \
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
ACTION(half, (FIELD, OUT r, IN a), AT(r), AT(a))
ACTION(conj, (FIELD, OUT r, IN a), AT(r), AT(a))
ACTION(re, (FIELD, OUT r, IN a), AT(r), AT(a))
ACTION(im, (FIELD, OUT r, IN a), AT(r), AT(a))
ACTION(select, (FIELD, OUT r, IN a, IN b, uint8_t mask), AT(r), AT(a), AT(b),
       (unsigned)mask >> lane)
ACTION(cswap, (FIELD, OUT a, OUT b, uint8_t mask), AT(a), AT(b), (unsigned)mask >> lane)
PREDICATE(is_zero, (FIELD, IN a), AT(a))
PREDICATE(equal, (FIELD, IN a, IN b), AT(a), AT(b))

static void multiply_by(const velu8_table *table, fe *r, const fe *a, int64_t factor)
{
    fe_mul_int(table, r, a, factor < 0 ? 0 - (uint64_t)factor : (uint64_t)factor);
    if (factor < 0)
        fe_neg(table, r, r);
}

void velu8_mul_int(const velu8_field *field, velu8_vec *r, const velu8_vec *a, int32_t factor)
{
    FOR_EACH_GROUP (lane, field->table)
        multiply_by(field->table, AT(r), AT(a), factor);
}

void velu8_set_int(const velu8_field *field, velu8_vec *r, int64_t value)
{
    fe *first = (fe *)r;
    fe_one(field->table, first);
    multiply_by(field->table, first, first, value);
    for (unsigned lane = field->table->width; lane < VELU8_LANES; lane++)
        COPY(field->table, AT(r), first, 1);
}

/* ---- Powers, inverses, roots and square tests, which are long enough to end with a wipe */

void velu8_pow(const velu8_field *field, velu8_vec *r, const velu8_vec *a, const uint8_t *exponent,
               size_t bits)
{
    FOR_EACH_GROUP (lane, field->table)
        velu8_power(field->table, AT(r), AT(a), exponent, bits, fe_sqr);
    velu8_wipe(field);
}

VELU8_OWN_FRAME static void invert_together(const velu8_field *field, velu8_vec *r,
                                            const velu8_vec *a)
{
    const velu8_table *table = field->table;
    LOCAL(table, fe_fraction, fractions, VELU8_LANES);
    FOR_EACH_GROUP (lane, table) {
        fe_one(table, PART(table, NTH(table, fractions, lane), num));
        COPY(table, PART(table, NTH(table, fractions, lane), den), AT(a), 1);
    }
    velu8_divide(field, table, fractions, VELU8_LANES, NULL);
    FOR_EACH_GROUP (lane, table)
        COPY(table, AT(r), PART(table, NTH(table, fractions, lane), num), 1);
}

void velu8_inv(const velu8_field *field, velu8_vec *r, const velu8_vec *a)
{
    if (field->table->width == 1)
        invert_together(field, r, a);
    else
        fe_inv(field->table, (fe *)r, (const fe *)a);
    velu8_wipe(field);
}

/* Returns the lanes that are squares.  Their roots go to r, unless that is NULL. */
VELU8_OWN_FRAME static uint8_t find_squares(const velu8_field *field, velu8_vec *r,
                                            const velu8_vec *a)
{
    const velu8_table *table = field->table;
    unsigned squares = 0;
    FOR_EACH_GROUP (lane, table)
        squares |= (r ? fe_sqrt(table, AT(r), AT(a)) : fe_is_square(table, AT(a))) << lane;
    return (uint8_t)squares;
}

uint8_t velu8_sqrt(const velu8_field *field, velu8_vec *r, const velu8_vec *a)
{
    return velu8_wipe_but(field, find_squares(field, r, a));
}

uint8_t velu8_is_square(const velu8_field *field, const velu8_vec *a)
{
    return velu8_wipe_but(field, find_squares(field, NULL, a));
}

void velu8_permute(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                   const uint8_t from[VELU8_LANES])
{
    const velu8_table *table = field->table;
    if (table->lanes > 1) {
        velu8_lanes indices;
        memcpy(&indices, from, sizeof indices);
        velu8_shuffle(table, (fe *)r, (const fe *)a, indices, 0xff, 1);
        return;
    }

    /* Every lane reads every other, so that no address depends on an index. */
    LOCAL(table, fe, before, VELU8_LANES);
    COPY(table, before, (const fe *)a, VELU8_LANES);
    for (unsigned lane = 0; lane < VELU8_LANES; lane++) {
        const unsigned chosen = 1U << from[lane] % VELU8_LANES;
        COPY(table, AT(r), before, 1);
        for (unsigned k = 1; k < VELU8_LANES; k++)
            fe_select(table, AT(r), NTH(table, before, k), AT(r), chosen >> k);
    }
}

void velu8_broadcast(const velu8_field *field, velu8_vec *r, const velu8_vec *a, unsigned lane)
{
    uint8_t from[VELU8_LANES];
    memset(from, (int)(lane % VELU8_LANES), sizeof from);
    velu8_permute(field, r, a, from);
}
