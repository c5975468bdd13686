/* Making a torsion object. */
#include "torsion.h"
#include "c/base/integer.h"
#include <stdlib.h>

/* The radices of a logarithm's digits, which are fewer than the bits of N. */
static void choose_digits(velu8_factors *digits, velu8_factors primes)
{
    for (size_t k = 0; k < primes.count; k++) {
        velu8_factor digit = {primes.at[k].ell, 1};
        for (uint64_t radix = digit.ell; radix * digit.ell < VELU8_SMALL_RADIX; radix *= digit.ell)
            digit.e++;
        for (uint32_t left = primes.at[k].e; left; left -= digit.e) {
            digit.e = digit.e < left ? digit.e : left;
            digits->at[digits->count++] = digit;
        }
    }
}

static size_t words_of(const velu8_torsion *t)
{
    return t->field->table->words + 1; /* p + 1 may have one more than p */
}

/* Returns the room for the object itself, which comes first. */
static velu8_torsion *lay_out(velu8_torsion *t, velu8_arena *arena, size_t primes)
{
    velu8_torsion *room = velu8_take(arena, 1, sizeof *t);
    velu8_number *const numbers[] = {&t->n,          &t->tate_power,     &t->order.ladder,
                                     &t->order.root, &t->radical.ladder, &t->radical.root};
    for (size_t k = 0; k < sizeof numbers / sizeof(void *); k++)
        numbers[k]->words = velu8_take(arena, words_of(t), sizeof(uint64_t));
    velu8_multiplier *const multipliers[] = {&t->by_cofactor, &t->by_order, &t->to_radical};
    for (size_t k = 0; k < sizeof multipliers / sizeof(void *); k++)
        multipliers[k]->rest = velu8_take(arena, VELU8_LANES * words_of(t), sizeof(uint64_t));
    t->radical.primes.at = velu8_take(arena, primes, sizeof(velu8_factor));
    t->digits.at = velu8_take(arena, t->field->table->bits, sizeof(velu8_factor));
    return room;
}

/* r = x/d, rounded down. */
static void set_number(const velu8_torsion *t, velu8_number *r, const uint64_t *x, uint64_t d)
{
    velu8_integer_divide(r->words, x, words_of(t), d);
    r->bits = velu8_integer_bits(r->words, words_of(t));
}

/* It destroys x. */
static void set_multiplier(const velu8_torsion *t, velu8_multiplier *r, uint64_t *x)
{
    for (uint64_t ell = 2; ell <= 3; ell++)
        for (; !velu8_integer_divide(NULL, x, words_of(t), ell);
             ++*(ell == 2 ? &r->twos : &r->threes))
            velu8_integer_divide(x, x, words_of(t), ell);
    r->bits = velu8_integer_bits(x, words_of(t));
    const size_t bytes = velu8_shares(r->bits, 8);
    for (size_t lane = 0; lane < VELU8_LANES; lane++)
        memcpy(r->rest + lane * bytes, x, bytes);
}

/* The order has its primes. */
static void set_order(const velu8_torsion *t, velu8_order *order)
{
    uint64_t n[words_of(t)];
    velu8_factors_product(n, words_of(t), order->primes);
    order->even = n[0] % 2 == 0;
    set_number(t, &order->ladder, n, order->even ? 2 : 1);
    velu8_integer_increment(n);
    set_number(t, &order->root, n, 2);
}

/* False if the factors do not divide x. */
static bool divide_by(const velu8_torsion *t, uint64_t *x, velu8_factors factors)
{
    for (size_t k = 0; k < factors.count; k++)
        for (uint32_t e = 0; e < factors.at[k].e; e++)
            if (velu8_integer_divide(x, x, words_of(t), factors.at[k].ell))
                return false;
    return true;
}

/* The object has its field, its primes and its memory. */
static velu8_status complete(velu8_torsion *t)
{
    const velu8_factors primes = t->order.primes;
    const uint64_t *p = t->field->prime->p;
    const size_t words = words_of(t);
    uint64_t x[words];
    memcpy(x, p, (words - 1) * sizeof *x);
    x[words - 1] = 0;
    velu8_integer_increment(x);
    if (!divide_by(t, x, primes) || !primes.count ||
        (primes.at[primes.count - 1].ell == 2 && primes.at->e == 1))
        return VELU8_ERR_TORSION_ORDER;
    if (primes.at[primes.count - 1].ell >= VELU8_ELL_LIMIT)
        return VELU8_ERR_ELL_UNSUPPORTED;
    set_order(t, &t->order);
    set_number(t, &t->tate_power, x, t->order.even ? 1 : 2);
    set_multiplier(t, &t->by_cofactor, x);

    velu8_factors_product(x, words, primes);
    set_number(t, &t->n, x, 1);
    set_multiplier(t, &t->by_order, x);
    t->words = t->n.bits / 64 + 1;
    t->scalar_bytes = velu8_shares(t->n.bits - (t->by_order.bits == 1 && !t->by_order.threes), 8);

    for (size_t k = t->order.even; k < primes.count; k++)
        t->radical.primes.at[t->radical.primes.count++] = (velu8_factor){primes.at[k].ell, 1};
    set_order(t, &t->radical);
    memcpy(x, t->n.words, sizeof x);
    divide_by(t, x, t->radical.primes);
    set_multiplier(t, &t->to_radical, x);

    choose_digits(&t->digits, primes);
    do
        t->non_square++;
    while (velu8_integer_is_square(t->non_square * t->non_square + 1, p, words - 1));
    return VELU8_OK;
}

velu8_status velu8_torsion_create(velu8_torsion **torsion, const velu8_field *field,
                                  const velu8_factor *order, size_t factors)
{
    if (torsion)
        *torsion = NULL;
    if (!torsion || !field)
        return VELU8_ERR_ARGUMENT;
    if (field->table->degree != 2)
        return VELU8_ERR_NEEDS_FP2;
    velu8_torsion empty = {.field = field};
    velu8_status status = velu8_factors_sort(&empty.order.primes, order, factors);
    velu8_arena arena = {0};
    lay_out(&empty, &arena, empty.order.primes.count);
    if (status == VELU8_OK) {
        arena = (velu8_arena){calloc(1, arena.used), .size = arena.used};
        status = arena.memory ? VELU8_OK : VELU8_ERR_MEMORY;
    }
    if (status != VELU8_OK) {
        free(empty.order.primes.at);
        return status;
    }
    velu8_torsion *made = lay_out(&empty, &arena, empty.order.primes.count);
    *made = empty;
    status = complete(made);
    if (status == VELU8_OK)
        *torsion = made;
    else
        velu8_torsion_destroy(made);
    return status;
}

void velu8_torsion_destroy(velu8_torsion *torsion)
{
    if (torsion)
        free(torsion->order.primes.at);
    free(torsion);
}

size_t velu8_torsion_scalar_bytes(const velu8_torsion *torsion)
{
    return torsion->scalar_bytes;
}
