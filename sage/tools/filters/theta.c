/* The driver's operation of <velu8/theta.h>, and its operands:
 *
 *   theta   N POINTS THREADS PRODUCTS KERNELS PUSHED
 *
 * With any @K, the codomains overwrite the products. */
#include "field_batches.h"
#include "operands.h"

static void run(const velu8_theta_plan *plan, size_t count, const request *q)
{
    const bytes products = q->operands[3], kernels = q->operands[4], points = q->operands[5];
    uint8_t *codomains = q->alias == NO_ALIAS ? allocate(products.size) : products.data;
    uint8_t *images = points.size ? allocate(points.size / 2) : NULL;
    velu8_status *each = allocate(count * sizeof *each);
    velu8_pool *pool = pool_of(number(q->operands[2]));
    printf("%d", velu8_theta_isogeny(plan, count, codomains, images, products.data, kernels.data,
                                     points.size ? points.data : NULL, each, pool));
    velu8_pool_destroy(pool);
    print_statuses(each, count);
    print_hex(codomains, products.size);
    print_hex(images, points.size / 2);
}

bool serve_theta(const velu8_field *field, const request *q)
{
    if (strcmp(q->operation, "theta") != 0)
        return false;
    require(q->count == 6, "wrong number of operands");
    const bytes *b = q->operands;
    const size_t points = number(b[1]), count = elements(field, b[3]) / 2;
    require(elements(field, b[3]) == 2 * count && b[4].size == 4 * b[3].size &&
                b[5].size == 2 * points * b[3].size,
            "the operands differ in their number of items");

    velu8_theta_plan *plan;
    const velu8_status status = velu8_theta_plan_create(&plan, field, number(b[0]), points);
    if (status == VELU8_OK)
        run(plan, count, q);
    else
        printf("%d", status);
    velu8_theta_plan_destroy(plan);
    return true;
}
