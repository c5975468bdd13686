/* The library behind the text protocol of request.h, so that one checker serves every way to run a
 * back end.  This file has the operations on eight lanes.  A request on a field is
 *
 *   OPERATION[@K] PRIME DEGREE OPERAND... */
#include "bench/model/given.h"
#include "field_batches.h"
#include "operands.h"

/* The bytes of an operand that holds `each` of them for all eight lanes. */
static const uint8_t *per_lane(bytes operand, size_t each)
{
    require(operand.size == VELU8_LANES * each, "an operand does not cover the eight lanes");
    return operand.data;
}

static int64_t signed_number(bytes operand)
{
    int64_t value;
    require(operand.size == sizeof value, "a signed number does not have eight bytes");
    memcpy(&value, operand.data, sizeof value);
    return value;
}

static const uint8_t *exponent(bytes operand, size_t bits)
{
    require(operand.size == (bits + 7) / 8, "the exponent has the wrong size");
    return operand.data;
}

/* Name, result types, operand types, and the call: results r, loaded operands a, their bytes b.
 * The types are those of operands.h, and b for bytes as they are. */
#define LOAD(function) (reply = function(f, r[0], b[0].data, elements(f, b[0])))
#define SCALARS(k) per_lane(b[k], ((size_t)number(b[(k) + 1]) + 7) / 8), number(b[(k) + 1])
#define STEP(degree)                                                                               \
    velu8_map *map = allocate(velu8_map_size(f));                                                  \
    velu8_isog##degree(f, r[1], map, a[0]);                                                        \
    velu8_eval##degree(f, r[0], a[1], map)
#define KERNELS(X)                                                                                 \
    X(load, "v", "b", LOAD(velu8_load))                                                            \
    X(add, "v", "vv", velu8_add(f, r[0], a[0], a[1]))                                              \
    X(sub, "v", "vv", velu8_sub(f, r[0], a[0], a[1]))                                              \
    X(neg, "v", "v", velu8_neg(f, r[0], a[0]))                                                     \
    X(mul, "v", "vv", velu8_mul(f, r[0], a[0], a[1]))                                              \
    X(sqr, "v", "v", velu8_sqr(f, r[0], a[0]))                                                     \
    X(set_int, "v", "b", velu8_set_int(f, r[0], signed_number(b[0])))                              \
    X(mul_int, "v", "vb", velu8_mul_int(f, r[0], a[0], (int32_t)signed_number(b[1])))              \
    X(half, "v", "v", velu8_half(f, r[0], a[0]))                                                   \
    X(conj, "v", "v", velu8_conj(f, r[0], a[0]))                                                   \
    X(re, "v", "v", velu8_re(f, r[0], a[0]))                                                       \
    X(im, "v", "v", velu8_im(f, r[0], a[0]))                                                       \
    X(pow, "v", "vbb", velu8_pow(f, r[0], a[0], exponent(b[1], number(b[2])), number(b[2])))       \
    X(inv, "v", "v", velu8_inv(f, r[0], a[0]))                                                     \
    X(sqrt, "v", "v", reply = velu8_sqrt(f, r[0], a[0]))                                           \
    X(is_square, "", "v", reply = velu8_is_square(f, a[0]))                                        \
    X(is_zero, "", "v", reply = velu8_is_zero(f, a[0]))                                            \
    X(equal, "", "vv", reply = velu8_equal(f, a[0], a[1]))                                         \
    X(select, "v", "vvb", velu8_select(f, r[0], a[0], a[1], (uint8_t)number(b[2])))                \
    X(cswap, "vv", "vvb", velu8_cswap(f, r[0] = a[0], r[1] = a[1], (uint8_t)number(b[2])))         \
    X(permute, "v", "vb", velu8_permute(f, r[0], a[0], per_lane(b[1], 1)))                         \
    X(broadcast, "v", "vb", velu8_broadcast(f, r[0], a[0], number(b[1])))                          \
    X(point_load, "p", "b", LOAD(velu8_point_load))                                                \
    X(curve_load, "c", "b", LOAD(velu8_curve_load))                                                \
    X(xdbl, "p", "pc", velu8_xdbl(f, r[0], a[0], a[1]))                                            \
    X(xtpl, "p", "pc", velu8_xtpl(f, r[0], a[0], a[1]))                                            \
    X(xdbl_n, "p", "pbc", velu8_xdbl_n(f, r[0], a[0], number(b[1]), a[2]))                         \
    X(point_equal, "", "pp", reply = velu8_point_equal(f, a[0], a[1]))                             \
    X(on_curve, "", "pc", reply = velu8_on_curve(f, a[0], a[1]))                                   \
    X(xdifference, "p", "ppc", reply = velu8_xdifference(f, r[0], a[0], a[1], a[2]))               \
    X(xadd, "p", "ppp", velu8_xadd(f, r[0], a[0], a[1], a[2]))                                     \
    X(xdbladd, "pp", "pppc", velu8_xdbladd(f, r[0], r[1], a[0], a[1], a[2], a[3]))                 \
    X(ladder, "p", "pbbc", velu8_ladder(f, r[0], a[0], SCALARS(1), a[3]))                          \
    X(ladder3, "p", "pppbbc", velu8_ladder3(f, r[0], a[0], a[1], a[2], SCALARS(3), a[5]))          \
    X(j_invariant, "v", "c", velu8_j_invariant(f, r[0], a[0]))                                     \
    X(curve_from_x, "c", "vvv", velu8_curve_from_x(f, r[0], a[0], a[1], a[2]))                     \
    X(step2, "pc", "pp", STEP(2))                                                                  \
    X(step3, "pc", "pp", STEP(3))                                                                  \
    X(step4, "pc", "pp", STEP(4))

#define DEFINE(name, results, operands, call)                                                      \
    static unsigned call_##name(const velu8_field *f, void **r, void **a, const bytes *b)          \
    {                                                                                              \
        unsigned reply = 0;                                                                        \
        (void)r, (void)a, (void)b;                                                                 \
        call;                                                                                      \
        return reply;                                                                              \
    }
KERNELS(DEFINE)

typedef struct {
    const char *name, *results, *operands;
    unsigned (*call)(const velu8_field *f, void **r, void **a, const bytes *b);
} kernel;

#define ROW(name, results, operands, call) {#name, results, operands, call_##name},
static const kernel kernels[] = {KERNELS(ROW)};

/* Results have as many lanes as the loaded operands, and all eight if there are none. */
static void run_kernel(const kernel *k, const velu8_field *field, const request *q)
{
    void *operands[MAX_OPERANDS] = {0}, *results[MAX_RESULTS] = {0};
    size_t lanes = VELU8_LANES, result_count = strnlen(k->results, MAX_RESULTS);
    require(q->count == strlen(k->operands), "wrong number of operands");
    for (size_t i = 0; i < q->count; i++) {
        if (k->operands[i] != 'b') {
            operands[i] = load_typed(field, k->operands[i], q->operands[i]);
            lanes = elements(field, q->operands[i]);
        }
    }
    for (size_t i = 0; i < result_count; i++)
        results[i] = allocate_typed(field, k->results[i]);
    if (q->alias != NO_ALIAS) {
        require(q->alias < q->count && k->operands[q->alias] == k->results[0],
                "the result cannot overwrite that operand");
        results[0] = operands[q->alias];
    }
    printf("%u", k->call(field, results, operands, q->operands));
    for (size_t i = 0; i < result_count; i++)
        print_typed(field, k->results[i], results[i], lanes);
}

/* Results: the bytes of an element, vector, point, curve, map and the stack, and the bits of p, as
 * 32-bit numbers; then p. */
static void run_sizes(const velu8_field *field)
{
    size_t (*const sizes[])(const velu8_field *) = {
        velu8_field_bytes, velu8_vec_size,    velu8_point_size, velu8_curve_size,
        velu8_map_size,    velu8_stack_bytes, velu8_field_bits};
    printf("0");
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        uint32_t size = (uint32_t)sizes[i](field);
        print_hex((const uint8_t *)&size, sizeof size);
    }
    size_t size = (velu8_field_bits(field) + 7) / 8;
    uint8_t *p = allocate(size);
    velu8_field_prime(field, p);
    print_hex(p, size);
}

static void run(const velu8_field *field, const request *q)
{
    const char *operation = q->operation;
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (strcmp(operation, kernels[i].name) == 0) {
            run_kernel(&kernels[i], field, q);
            return;
        }
    }
    if (strcmp(operation, "sizes") == 0)
        run_sizes(field);
    else
        require(serve_isogeny(field, q) || serve_torsion(field, q) || serve_theta(field, q),
                "unknown operation");
}

static void serve(const request *q)
{
    if (strcmp(q->operation, "backend") == 0) {
        const char *name = velu8_backend();
        velu8_backend_id unused;
        printf("%d", velu8_backend_choose(&unused));
        print_hex((const uint8_t *)name, name ? strlen(name) : 0);
        return;
    }
    if (serve_batch(q) || serve_shake(q))
        return;
    const velu8_field *field;
    const velu8_status status = find_any_field(&field, q->subject, digit(q->options));
    if (status == VELU8_OK)
        run(field, q);
    else
        printf("%d", status);
}

int main(void)
{
    serve_each_line(serve);
    return 0;
}
