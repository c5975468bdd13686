/* Polynomials against the schoolbook on GMP.  Scratch and results end at an unmapped page. */
#include "bench/model/model_tables.h"
#include "c/field/encode.h"
#include "c/poly/poly.h"
#include "tests/support/api.h"
#include "tests/support/limbs.h"

/* An operand, and its values for each lane or item that differs. */
typedef struct {
    fe *elements;
    number *values;
    size_t length;
} poly;

static unsigned span;

static unsigned distinct(void)
{
    return table->width < span ? table->width : span;
}

static number *at(poly f, size_t k, unsigned item)
{
    return &f.values[item % distinct() * f.length + k];
}

static poly blank(size_t length)
{
    poly f = {buffer(length * table->size), buffer(length * distinct() * sizeof(number)), length};
    memset(f.values, 0, length * distinct() * sizeof(number));
    return f;
}

/* Coefficients go in and out as bytes, since a model table's limbs are not what they seem. */
static uint8_t *const *item_bytes(void)
{
    static uint8_t bytes[VELU8_LANES][sizeof(number)], *items[VELU8_LANES];
    for (unsigned item = 0; item < VELU8_LANES; item++)
        items[item] = bytes[item];
    return items;
}

static poly filled(poly f)
{
    for (size_t k = 0; k < f.length; k++) {
        for (unsigned item = 0; item < table->width; item++)
            encode(item_bytes()[item], *at(f, k, item));
        velu8_decode(table, NTH(table, f.elements, k), (const uint8_t *const *)item_bytes(), 0);
    }
    return f;
}

static poly random_poly(size_t length)
{
    poly f = blank(length);
    for (size_t k = 0; k < length * distinct(); k++)
        f.values[k] = random_below(8) ? random_number() : small((long)random_below(3) - 1);
    return filled(f);
}

static velu8_workspace workspace_for(size_t longest)
{
    const size_t bytes = velu8_poly_scratch(longest) * table->size;
    return velu8_with_span(velu8_workspace_of(table, (velu8_arena){buffer(bytes), .size = bytes}),
                           span);
}

static poly schoolbook(poly a, poly b)
{
    poly r = blank(a.length + b.length - 1);
    for (unsigned item = 0; item < distinct(); item++)
        for (size_t i = 0; i < a.length; i++)
            for (size_t j = 0; j < b.length; j++)
                *at(r, i + j, item) =
                    add(*at(r, i + j, item), mul(*at(a, i, item), *at(b, j, item)));
    return r;
}

/* The elements are `count` coefficients of f, from `first` on. */
static void expect_part(const char *what, const fe *elements, poly f, size_t first, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        const fe *found = NTH(table, elements, k);
        velu8_encode(table, item_bytes(), 0, found, 0);
        for (unsigned item = 0; item < table->width; item++)
            if ((table->lanes <= field->table->lanes && flaw(found, item)) ||
                !equal(decode(item_bytes()[item]), *at(f, first + k, item)))
                fail_msg("%s, span %u of %u: coefficient %zu of %zu, item %u", what, span,
                         table->width, k, count, item);
    }
}

static void check_mul(size_t na, size_t nb)
{
    poly a = random_poly(na), b = random_poly(nb), r = schoolbook(a, b);
    velu8_poly_mul(workspace_for(velu8_larger(na, nb)), r.elements, a.elements, na, b.elements, nb);
    expect_part("product", r.elements, r, 0, r.length);
}

static void check_middle(size_t rows, size_t na)
{
    poly a = random_poly(na), c = random_poly(na + rows - 1), r = blank(rows);
    velu8_poly_middle(workspace_for(velu8_larger(rows, na)), r.elements, rows, a.elements, na,
                      c.elements);
    expect_part("middle product", r.elements, schoolbook(a, c), na - 1, rows);
}

static void check_truncated(size_t part, size_t rest)
{
    const size_t n = part + rest - 1;
    poly a = random_poly(part), b = random_poly(n), c = random_poly(n), r = blank(n);
    velu8_poly_truncated(workspace_for(n), r.elements, a.elements, part, b.elements, n);
    expect_part("truncated product", r.elements, schoolbook(a, b), 0, n);
    velu8_poly_window(workspace_for(n), a.elements, part, b.elements, c.elements, n);
    expect_part("window", a.elements, schoolbook(b, c), n - part, part);
}

static void check_product(size_t count, size_t degree)
{
    degree = 1 + degree % 2;
    poly all = blank(count * (degree + 1)), product = {0};
    for (size_t k = 0; k < count; k++) {
        poly factor = random_poly(degree + 1);
        COPY(table, NTH(table, all.elements, k * factor.length), factor.elements, factor.length);
        product = k ? schoolbook(product, factor) : factor;
    }
    velu8_poly_product(workspace_for(degree * velu8_shares(count, 2) + 1), all.elements, count,
                       degree);
    expect_part("product of many", all.elements, product, 0, product.length);
}

static void check_reciprocal(size_t length, size_t n)
{
    poly h = random_poly(n), r = blank(length);
    for (unsigned item = 0; item < distinct(); item++) {
        *at(r, 0, item) = small(1);
        for (size_t k = 1; k < length; k++)
            for (size_t j = 0; j < n && j < k; j++)
                *at(r, k, item) =
                    sub(*at(r, k, item), mul(*at(h, j, item), *at(r, k - 1 - j, item)));
    }
    velu8_poly_reciprocal(workspace_for(length), r.elements, length, h.elements, n);
    expect_part("reciprocal", r.elements, r, 0, length);
}

static void check_evaluation(size_t n, size_t more)
{
    const size_t length = n + more - 1;
    poly points = random_poly(n), f = random_poly(length), values = blank(n);
    for (unsigned item = 0; item < distinct(); item++)
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < length; j++)
                *at(values, k, item) =
                    add(mul(*at(values, k, item), *at(points, k, item)), *at(f, j, item));
    void *tree = buffer(n * velu8_poly_levels(n) * table->size);
    void *reciprocal = buffer(length * table->size);
    const velu8_workspace ws = workspace_for(length);
    velu8_poly_tree(ws, tree, points.elements, n);
    velu8_poly_reciprocal(ws, reciprocal, length, tree, n);
    velu8_poly_evaluate(ws, values.elements, f.elements, length, tree, reciprocal, n);
    expect_part("values", values.elements, values, 0, n);
}

typedef void check(size_t, size_t);

static void check_and_release(check *one, size_t a, size_t b)
{
    one(a, b);
    release_buffers(NULL);
    random_seed(a * 1000 + b);
}

/* Every pair of lengths up to `dense`, and some longer ones. */
static void on_lengths(check *one, size_t dense, size_t longest)
{
    static const size_t longer[][2] = {{12, 11}, {16, 16}, {17, 1},  {2, 23},   {24, 13}, {33, 32},
                                       {9, 40},  {48, 48}, {63, 65}, {100, 34}, {129, 1}};
    for (size_t a = 1; a <= dense; a++)
        for (size_t b = 1; b <= dense; b++)
            check_and_release(one, a, b);
    for (size_t k = 0; k < LENGTH(longer); k++)
        if (longer[k][0] <= longest && longer[k][1] <= longest)
            check_and_release(one, longer[k][0], longer[k][1]);
}

/* On the smallest prime of the build.  A CPU without vectors fills the lanes of the model. */
static void on_each_table(check *one)
{
    const velu8_prime *prime = least_prime();
    for (unsigned degree = 1; degree <= (prime->p[0] % 4 == 3 ? 2 : 1); degree++) {
        choose_field(prime->name, degree);
        use_table(field->prime, field->layouts[VELU8_SCALAR]);
        span = VELU8_LANES;
        if (!short_run)
            on_lengths(one, 18 / degree, SIZE_MAX);

        const velu8_field *vectors = field->table->lanes > 1 ? field : model_field_of(field);
        use_table(field->prime, vectors->table);
        for (span = 1; span <= VELU8_LANES; span *= 2)
            if (short_run)
                check_and_release(one, degree == 1 ? 8 : 5, 4 + span % 3);
            else
                on_lengths(one, 8 / degree, 48 / degree);
    }
}

#define CHECK(name, one)                                                                           \
    TEST(name)                                                                                     \
    {                                                                                              \
        on_each_table(one);                                                                        \
    }

CHECK(products_are_the_schoolbook_s, check_mul)
CHECK(middle_products_are_the_schoolbook_s, check_middle)
CHECK(truncated_products_are_the_schoolbook_s, check_truncated)
CHECK(a_product_tree_multiplies_its_leaves, check_product)
CHECK(a_reciprocal_follows_its_recurrence, check_reciprocal)
CHECK(a_remainder_tree_gives_horner_s_values, check_evaluation)
