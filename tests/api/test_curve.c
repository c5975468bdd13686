/* The rules of <velu8/curve.h>. */
#include "tests/support/api.h"

#define LANES VELU8_LANES

static uint8_t *encode_all(const ratio *x)
{
    uint8_t *bytes = buffer(lane_count * element_bytes);
    for (size_t k = 0; k < lane_count; k++)
        encode_x(element(bytes, k), x[k]);
    return bytes;
}

static velu8_point *load_points(const ratio *x)
{
    velu8_point *p = buffer(velu8_point_size(field));
    assert_int_equal(velu8_point_load(field, p, encode_all(x), lane_count), VELU8_OK);
    return p;
}

static velu8_curve *load_curves(const ratio *a)
{
    velu8_curve *c = buffer(velu8_curve_size(field));
    assert_int_equal(velu8_curve_load(field, c, encode_all(a), lane_count), VELU8_OK);
    return c;
}

static void check_ratios(const velu8_vec *top, const velu8_vec *bottom, const ratio *expected)
{
    uint8_t tops[LANES * sizeof(number)], bottoms[sizeof tops];
    velu8_store(field, tops, top, lane_count);
    velu8_store(field, bottoms, bottom, lane_count);
    for (size_t k = 0; k < lane_count; k++)
        if (!same_ratio((ratio){decode(element(tops, k)), decode(element(bottoms, k))},
                        expected[k]))
            fail_msg("lane %zu is wrong", k);
}

static void check_points(const velu8_point *p, const ratio *expected)
{
    check_ratios(velu8_point_x(field, p), velu8_point_z(field, p), expected);
}

static void check_curves(const velu8_curve *c, const ratio *a)
{
    ratio expected[LANES];
    for (size_t k = 0; k < lane_count; k++)
        expected[k] = curve_ratio(a[k].top);
    check_ratios(velu8_curve_a24(field, c), velu8_curve_c24(field, c), expected);
}

static void draw_all(ratio *x)
{
    for (size_t k = 0; k < LANES; k++)
        x[k] = whole(random_number());
}

/* ---- Bytes ---- */

LANES_TEST(points_and_curves_are_two_vectors)
{
    size_t size = velu8_vec_size(field);
    assert_int_equal(velu8_point_size(field), 2 * size);
    assert_int_equal(velu8_curve_size(field), 2 * size);
    assert_int_equal(velu8_map_size(field) % VELU8_ALIGNMENT, 0);
    char *pair = buffer(2 * size);
    assert_ptr_equal(velu8_point_x(field, (void *)pair), pair);
    assert_ptr_equal(velu8_point_z(field, (void *)pair), pair + size);
    assert_ptr_equal(velu8_curve_a24(field, (void *)pair), pair);
    assert_ptr_equal(velu8_curve_c24(field, (void *)pair), pair + size);
}

LANES_TEST(loads_and_stores_touch_only_their_lanes)
{
    for (size_t lanes = 0; lanes <= lane_count; lanes += short_run ? (lane_count + 1) / 2 : 1) {
        ratio x[LANES], a[LANES];
        draw_all(x);
        draw_all(a);
        x[1] = x_infinity();
        x[2] = a[2] = whole(small(0));
        velu8_point *p = load_points(a);
        velu8_curve *c = load_curves(a);
        size_t size = lanes * element_bytes, asked = lanes < lane_count ? lanes : lane_count + 1;
        uint8_t *xs = copy_of(encode_all(x), size), *as = copy_of(encode_all(a), size);
        for (size_t k = lanes; k < lane_count; k++) {
            x[k] = x_infinity();
            a[k] = whole(small(0));
        }
        assert_int_equal(velu8_point_load(field, p, xs, lanes), VELU8_OK);
        assert_int_equal(velu8_curve_load(field, c, as, lanes), VELU8_OK);
        check_points(p, x);
        check_curves(c, a);

        uint8_t *stored = buffer(size);
        velu8_point_store(field, stored, p, asked);
        assert_memory_equal(stored, xs, size);
        velu8_curve_store(field, stored, c, asked);
        assert_memory_equal(stored, as, size);
    }
}

/* constant_time/buffers.c has the null pointers. */
LANES_TEST(loads_refuse_one_lane_too_many)
{
    void *r = buffer(velu8_point_size(field));
    uint8_t *bytes = memset(buffer(9 * element_bytes), 0, 9 * element_bytes);
    assert_int_equal(velu8_point_load(field, r, bytes, lane_count + 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(velu8_curve_load(field, r, bytes, lane_count + 1), VELU8_ERR_ARGUMENT);
    assert_true(is_filled(r, velu8_point_size(field), UNTOUCHED));
}

LANES_TEST(an_x_out_of_range_alone_becomes_infinity)
{
    for (unsigned bad = 0; bad < lane_count; bad++) {
        ratio x[LANES];
        draw_all(x);
        velu8_point *p = load_points(x);
        uint8_t *bytes = encode_all(x);
        spoil(element(bytes, bad), bad);
        x[bad] = x_infinity();
        assert_int_equal(velu8_point_load(field, p, bytes, lane_count), VELU8_ERR_RANGE);
        check_points(p, x);
    }
}

LANES_TEST(bad_curves_become_zero_and_the_first_gives_the_status)
{
    for (unsigned singular = 0; singular <= lane_count; singular++) {
        unsigned out_of_range = 2 * singular == lane_count ? 0 : lane_count - singular;
        ratio a[LANES + 1];
        draw_all(a);
        velu8_curve *c = load_curves(a);
        a[singular] = whole(small(singular % 2 ? 2 : -2));
        uint8_t *bytes = encode_all(a);
        if (out_of_range < lane_count)
            spoil(element(bytes, out_of_range), singular);
        a[singular] = a[out_of_range] = whole(small(0));
        assert_int_equal(velu8_curve_load(field, c, bytes, lane_count),
                         singular < out_of_range ? VELU8_ERR_SINGULAR : VELU8_ERR_RANGE);
        check_curves(c, a);
    }
}

LANES_TEST(a_zero_denominator_stores_as_0xff_in_its_lane_alone)
{
    ratio a[LANES];
    draw_all(a);
    velu8_curve *c = load_curves(a);
    velu8_vec *zero = buffer(velu8_vec_size(field)), *c24 = velu8_curve_c24(field, c);
    uint8_t *stored = buffer(lane_count * element_bytes);
    assert_int_equal(velu8_load(field, zero, stored, 0), VELU8_OK);
    velu8_select(field, c24, zero, c24, 0x21);
    a[0] = a[5] = x_infinity();
    velu8_curve_store(field, stored, c, lane_count);
    assert_memory_equal(stored, encode_all(a), lane_count * element_bytes);
}

LANES_TEST(j_is_zero_for_a_singular_curve)
{
    ratio a[LANES], j[LANES];
    draw_all(a);
    velu8_curve *c = load_curves(a);
    velu8_vec *a24 = velu8_curve_a24(field, c), *r = buffer(velu8_vec_size(field));
    velu8_sub(field, r, a24, a24);
    velu8_select(field, a24, r, a24, 0x02);
    velu8_select(field, a24, velu8_curve_c24(field, c), a24, 0x40);
    for (size_t k = 0; k < lane_count; k++)
        j[k] = k == 1 || k == 6 ? whole(small(0)) : j_invariant(a[k].top);
    velu8_j_invariant(field, r, c);
    uint8_t *stored = buffer(lane_count * element_bytes);
    velu8_store(field, stored, r, lane_count);
    assert_memory_equal(stored, encode_all(j), lane_count * element_bytes);
}

/* ---- Points ---- */

/* Two points on each lane's curve. */
static struct {
    affine_curve e[LANES];
    point p[LANES], q[LANES];
    ratio a[LANES], x[3][LANES]; /* of P, Q and P - Q */
    velu8_curve *curves;
} scene;

static void draw_scene(void)
{
    for (size_t k = 0; k < lane_count; k++) {
        point p = {.x = random_number(), .y = random_number()};
        point q = {.x = random_number(), .y = random_number()};
        assert_true(curve_through(&scene.e[k], p, q));
        scene.p[k] = p;
        scene.q[k] = q;
        scene.a[k] = whole(scene.e[k].a);
        scene.x[0][k] = x_of(p);
        scene.x[1][k] = x_of(q);
        scene.x[2][k] = x_of(chord(scene.e[k], p, negate(q)));
    }
    scene.curves = load_curves(scene.a);
}

/* P, Q, P - Q and two spare points. */
#define SCENE_POINTS 5
static void load_scene(velu8_point *v[SCENE_POINTS])
{
    for (size_t k = 0; k < SCENE_POINTS; k++)
        v[k] = k < 3 ? load_points(scene.x[k]) : buffer(velu8_point_size(field));
}

/* x = [m]P + [n]Q, with a scalar n for each lane, `stride` bytes apart. */
static void combine(ratio *x, uint8_t m, const uint8_t *n, size_t stride, size_t bits)
{
    for (size_t k = 0; k < lane_count; k++) {
        affine_curve e = scene.e[k];
        point nq = multiple(e, scene.q[k], n + k * stride, bits);
        x[k] = x_of(chord(e, multiple(e, scene.p[k], &m, 2), nq));
    }
}

LANES_TEST(sums_and_multiples_may_overwrite_any_operand)
{
    const uint8_t one = 1;
    ratio twice[LANES], thrice[LANES], sum[LANES];
    draw_scene();
    combine(twice, 2, &one, 0, 0);
    combine(thrice, 3, &one, 0, 0);
    combine(sum, 1, &one, 0, 1);
    velu8_point *v[SCENE_POINTS];
    for (size_t r = 0; r < 4; r++) {
        load_scene(v);
        velu8_xdbl(field, v[r], v[0], scene.curves);
        check_points(v[r], twice);
        load_scene(v);
        velu8_xtpl(field, v[r], v[0], scene.curves);
        check_points(v[r], thrice);
        load_scene(v);
        velu8_xadd(field, v[r], v[0], v[1], v[2]);
        check_points(v[r], sum);
        for (size_t s = 0; s < SCENE_POINTS; s++) {
            if (s == r)
                continue;
            load_scene(v);
            velu8_xdbladd(field, v[r], v[s], v[0], v[1], v[2], scene.curves);
            check_points(v[r], twice);
            check_points(v[s], sum);
        }
    }
}

/* The results overwrite points r and r ^ 1 of the scene. */
static void check_ladders(size_t bits, size_t r)
{
    const size_t bytes = (bits + 7) / 8;
    uint8_t *scalars = buffer(lane_count * bytes);
    random_bytes(scalars, lane_count * bytes);
    ratio expected[LANES];
    velu8_point *v[SCENE_POINTS];

    load_scene(v);
    velu8_ladder(field, v[r ^ 1], v[1], scalars, bits, scene.curves);
    combine(expected, 0, scalars, bytes, bits);
    check_points(v[r ^ 1], expected);

    load_scene(v);
    velu8_ladder3(field, v[r], v[0], v[1], v[2], scalars, bits, scene.curves);
    combine(expected, 1, scalars, bytes, bits);
    for (size_t k = 0; k < 3; k++)
        check_points(v[k], k == r ? expected : scene.x[k]);
    check_points(v[r], expected);
}

LANES_TEST(ladders_read_the_low_bits_of_a_scalar_for_each_lane)
{
    const size_t lengths[] = {0, 1, 8, 11, 64, 67, field->prime->bits + 70};
    draw_scene();
    for (size_t n = 0; n < (short_run ? 4 : LENGTH(lengths)); n++)
        check_ladders(lengths[n], (n + 1) % 4);
}

/* Two lanes leave some spare on ifma's wide table, on the half table of avx2 over base, and for
 * ladder3 in a narrow table's Fp.  The longer scalars are too many for a copy on the stack. */
LONG_TEST(ladders_on_a_table_with_spare_lanes_take_scalars_of_any_length)
{
    for (int k = 0; k < 3; k++) {
        choose_field(k ? "ctidh1024" : "p434", 1);
        if (k == 2 && velu8_backend_runs(VELU8_AVX2_BASE))
            field = on_backend(VELU8_AVX2_BASE);
        choose_lanes(2);
        draw_scene();
        check_ladders(67, 0);
        check_ladders(2 * velu8_vec_size(field) + 1100, 0);
    }
}

LANES_TEST(three_x_give_their_curve)
{
    velu8_vec *x[3];
    draw_scene();
    for (size_t k = 0; k < 3; k++) {
        x[k] = buffer(velu8_vec_size(field));
        assert_int_equal(velu8_load(field, x[k], encode_all(scene.x[k]), lane_count), VELU8_OK);
    }
    velu8_curve *c = buffer(velu8_curve_size(field));
    velu8_curve_from_x(field, c, x[0], x[1], x[2]);
    check_curves(c, scene.a);
}

LANES_TEST(small_isogenies_have_the_stated_models)
{
    static const struct {
        void (*generate)(const velu8_field *, velu8_curve *, velu8_map *, const velu8_point *);
        void (*evaluate)(const velu8_field *, velu8_point *, const velu8_point *,
                         const velu8_map *);
    } calls[] = {[ISOGENY_2] = {velu8_isog2, velu8_eval2},
                 [ISOGENY_3] = {velu8_isog3, velu8_eval3},
                 [ISOGENY_4] = {velu8_isog4, velu8_eval4}};
    for (isogeny_kind kind = ISOGENY_2; kind <= ISOGENY_4; kind++) {
        ratio kernels[LANES], x[LANES], codomains[LANES], images[LANES];
        draw_all(kernels);
        draw_all(x);
        x[0] = x_infinity();
        x[lane_count / 2] = kernels[lane_count / 2];
        for (size_t k = 0; k < lane_count; k++) {
            isogeny phi = {
                .kind = kind, .a = curve_with_kernel(kind, kernels[k].top), .k = kernels[k].top};
            codomains[k] = whole(codomain(&phi));
            images[k] = image(&phi, x[k]);
        }
        velu8_curve *c = buffer(velu8_curve_size(field));
        velu8_map *map = buffer(velu8_map_size(field));
        velu8_point *p = load_points(x), *r = buffer(velu8_point_size(field));
        const size_t vector = velu8_vec_size(field);
        uint8_t *third = memset((uint8_t *)map + 2 * vector, 0x5a, vector);
        calls[kind].generate(field, c, map, load_points(kernels));
        for (size_t k = 0; kind != ISOGENY_4 && k < vector; k++)
            assert_int_equal(third[k], 0x5a); /* it is not used, and gets nothing from the stack */
        check_curves(c, codomains);
        calls[kind].evaluate(field, r, p, map);
        calls[kind].evaluate(field, p, p, map);
        check_points(r, images);
        check_points(p, images);
    }
}
