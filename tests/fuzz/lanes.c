/* The targets for <velu8/field.h> and <velu8/curve.h>. */
#include "fuzz.h"
#include "tests/support/field_steps.h"

#define MOST_BITS 2100 /* larger primes run the same loops, slowly */
#define REGISTERS 3
#define MOST_STEPS 12

static bool take_field(void)
{
    const char *prime = velu8_prime_name(take_below((unsigned)velu8_prime_count));
    return choose_built_field(prime, 1 + take_below(2)) && field->prime->bits <= MOST_BITS;
}

static uint8_t *take_elements(size_t count)
{
    uint8_t *bytes = buffer(count * element_bytes);
    for (size_t k = 0; k < count; k++)
        take_element(element(bytes, k));
    return bytes;
}

/* ---- A short program on three vectors */

typedef struct {
    field_step what;
    unsigned r, a, b;
} step;

static void take_step(step *s, number values[REGISTERS][VELU8_LANES])
{
    const unsigned registers = take_below(REGISTERS * REGISTERS * REGISTERS);
    *s = (step){{.kind = take_below(STEP_KINDS)},
                registers % REGISTERS,
                registers / REGISTERS % REGISTERS,
                registers / REGISTERS / REGISTERS};
    if (s->what.kind == SQRT && field->prime->bits > 600)
        s->what.kind = MUL;
    take(s->what.bytes, s->what.kind == PERMUTE ? VELU8_LANES : 1);
    predict_step(&s->what, values[s->r], values[s->a], values[s->b]);
}

void fuzz_field(void)
{
    static number values[REGISTERS][VELU8_LANES];
    if (!take_field())
        return;
    size_t lanes[REGISTERS];
    uint8_t *bytes[REGISTERS];
    velu8_status statuses[REGISTERS] = {VELU8_OK};
    for (size_t k = 0; k < REGISTERS; k++) {
        bytes[k] = take_elements(lanes[k] = take_below(VELU8_LANES + 1));
        for (size_t lane = 0; lane < VELU8_LANES; lane++) {
            const bool good = lane < lanes[k] && is_in_range(element(bytes[k], lane));
            values[k][lane] = good ? decode(element(bytes[k], lane)) : small(0);
            statuses[k] = lane < lanes[k] && !good ? VELU8_ERR_RANGE : statuses[k];
        }
    }
    step steps[MOST_STEPS];
    const size_t count = take_below(MOST_STEPS + 1);
    for (size_t k = 0; k < count; k++)
        take_step(&steps[k], values);

    uint8_t *found = buffer(VELU8_LANES * element_bytes);
    FOR_EACH_BACKEND (way) {
        velu8_vec *v[REGISTERS];
        for (size_t k = 0; k < REGISTERS; k++) {
            v[k] = buffer(velu8_vec_size(field));
            INSIST(velu8_load(field, v[k], bytes[k], lanes[k]) == statuses[k]);
        }
        for (size_t k = 0; k < count; k++)
            INSIST(run_step(&steps[k].what, v[steps[k].r], v[steps[k].a], v[steps[k].b]));
        for (size_t k = 0; k < REGISTERS; k++) {
            velu8_store(field, found, v[k], VELU8_LANES);
            const unsigned zeros = velu8_is_zero(field, v[k]);
            for (size_t lane = 0; lane < VELU8_LANES; lane++) {
                INSIST(equal(decode(element(found, lane)), values[k][lane]));
                INSIST((zeros >> lane & 1) == is_zero(values[k][lane]));
            }
        }
    }
}

/* ---- Points, curves and ladders */

typedef struct {
    size_t lanes, bits;
    uint8_t *curves, *xs, *scalars;
    uint8_t *kept_curves, *multiples, *invariants; /* expected */
    velu8_status of_curves, of_points;
} ladders;

static void predict_ladder(ladders *l, size_t lane)
{
    const uint8_t *curve_bytes = element(l->curves, lane), *x_bytes = element(l->xs, lane);
    const velu8_status status = !is_in_range(curve_bytes)          ? VELU8_ERR_RANGE
                                : is_singular(decode(curve_bytes)) ? VELU8_ERR_SINGULAR
                                                                   : VELU8_OK;
    l->of_curves = l->of_curves ? l->of_curves : status;
    if (!is_in_range(x_bytes) && !is_filled(x_bytes, element_bytes, 0xff))
        l->of_points = VELU8_ERR_RANGE;

    const number a = status ? small(0) : decode(curve_bytes);
    affine_curve twist;
    const point p = lift(&twist, a, is_in_range(x_bytes) ? decode_x(x_bytes) : x_infinity());
    const uint8_t *scalar = l->scalars + lane * ((l->bits + 7) / 8);
    encode(element(l->kept_curves, lane), a);
    encode(element(l->invariants, lane), value_of(j_invariant(a)));
    encode_x(element(l->multiples, lane), x_of(multiple(twist, p, scalar, l->bits)));
}

void fuzz_curve(void)
{
    if (!take_field())
        return;
    ladders l = {.lanes = take_below(VELU8_LANES + 1)};
    l.bits = take_below(20);
    const size_t size = l.lanes * element_bytes, scalar_bytes = VELU8_LANES * ((l.bits + 7) / 8);
    take(l.scalars = buffer(scalar_bytes), scalar_bytes);
    l.curves = take_elements(l.lanes);
    l.xs = take_elements(l.lanes);
    l.kept_curves = buffer(size);
    l.multiples = buffer(size);
    l.invariants = buffer(size);
    for (size_t lane = 0; lane < l.lanes; lane++)
        predict_ladder(&l, lane);

    uint8_t *found = buffer(size), *first = buffer(size);
    FOR_EACH_BACKEND (way) {
        const size_t pair = velu8_point_size(field);
        velu8_point *p = buffer(pair), *q = buffer(pair), *r = buffer(pair);
        velu8_curve *on = buffer(velu8_curve_size(field));
        INSIST(velu8_curve_load(field, on, l.curves, l.lanes) == l.of_curves);
        INSIST(velu8_point_load(field, p, l.xs, l.lanes) == l.of_points);
        velu8_curve_store(field, found, on, l.lanes);
        INSIST(memcmp(found, l.kept_curves, size) == 0);
        velu8_j_invariant(field, velu8_point_x(field, r), on);
        velu8_store(field, found, velu8_point_x(field, r), l.lanes);
        INSIST(memcmp(found, l.invariants, size) == 0);
        velu8_ladder(field, r, p, l.scalars, l.bits, on);
        velu8_point_store(field, found, r, l.lanes);
        INSIST(memcmp(found, l.multiples, size) == 0);

        /* 3P + [k]P, with the difference 2P: meaningless for some P, but alike everywhere. */
        velu8_xdbl(field, q, p, on);
        velu8_xtpl(field, r, p, on);
        velu8_ladder3(field, r, r, p, q, l.scalars, l.bits, on);
        velu8_point_store(field, found, r, l.lanes);
        agree(way, first, found, size);
    }
}
