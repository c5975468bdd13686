/* The kernels that take Velu's products two multiples at a time. */
#include "checks.h"
#include "unit.h"

#define ANY_TURN 2
#define TERMS 4

static number term(unsigned operand, unsigned k, unsigned item)
{
    return get(nth(in(operand), k), item);
}

static void draw_all(unsigned operand, unsigned elements)
{
    for (unsigned item = 0; item < table->width; item++)
        for (unsigned k = 0; k < elements; k++)
            draw(nth(in(operand), k), item, 1, operand + k);
}

static void expect_elements(unsigned operand, unsigned item, const number *expected, unsigned count)
{
    for (unsigned k = 0; k < count; k++)
        expect(equal(get(nth(out(operand), k), item), expected[k]), item, "the value is wrong");
}

/* ---- Each on crafted operands */

void check_giant_terms(void)
{
    begin("giant_terms");
    for (unsigned item = 0; item < table->width; item++)
        draw_ratio(in(1), item, 0);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number sum = term(1, 0, item), dif = term(1, 1, item);
        const number terms[] = {sqr(sum), sqr(dif), mul(sum, dif), add(sqr(sum), sqr(dif))};
        expect_elements(0, item, terms, TERMS);
    }
}

void check_biquad_step(void)
{
    begin("biquad_step");
    draw_all(1, 2);
    draw_all(2, TERMS);
    draw_all(3, TERMS);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number both[2], product[2];
        for (unsigned k = 0; k < 2; k++) {
            both[k] = add(mul(term(2, 3, item), term(3, 3, item)),
                          mul(term(2, 1 - k, item), term(3, 1 - k, item)));
            product[k] = mul(term(1, k, item), both[k]);
        }
        expect_elements(0, item, both, 2);
        expect_elements(1, item, product, 2);
    }
}

void check_biquad_push(void)
{
    begin("biquad_push");
    const unsigned elements[] = {2, 2, TERMS, 1, TERMS};
    for (unsigned operand = 0; operand < LENGTH(elements); operand++)
        draw_all(operand, elements[operand]);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number even =
            add(mul(term(2, 0, item), term(1, 1, item)), mul(term(2, 1, item), term(1, 0, item)));
        number odd = mul(term(3, 0, item), term(4, 2, item));
        const number products[] = {mul(term(0, 0, item), add(even, odd)),
                                   mul(term(0, 1, item), sub(even, odd))};
        expect_elements(0, item, products, 2);
    }
}

/* ---- All four together, against chords */

/* The square of (x xk - 1)/(x - xk), over both points. */
static number factor(number x, const point *points)
{
    number r = small(1);
    for (unsigned k = 0; k < 2; k++)
        r = mul(r, over(plus(mul(x, points[k].x), -1), sub(x, points[k].x)));
    return sqr(r);
}

static void keep(void *to, unsigned operand, unsigned elements)
{
    memcpy(to, out(operand), (size_t)elements * table->size);
}

static void put_ones(unsigned operand)
{
    for (unsigned item = 0; item < table->width; item++)
        for (unsigned k = 0; k < 2; k++)
            put(nth(in(operand), k), item, small(1));
}

static void run_giant_terms(void *terms, const number *xs)
{
    begin("giant_terms");
    for (unsigned item = 0; item < table->width; item++)
        put_ratio(in(1), item, as_pair(whole(xs[item])));
    run();
    keep(terms, 0, TERMS);
}

void check_baby_terms(void)
{
    const size_t bytes = (size_t)TERMS * table->size;
    uint8_t baby[bytes], giant[bytes], pushed[bytes], both[bytes];
    number giant_x[VELU8_LANES] = {0}, x[VELU8_LANES] = {0};
    point multiples[VELU8_LANES][2] = {0};

    begin("baby_terms");
    for (unsigned item = 0; item < table->width; item++) {
        curve e;
        point p = {.x = giant_x[item] = random_number(), .y = random_number()}, q = p;
        q.y = random_number();
        unsigned turn = 0;
        do {
            q.x = value_of(as_pair(draw_ratio(in(1), item, turn)));
            turn = ANY_TURN;
        } while (!curve_through(&e, p, q));
        put_ratio(in(2), item, curve_ratio(e.a));
        multiples[item][0] = chord(e, p, q);
        multiples[item][1] = chord(e, p, negate(q));
        x[item] = random_number();
    }
    run();
    keep(baby, 0, TERMS);
    run_giant_terms(giant, giant_x);
    run_giant_terms(pushed, x);

    begin("biquad_step");
    put_ones(1);
    memcpy(in(2), giant, bytes);
    memcpy(in(3), baby, bytes);
    run();
    keep(both, 0, 2);
    for (unsigned item = 0; item < table->width; item++) {
        number product = mul(value_of(as_pair(x_of(multiples[item][0]))),
                             value_of(as_pair(x_of(multiples[item][1]))));
        expect(equal(sqr(value_of(get_ratio(both, item))), sqr(product)), item,
               "the product is not that of P + Q and P - Q");
    }

    begin("biquad_push");
    put_ones(0);
    memcpy(in(1), both, bytes / 2);
    memcpy(in(2), pushed, bytes);
    memcpy(in(4), baby, bytes);
    for (unsigned item = 0; item < table->width; item++)
        put(in(3), item, mul(get(nth(giant, 2), item), get(nth(pushed, 2), item)));
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect(equal(sqr(value_of(get_ratio(out(0), item))), factor(x[item], multiples[item])),
               item, "the factors are not those of P + Q and P - Q");
}
