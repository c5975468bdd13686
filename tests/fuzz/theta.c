/* The target for theta chains: a valid batch, one of whose items is then damaged. */
#include "tests/support/theta.h"
#include "fuzz.h"

/* The half stays on its curve, so that the chain has the fault to find. */
static void change_half(const theta_batch *b, size_t item, unsigned array)
{
    const size_t k = take_below((unsigned)(b->sizes[array] / element_bytes / 2));
    uint8_t *x = element(theta_item(b, array, item), 2 * k), *y = element(x, 1);
    const affine_curve e = {decode(element(theta_item(b, PRODUCTS, item), k % 2)), small(1)};
    point sum = {.infinite = true};
    for (size_t generator = 0; generator < 2; generator++) {
        const uint8_t *t = element(theta_item(b, GENERATORS, item), 4 * generator + 2 * (k % 2));
        const uint8_t scalar = (uint8_t)take_below(1U << THETA_N);
        if (!is_filled(t, element_bytes, 0xff)) {
            const point half = {.x = decode(t), .y = decode(element(t, 1))};
            sum = chord(e, sum, multiple(e, half, &scalar, THETA_N));
        }
    }
    encode_x(x, x_of(sum));
    encode_x(y, sum.infinite ? x_infinity() : whole(sum.y));
}

static void damage(const theta_batch *b, size_t item)
{
    for (unsigned k = take_below(4); k > 0; k--)
        change_half(b, item, b->points && take_below(4) == 3 ? PUSHED : GENERATORS);
    if (take_below(3) == 2) {
        const unsigned array = PRODUCTS + take_below(b->points ? 3 : 2);
        const size_t k = take_below((unsigned)(b->sizes[array] / element_bytes));
        take_element(element(theta_item(b, array, item), k));
    }
}

/* The first of the three faults that need no chain, by GMP. */
static velu8_status input_fault(const theta_batch *b, size_t item)
{
    const uint8_t *product = theta_item(b, PRODUCTS, item);
    if (!is_in_range(product) || !is_in_range(element(product, 1)))
        return VELU8_ERR_RANGE;
    const number a[2] = {decode(product), decode(element(product, 1))};
    bool off_curve = false;
    for (unsigned array = GENERATORS; array <= PUSHED; array++) {
        for (size_t k = 0; k < b->sizes[array] / element_bytes / 2; k++) {
            const uint8_t *x = element(theta_item(b, array, item), 2 * k), *y = element(x, 1);
            if (is_filled(x, 2 * element_bytes, 0xff))
                continue;
            if (!is_in_range(x) || !is_in_range(y))
                return VELU8_ERR_RANGE;
            off_curve |= !equal(sqr(decode(y)), y_squared(a[k % 2], decode(x)));
        }
    }
    if (is_singular(a[0]) || is_singular(a[1]))
        return VELU8_ERR_SINGULAR;
    return off_curve ? VELU8_ERR_OFF_CURVE : VELU8_OK;
}

/* The other back ends must give the damaged item what the first one gave it. */
static void adopt(const theta_batch *b, const theta_batch *found, size_t item)
{
    const velu8_status status = found->each[item], fault = input_fault(b, item);
    INSIST(fault ? status == fault
                 : status == VELU8_OK || status == VELU8_ERR_KERNEL_ORDER ||
                       (status >= VELU8_ERR_NOT_ISOTROPIC && status <= VELU8_ERR_NO_SPLITTING));
    if (status != VELU8_OK)
        expect_theta_failure(b, item, status);
    else
        for (unsigned array = CODOMAINS; array <= IMAGES; array++)
            memcpy(theta_item(b, array, item), theta_item(found, array, item), b->sizes[array]);
}

void fuzz_theta(void)
{
    if (!choose_built_field(THETA_PRIME, 2))
        return;
    const size_t count = 1 + take_below(VELU8_LANES + 1), victim = take_below((unsigned)count);
    const theta_batch b = make_theta_batch(count, take_below(4));
    damage(&b, victim);
    FOR_EACH_BACKEND (way) {
        const theta_batch found = theta_outputs(&b);
        velu8_theta_plan *plan;
        INSIST(velu8_theta_plan_create(&plan, field, THETA_N, b.points) == VELU8_OK);
        force_theta_way(plan, take_below(VELU8_LAYOUTS));
        INSIST(run_theta(&found, plan, NULL) == found.each[victim]);
        velu8_theta_plan_destroy(plan);
        if (way == 0)
            adopt(&b, &found, victim);
        INSIST(same_theta_results(&found, &b));
    }
}
