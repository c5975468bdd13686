#include "field_steps.h"

static unsigned any_lane(const field_step *s)
{
    return s->bytes[0] | (unsigned)s->bytes[1] << 24;
}

static number predict_lane(field_step *s, const number *r, number *a, const number *b, unsigned k)
{
    const number x = a[k], y = b[k];
    const bool chosen = s->bytes[0] >> k & 1;
    switch (s->kind) {
    case ADD:
        return add(x, y);
    case SUB:
        return sub(x, y);
    case NEG:
        return neg(x);
    case MUL:
        return mul(x, y);
    case SQR:
        return sqr(x);
    case SELECT:
        return chosen ? x : y;
    case CSWAP:
        a[k] = chosen ? r[k] : x;
        return chosen ? x : r[k];
    case PERMUTE:
        return a[s->bytes[k] % lane_count];
    case BROADCAST:
        return a[any_lane(s) % lane_count];
    case EQUAL:
        s->mask |= (unsigned)equal(x, y) << k;
        return r[k];
    case INV:
        return inv(x);
    default:
        s->mask |= (unsigned)is_square(x) << k;
        return s->mask >> k ? root(x) : small(0);
    }
}

void predict_step(field_step *s, number *r, number *a, const number *b)
{
    static number next[VELU8_LANES];
    s->mask = 0;
    for (unsigned k = 0; k < lane_count; k++)
        next[k] = predict_lane(s, r, a, b, k);
    memcpy(r, next, lane_count * sizeof *next);
}

bool run_step(const field_step *s, velu8_vec *r, velu8_vec *a, const velu8_vec *b)
{
    switch (s->kind) {
    case ADD:
    case SUB:
    case MUL:
        (s->kind == ADD ? velu8_add : s->kind == SUB ? velu8_sub : velu8_mul)(field, r, a, b);
        return true;
    case NEG:
    case SQR:
    case INV:
        (s->kind == NEG ? velu8_neg : s->kind == SQR ? velu8_sqr : velu8_inv)(field, r, a);
        return true;
    case SELECT:
        velu8_select(field, r, a, b, s->bytes[0]);
        return true;
    case CSWAP:
        velu8_cswap(field, r, a, s->bytes[0]);
        return true;
    case PERMUTE:
        velu8_permute(field, r, a, s->bytes);
        return true;
    case BROADCAST:
        velu8_broadcast(field, r, a, any_lane(s));
        return true;
    case EQUAL:
        return velu8_equal(field, a, b) == s->mask;
    default:
        return velu8_is_square(field, a) == s->mask && velu8_sqrt(field, r, a) == s->mask;
    }
}
