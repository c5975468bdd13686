/* <velu8/field.h> on the kernels of a table. */
#include "c/base/erase.h"
#include "divide.h"
#include "lane_calls.h"
#include "power.h"

velu8_status velu8_load(const velu8_field *field, velu8_vec *r, const uint8_t *bytes, size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_table *table = velu8_vector_table(field);
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    unsigned out_of_range = 0;
    FOR_EACH_GROUP (lane, field, table)
        out_of_range |= velu8_decode(table, velu8_at_lane(table, r, lane), items.in + lane, 0)
                        << lane;
    return velu8_load_status(out_of_range, 0);
}

void velu8_store(const velu8_field *field, uint8_t *bytes, const velu8_vec *a, size_t lanes)
{
    const velu8_table *table = velu8_vector_table(field);
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    FOR_EACH_GROUP (lane, field, table)
        velu8_encode(table, items.out + lane, 0, velu8_at_lane(table, a, lane), 0);
}

#define AT(vector) velu8_at_lane(table, vector, lane)

/* Defines the public function that runs the kernel of its name on every lane.  One group is a jump
 * to the kernel, and several are a function apart, so that only they save registers. */
#define ACTION(name, parameters, arguments, ...)                                                   \
    __attribute__((noinline)) static void name##_each_lane parameters                              \
    {                                                                                              \
        const velu8_table *table = field->layouts[VELU8_SCALAR];                                   \
        FOR_EACH_GROUP (lane, field, table)                                                        \
            fe_##name(table, __VA_ARGS__);                                                         \
    }                                                                                              \
    void velu8_##name parameters                                                                   \
    {                                                                                              \
        const velu8_table *table = velu8_vector_table(field);                                      \
        const unsigned lane = 0;                                                                   \
        if (velu8_groups(field, table) == 1)                                                       \
            fe_##name(table, __VA_ARGS__);                                                         \
        else                                                                                       \
            name##_each_lane arguments;                                                            \
    }

#define PREDICATE(name, parameters, ...)                                                           \
    uint8_t velu8_##name parameters                                                                \
    {                                                                                              \
        const velu8_table *table = velu8_vector_table(field);                                      \
        unsigned holds = 0;                                                                        \
        FOR_EACH_GROUP (lane, field, table)                                                        \
            holds |= fe_##name(table, __VA_ARGS__) << lane;                                        \
        return velu8_own_lanes(field, holds);                                                      \
    }

#define FIELD const velu8_field *field
#define IN const velu8_vec *
#define OUT velu8_vec *

ACTION(add, (FIELD, OUT r, IN a, IN b), (field, r, a, b), AT(r), AT(a), AT(b))
ACTION(sub, (FIELD, OUT r, IN a, IN b), (field, r, a, b), AT(r), AT(a), AT(b))
ACTION(mul, (FIELD, OUT r, IN a, IN b), (field, r, a, b), AT(r), AT(a), AT(b))
ACTION(neg, (FIELD, OUT r, IN a), (field, r, a), AT(r), AT(a))
ACTION(sqr, (FIELD, OUT r, IN a), (field, r, a), AT(r), AT(a))
ACTION(select, (FIELD, OUT r, IN a, IN b, uint8_t mask), (field, r, a, b, mask), AT(r), AT(a),
       AT(b), (unsigned)mask >> lane)
ACTION(cswap, (FIELD, OUT a, OUT b, uint8_t mask), (field, a, b, mask), AT(a), AT(b),
       (unsigned)mask >> lane)
PREDICATE(is_zero, (FIELD, IN a), AT(a))
PREDICATE(equal, (FIELD, IN a, IN b), AT(a), AT(b))

/* ---- Small operations.  A narrow table leaves them to the wide one, which is a shuffle away. */

typedef void unary_kernel(const velu8_table *table, fe *r, const fe *a);

__attribute__((noinline)) static void run_on(const velu8_field *field, const velu8_table *table,
                                             unary_kernel *kernel, velu8_vec *r, const velu8_vec *a)
{
    ON_TABLE(table, 2, kernel, RESULT(fe, r), INPUT(fe, a));
}

#define SMALL_ACTION(name)                                                                         \
    void velu8_##name(FIELD, OUT r, IN a)                                                          \
    {                                                                                              \
        const velu8_table *table = velu8_vector_table(field);                                      \
        if (table->narrow)                                                                         \
            run_on(field, field->table, fe_##name, r, a);                                          \
        else                                                                                       \
            FOR_EACH_GROUP (lane, field, table)                                                    \
                fe_##name(table, AT(r), AT(a));                                                    \
    }

SMALL_ACTION(half)
SMALL_ACTION(conj)
SMALL_ACTION(re)
SMALL_ACTION(im)

static void multiply_on(const velu8_table *table, fe *r, const fe *a, int64_t factor)
{
    fe_mul_int(table, r, a, factor < 0 ? 0 - (uint64_t)factor : (uint64_t)factor);
    if (factor < 0)
        fe_neg(table, r, r);
}

__attribute__((noinline)) static void multiply_on_wide(const velu8_field *field, fe *r, const fe *a,
                                                       int64_t factor)
{
    ON_TABLE(field->table, 2, multiply_on, RESULT(fe, r), INPUT(fe, a), factor);
}

/* For one group. */
static void multiply_by(const velu8_field *field, const velu8_table *table, fe *r, const fe *a,
                        int64_t factor)
{
    if (table->narrow)
        multiply_on_wide(field, r, a, factor);
    else
        multiply_on(table, r, a, factor);
}

void velu8_mul_int(const velu8_field *field, velu8_vec *r, const velu8_vec *a, int32_t factor)
{
    const velu8_table *table = velu8_vector_table(field);
    FOR_EACH_GROUP (lane, field, table)
        multiply_by(field, table, AT(r), AT(a), factor);
}

void velu8_set_int(const velu8_field *field, velu8_vec *r, int64_t value)
{
    const velu8_table *table = velu8_vector_table(field);
    fe *first = (fe *)r;
    fe_one(table, first);
    multiply_by(field, table, first, first, value);
    for (unsigned lane = table->width; lane < velu8_lanes_of(field); lane++)
        COPY(table, AT(r), first, 1);
}

/* ---- Powers, inverses, roots and square tests, which are long enough to end with a wipe */

/* A chain of single products in Fp gives a narrow table nothing to pack. */
VELU8_OWN_FRAME static void power(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                                  const uint8_t *exponent, size_t bits)
{
    const velu8_table *own = velu8_vector_table(field);
    ON_TABLE(own->degree == 1 ? velu8_inverter(field, own) : own, 2, velu8_power, RESULT(fe, r),
             INPUT(fe, a), exponent, bits, fe_sqr);
}

void velu8_pow(const velu8_field *field, velu8_vec *r, const velu8_vec *a, const uint8_t *exponent,
               size_t bits)
{
    power(field, r, a, exponent, bits);
    velu8_wipe(field);
}

VELU8_OWN_FRAME static void invert_together(const velu8_field *field, const velu8_table *table,
                                            velu8_vec *r, const velu8_vec *a)
{
    LOCAL(table, fe_fraction, fractions, velu8_lanes_of(field));
    FOR_EACH_GROUP (lane, field, table) {
        fe_one(table, PART(table, NTH(table, fractions, lane), num));
        COPY(table, PART(table, NTH(table, fractions, lane), den), AT(a), 1);
    }
    velu8_divide(field, table, fractions, velu8_lanes_of(field), NULL);
    FOR_EACH_GROUP (lane, field, table)
        COPY(table, AT(r), PART(table, NTH(table, fractions, lane), num), 1);
}

void velu8_inv(const velu8_field *field, velu8_vec *r, const velu8_vec *a)
{
    const velu8_table *table = velu8_vector_inverter(field);
    if (velu8_groups(field, table) > 1)
        invert_together(field, table, r, a);
    else
        run_on(field, table, fe_inv, r, a);
    velu8_wipe(field);
}

VELU8_OWN_FRAME static uint8_t find_roots(const velu8_field *field, velu8_vec *r,
                                          const velu8_vec *a)
{
    RETURN_LANES(velu8_vector_inverter(field), 2, fe_sqrt, RESULT(fe, r), INPUT(fe, a));
}

uint8_t velu8_sqrt(const velu8_field *field, velu8_vec *r, const velu8_vec *a)
{
    return velu8_wipe_but(field, find_roots(field, r, a));
}

VELU8_OWN_FRAME static uint8_t find_squares(const velu8_field *field, const velu8_vec *a)
{
    RETURN_LANES(velu8_vector_inverter(field), 1, fe_is_square, INPUT(fe, a));
}

uint8_t velu8_is_square(const velu8_field *field, const velu8_vec *a)
{
    return velu8_wipe_but(field, find_squares(field, a));
}

/* ---- Between lanes */

/* The indices of a shuffle.  Spare lanes and copies repeat the field's own lanes, each of which is
 * two of a narrow table. */
static velu8_lanes shuffle_indices(const velu8_table *table, const uint8_t *from, unsigned lanes)
{
    velu8_lanes indices = 0;
    if (lanes == VELU8_LANES) {
        memcpy(&indices, from, sizeof indices);
        return indices;
    }
    for (unsigned lane = 0; lane < VELU8_LANES; lane++) {
        const velu8_lanes item = from[lane >> table->narrow & (lanes - 1)] & (lanes - 1);
        indices |= (item << table->narrow | (lane & table->narrow)) << 8 * lane;
    }
    return indices;
}

void velu8_permute(const velu8_field *field, velu8_vec *r, const velu8_vec *a, const uint8_t *from)
{
    const velu8_table *table = velu8_vector_table(field);
    const unsigned lanes = velu8_lanes_of(field);
    if (table->lanes > 1) {
        velu8_shuffle(table, (fe *)r, (const fe *)a, shuffle_indices(table, from, lanes), 0xff, 1);
        return;
    }

    /* Every lane reads every other, so that no address depends on an index. */
    LOCAL(table, fe, before, lanes);
    COPY(table, before, (const fe *)a, lanes);
    for (unsigned lane = 0; lane < lanes; lane++) {
        const unsigned chosen = 1U << (from[lane] & (lanes - 1));
        COPY(table, AT(r), before, 1);
        for (unsigned k = 1; k < lanes; k++)
            fe_select(table, AT(r), NTH(table, before, k), AT(r), chosen >> k);
    }
}

void velu8_broadcast(const velu8_field *field, velu8_vec *r, const velu8_vec *a, unsigned lane)
{
    uint8_t from[VELU8_LANES];
    memset(from, (int)(lane % VELU8_LANES), sizeof from);
    velu8_permute(field, r, a, from);
}
