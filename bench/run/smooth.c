/* An isogeny of mixed degree with one point: by one plan, and by one call for each prime.  There
 * each kernel is the cofactor's multiple of the whole kernel, which is pushed along. */
#include <stdlib.h>

#include "bench.h"
#include "bench/model/kernels.h"
#include "c/base/batch.h"
#include "c/base/integer.h"
#include "c/curve/encode.h"
#include "c/field/costs.h"
#include "c/field/divide.h"

enum { ATTEMPTS = 255 }; /* about one in twenty succeeds, at worst */

typedef struct {
    const velu8_field *field;
    velu8_factors degree;
    velu8_plan *whole[2]; /* for one thread and for two */
    velu8_plan **parts;
    uint8_t *curves, *kernels, *xs, *codomains, *images;
    uint8_t *pushed, *multiples; /* each item's point and kernel; the kernel of one call */
} mixed;

/* results = the xs, which lie `stride` bytes apart, times the product of the factors. */
static void multiply(const mixed *m, size_t count, uint8_t *results, const uint8_t *curves,
                     const uint8_t *xs, size_t stride, velu8_factors factors)
{
    const velu8_table *table = velu8_table_for(m->field, count);
    const size_t bytes = velu8_field_bytes(m->field), words = table->words + 1;
    uint64_t n[words];
    velu8_factors_product(n, words, factors);
    const size_t bits = velu8_integer_bits(n, words);
    uint8_t scalars[VELU8_LANES][velu8_shares(bits, 8)];
    for (size_t k = 0; k < VELU8_LANES; k++)
        memcpy(scalars[k], n, sizeof *scalars);
    LOCAL(table, ec_point, point, 1);
    LOCAL(table, ec_curve, curve, 1);
    for (velu8_group group = {.count = velu8_smaller(count, table->width)}; group.first < count;
         group.first += group.count) {
        velu8_decode_curve(table, curve, velu8_items_of((velu8_array){curves, bytes}, &group).in,
                           0);
        velu8_decode_point(table, point, velu8_items_of((velu8_array){xs, stride}, &group).in, 0);
        ec_ladder(table, point, point, scalars[0], bits, curve);
        velu8_divide(m->field, table, (fe_fraction *)point, 1, NULL);
        velu8_encode(table, velu8_items_of((velu8_array){results, bytes}, &group).out, 0,
                     PART(table, point, x), 0);
    }
}

static void run_whole(void *context)
{
    const batch *b = context;
    const mixed *m = b->job;
    require(velu8_isogeny(m->whole[b->pool != NULL], b->count, m->codomains, m->images, m->curves,
                          m->kernels, m->xs, NULL, b->pool),
            "velu8_isogeny");
}

/* The last call pushes the point alone. */
static void run_parts(void *context)
{
    const batch *b = context;
    const mixed *m = b->job;
    const size_t bytes = velu8_field_bytes(m->field);
    for (size_t k = 0; k < b->count; k++) {
        memcpy(m->pushed + 2 * k * bytes, m->xs + k * bytes, bytes);
        memcpy(m->pushed + (2 * k + 1) * bytes, m->kernels + k * bytes, bytes);
    }
    for (size_t k = 0; k < m->degree.count; k++) {
        const velu8_factors later = {m->degree.at + k + 1, m->degree.count - k - 1};
        const uint8_t *curves = k ? m->codomains : m->curves;
        multiply(m, b->count, m->multiples, curves, m->pushed + bytes, 2 * bytes, later);
        for (size_t item = 1; !later.count && item < b->count; item++)
            memcpy(m->pushed + item * bytes, m->pushed + 2 * item * bytes, bytes);
        require(velu8_isogeny(m->parts[k], b->count, m->codomains, m->pushed, curves, m->multiples,
                              m->pushed, NULL, NULL),
                "velu8_isogeny");
    }
}

/* On A = 0 over Fp, or A = 6 over Fp2.  The degree is p + 1 but for the cofactor. */
static void find_kernels(mixed *m, velu8_factors cofactor)
{
    const size_t bytes = velu8_field_bytes(m->field);
    const bool over_fp2 = m->field->table->degree == 2;
    m->curves[0] = over_fp2 ? 6 : 0;
    m->xs[bytes / 2] = 1;
    velu8_status status = VELU8_ERR_KERNEL_ORDER;
    for (int attempt = 0; attempt < ATTEMPTS && status == VELU8_ERR_KERNEL_ORDER; attempt++) {
        m->xs[0]++;
        multiply(m, 1, m->kernels, m->curves, m->xs, bytes, cofactor);
        status = velu8_isogeny(m->whole[0], 1, m->codomains, m->images, m->curves, m->kernels,
                               m->xs, NULL, NULL);
    }
    require(status, "the search for a kernel");
    m->xs[1] = 1; /* no longer the kernel */
    repeat_first(m->curves, bytes, MAX_ITEMS);
    repeat_first(m->kernels, bytes, MAX_ITEMS);
    repeat_first(m->xs, bytes, MAX_ITEMS);
}

static void race_both(mixed *m)
{
    batch batches[] = {{m, VELU8_LANES, NULL}, {m, 1, NULL}};
    contender apart[MAX_PEERS] = {{0}};
    for (size_t k = 0; k < COUNT(batches); k++)
        apart[k] = (contender){run_parts, &batches[k], "prime by prime", (unsigned)batches[k].count,
                               .threads = 1};
    run_parts(batches);
    run_whole(batches);
    if (memcmp(m->pushed, m->images, VELU8_LANES * velu8_field_bytes(m->field)) != 0)
        die("one plan and one call for each prime disagree over %s", m->field->prime->name);
    race_batches((subject){m->field, kernel_field_name(m->field->table), "smooth", NULL, 0},
                 run_whole, m, apart, false);
}

void bench_smooth(const velu8_field *fp, const velu8_field *fp2)
{
    if (!wants_slow("smooth", fp))
        return;
    velu8_factors all = smooth_order(fp);
    const bool over_fp = all.count > 2;
    mixed m = {over_fp ? fp : fp2, .degree = {all.at + over_fp, all.count - over_fp}};
    if (all.count >= 2 && passes(options.field, over_fp ? "fp" : "fp2")) {
        uint8_t **buffers[] = {&m.curves, &m.kernels, &m.xs,       &m.codomains,
                               &m.images, &m.pushed,  &m.multiples};
        for (size_t k = 0; k < COUNT(buffers); k++)
            *buffers[k] = allocate(MAX_ITEMS * velu8_field_bytes(m.field));
        m.parts = allocate(m.degree.count * sizeof(void *));
        for (unsigned k = 0; k < 2; k++)
            require(velu8_plan_create_smooth(&m.whole[k], m.field, m.degree.at, m.degree.count, 1,
                                             k + 1),
                    "velu8_plan_create_smooth");
        for (size_t k = 0; k < m.degree.count; k++)
            require(velu8_plan_create(&m.parts[k], m.field, m.degree.at[k].ell, m.degree.at[k].e,
                                      k + 1 < m.degree.count ? 2 : 1, 1),
                    "velu8_plan_create");
        find_kernels(&m, (velu8_factors){all.at, over_fp});
        race_both(&m);
        for (size_t k = 0; k < m.degree.count + 2; k++)
            velu8_plan_destroy(k < 2 ? m.whole[k] : m.parts[k - 2]);
        for (size_t k = 0; k < COUNT(buffers); k++)
            free(*buffers[k]);
        free(m.parts);
    }
    free(all.at);
}
