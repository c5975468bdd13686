/* Unreduced sums of products. */
#include "../../support/random.h"
#include "../../support/unit.h"
#include "checks.h"

/* A sum has a lower and an upper half for each coordinate, each as long as an element of Fp. */
static char *half_of(const void *sum, unsigned part, unsigned half)
{
    return (char *)sum + (size_t)(2 * part + half) * (table->size / table->degree);
}

static void expect_settled(unsigned item)
{
    char *upper = scratch_element(0);
    for (unsigned part = 0; part < table->degree; part++)
        memcpy(half_of(upper, 0, part), half_of(out(0), part, 1), table->size / table->degree);
    const char *broken = flaw(upper, item);
    for (unsigned part = 0; !broken && part < table->degree; part++)
        broken = carry_flaw(half_of(out(0), part, 0), item);
    expect(!broken, item, broken);
}

/* Any carried limbs below, and any element above. */
static void draw_sum(unsigned operand, unsigned turn)
{
    char *upper = scratch_element(0);
    for (unsigned item = 0; item < table->width; item++)
        draw(upper, item, 1, turn);
    for (unsigned part = 0; part < table->degree; part++) {
        memcpy(half_of(in(operand), part, 1), half_of(upper, 0, part), table->size / table->degree);
        for (unsigned item = 0; item < table->width; item++)
            craft_any_limbs(half_of(in(operand), part, 0), item);
    }
}

void check_sum_product(void)
{
    begin("sum_product");
    for (unsigned item = 0; item < table->width; item++) {
        draw(in(1), item, 1, 0);
        draw(in(2), item, 1, 1);
    }
    run();
    for (unsigned item = 0; item < table->width; item++) {
        expect_number(0, item, mul(get(in(1), item), get(in(2), item)));
        expect_settled(item);
    }
}

static void check_linear(const char *kernel, number (*reference)(number, number))
{
    begin(kernel);
    draw_sum(1, 0);
    draw_sum(2, 1);
    for (int pass = 0; pass < 2; pass++) {
        run();
        for (unsigned item = 0; item < table->width; item++) {
            expect_number(0, item, reference(get_sum(in(1), item), get_sum(in(2), item)));
            expect_settled(item);
        }
        memcpy(in(2), in(1), 2 * (size_t)table->size);
    }
}

void check_sum_add(void)
{
    check_linear("sum_add", add);
}

void check_sum_sub(void)
{
    check_linear("sum_sub", sub);
}

void check_sum_reduce(void)
{
    begin("sum_reduce");
    draw_sum(1, 0);
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_number(0, item, get_sum(in(1), item));
}
