/* The driver's operations of <velu8/isogeny.h>, and their operands:
 *
 *   isogeny        ELL E  POINTS THREADS CURVES KERNELS XS
 *   smooth         DEGREE POINTS THREADS CURVES KERNELS XS
 *   smooth_lanes   the same, for eight items.  An item's status byte is its bit of `failed`.
 *   smooth_plan    DEGREE.  The reply is the status alone.
 *   isomorphism    POINTS FROM TO XS
 *
 * With any @K, all outputs are in place. */
#include "field_batches.h"
#include "operands.h"

typedef struct {
    const velu8_field *field;
    size_t count, points;
    bytes curves, kernels, xs;
    bool in_place;
} items;

typedef void runner(const velu8_plan *plan, const items *given, velu8_pool *pool);

static void run_bytes(const velu8_plan *plan, const items *given, velu8_pool *pool)
{
    const bytes curves = given->curves, xs = given->xs;
    uint8_t *codomains = given->in_place ? curves.data : allocate(curves.size);
    uint8_t *images = given->in_place ? xs.data : allocate(xs.size);
    velu8_status *each = allocate(given->count * sizeof *each);
    printf("%d",
           velu8_isogeny(plan, given->count, codomains, given->points ? images : NULL, curves.data,
                         given->kernels.data, given->points ? xs.data : NULL, each, pool));
    print_statuses(each, given->count);
    print_hex(codomains, curves.size);
    print_hex(images, xs.size);
}

/* (A + 2 : 4), scaled.  velu8_curve_load would replace a singular curve. */
static velu8_curve *load_any_curves(const velu8_field *f, bytes curves)
{
    velu8_curve *curve = allocate_typed(f, 'c');
    velu8_vec *a24 = velu8_curve_a24(f, curve), *c24 = velu8_curve_c24(f, curve);
    velu8_set_int(f, c24, 2);
    velu8_add(f, a24, load_typed(f, 'v', curves), c24);
    velu8_add(f, c24, c24, c24);
    rescale(f, a24, c24, new_scale(f));
    return curve;
}

static velu8_point *nth_point(const velu8_field *f, uint8_t *points, size_t k)
{
    return (void *)(points + k * velu8_point_size(f));
}

static void transpose(uint8_t *to, const uint8_t *from, size_t rows, size_t columns, size_t size)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            memcpy(to + (j * rows + i) * size, from + (i * columns + j) * size, size);
}

static void run_lanes(const velu8_plan *plan, const items *given, velu8_pool *pool)
{
    require(given->count == VELU8_LANES, "an operand does not cover the eight lanes");
    const velu8_field *f = given->field;
    const size_t n = given->points, size = velu8_field_bytes(f), row = VELU8_LANES * size;
    uint8_t *by_point = allocate(given->xs.size), *points = allocate(n * velu8_point_size(f));
    const velu8_vec *scale = new_scale(f);
    transpose(by_point, given->xs.data, VELU8_LANES, n, size);
    for (size_t k = 0; k < n; k++) {
        velu8_point *point = nth_point(f, points, k);
        const velu8_status status = velu8_point_load(f, point, by_point + k * row, VELU8_LANES);
        require(status == VELU8_OK, velu8_strerror(status));
        rescale(f, velu8_point_x(f, point), velu8_point_z(f, point), scale);
    }
    velu8_curve *curve = load_any_curves(f, given->curves);
    velu8_curve *codomain = given->in_place ? curve : allocate_typed(f, 'c');
    uint8_t *images = given->in_place ? points : allocate(n * velu8_point_size(f));
    uint8_t *failed = allocate(1), each[VELU8_LANES];
    printf("%d", velu8_isogeny_lanes(plan, codomain, nth_point(f, images, 0), curve,
                                     load_typed(f, 'p', given->kernels), nth_point(f, points, 0),
                                     failed, pool));

    for (size_t lane = 0; lane < VELU8_LANES; lane++)
        each[lane] = *failed >> lane & 1;
    print_hex(each, sizeof each);
    print_typed(f, 'c', codomain, VELU8_LANES);
    for (size_t k = 0; k < n; k++)
        velu8_point_store(f, by_point + k * row, nth_point(f, images, k), VELU8_LANES);
    transpose(given->xs.data, by_point, n, VELU8_LANES, size);
    print_hex(given->xs.data, given->xs.size);
}

static void run_plan(const velu8_field *field, const request *q, bool smooth, runner *run)
{
    require(q->count == (smooth ? 6 : 7), "wrong number of operands");
    const bytes *degree = q->operands, *b = q->operands + q->count - 5;
    const items given = {field, elements(field, b[2]), number(b[0]), b[2], b[3],
                         b[4],  q->alias != NO_ALIAS};
    const unsigned threads = number(b[1]);
    require(b[3].size == b[2].size && b[4].size == given.points * b[2].size,
            "the operands differ in their number of items");

    velu8_plan *plan;
    const velu8_status status =
        smooth ? velu8_plan_create_smooth(&plan, field, factors_of(*degree), factor_count(*degree),
                                          given.points, threads)
               : velu8_plan_create(&plan, field, number(degree[0]), number(degree[1]), given.points,
                                   threads);
    if (status != VELU8_OK) {
        printf("%d", status);
        return;
    }
    velu8_pool *pool = pool_of(threads);
    run(plan, &given, pool);
    velu8_pool_destroy(pool);
    velu8_plan_destroy(plan);
}

static void run_smooth_plan(const velu8_field *field, const request *q)
{
    require(q->count == 1, "wrong number of operands");
    const bytes degree = q->operands[0];
    velu8_plan *plan;
    printf("%d",
           velu8_plan_create_smooth(&plan, field, factors_of(degree), factor_count(degree), 1, 1));
    velu8_plan_destroy(plan);
}

static void run_isomorphism(const velu8_field *field, const request *q)
{
    require(q->count == 4, "wrong number of operands");
    const bytes from = q->operands[1], to = q->operands[2], xs = q->operands[3];
    const size_t points = number(q->operands[0]), count = elements(field, from);
    require(to.size == from.size && xs.size == points * from.size,
            "the operands differ in their number of items");
    uint8_t *images = q->alias == NO_ALIAS ? allocate(xs.size) : xs.data;
    velu8_status *each = allocate(count * sizeof *each);
    printf("%d", velu8_isomorphism(field, count, points, points ? images : NULL, from.data, to.data,
                                   points ? xs.data : NULL, each));
    print_statuses(each, count);
    print_hex(images, xs.size);
}

bool serve_isogeny(const velu8_field *field, const request *q)
{
    if (strcmp(q->operation, "isogeny") == 0)
        run_plan(field, q, false, run_bytes);
    else if (strcmp(q->operation, "smooth") == 0)
        run_plan(field, q, true, run_bytes);
    else if (strcmp(q->operation, "smooth_lanes") == 0)
        run_plan(field, q, true, run_lanes);
    else if (strcmp(q->operation, "smooth_plan") == 0)
        run_smooth_plan(field, q);
    else if (strcmp(q->operation, "isomorphism") == 0)
        run_isomorphism(field, q);
    else
        return false;
    return true;
}
