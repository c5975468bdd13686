/* The default costs: a few figures per core, scaled by the limbs of a prime and by the CPU. */
#include "costs.h"

/* In hundredths of a cycle, for n limbs and m non-zero limbs of the modulus.  An inversion is in
 * hundredths of a scalar one. */
typedef struct {
    uint32_t product_nn, product_n, reduce_nm, reduce_n, linear_n, inversion;
} limb_rates;

static const limb_rates by_core[VELU8_BACKENDS] = {
    [VELU8_BASE] = {230, 100, 230, 300, 150, 100},
    [VELU8_ADX] = {130, 100, 130, 300, 150, 100},
    [VELU8_AVX2] = {73, 600, 118, 800, 150, 220},
    [VELU8_FMA] = {267, 400, 267, 900, 370, 150}, /* at three quarters of the scalar clock */
    [VELU8_IFMA] = {100, 450, 200, 300, 270, 150},
};

/* A vector core's products against adx's, in percent of what the figures above give.  Each is
 * fitted to the kernels of docs/performance.md.  The first row that the CPU matches counts. */
static const struct {
    velu8_backend_id core;
    unsigned cpu, percent;
} by_family[] = {
    {VELU8_IFMA, VELU8_CPU_FROM_ZEN5, 63}, {VELU8_IFMA, VELU8_CPU_FROM_ZEN3, 84},
    {VELU8_IFMA, VELU8_CPU_INTEL, 70},     {VELU8_FMA, VELU8_CPU_FROM_ZEN5, 57},
    {VELU8_FMA, VELU8_CPU_FROM_ZEN3, 79},  {VELU8_FMA, VELU8_CPU_INTEL | VELU8_CPU_AVX512IFMA, 74},
    {VELU8_FMA, VELU8_CPU_INTEL, 114},     {VELU8_AVX2, VELU8_CPU_FROM_ZEN5, 109},
    {VELU8_AVX2, VELU8_CPU_FROM_ZEN3, 84},
};

#ifndef VELU8_VECTOR_COST /* one's own percentage, as docs/building.md describes */
#define VELU8_VECTOR_COST 0
#endif
_Static_assert(VELU8_VECTOR_COST >= 0 && VELU8_VECTOR_COST <= 1000,
               "VELU8_VECTOR_COST is a percentage from 1 to 1000, or 0 for that of the CPU");

unsigned velu8_vector_cost(const velu8_table *table)
{
    if (VELU8_VECTOR_COST && table->lanes > 1)
        return VELU8_VECTOR_COST;
    for (size_t k = 0; k < sizeof by_family / sizeof *by_family; k++)
        if (by_family[k].core == table->core && velu8_cpu_has(by_family[k].cpu))
            return by_family[k].percent;
    return 100;
}

enum {
    CALL = 25,
    KARATSUBA_FROM = 30, /* limbs */
    KARATSUBA_ADDS = 4   /* that a level takes */
};

uint64_t velu8_cost(const velu8_rates *rates, velu8_counts counts)
{
    return counts.mul * rates->mul + counts.mul2 * rates->mul2 + counts.mul4 * rates->mul4 +
           counts.sqr * rates->sqr + counts.sqr2 * rates->sqr2 + counts.product * rates->product +
           counts.sum_add * rates->sum_add + counts.linear * rates->linear + rates->call;
}

/* At radix 2^52 ifma cannot go by pairs of limbs, and takes as long for a term as a reduction. */
static uint64_t product_of(const limb_rates *limb, uint32_t radix, uint64_t n)
{
    if (n >= KARATSUBA_FROM)
        return 3 * product_of(limb, radix, n / 2) + KARATSUBA_ADDS * n * limb->linear_n / 100;
    return n * (n * (radix == 52 ? limb->reduce_nm : limb->product_nn) + limb->product_n) / 100;
}

/* For a scalar or a whole vector. */
static velu8_rates over_fp(const velu8_table *table)
{
    const limb_rates *limb = &by_core[table->core];
    /* Four items of avx2 take half the limb products of eight, but all of their carries. */
    const uint64_t percent = (table->core == VELU8_AVX2 && table->width < table->lanes ? 56 : 100) *
                             velu8_vector_cost(table) / 100;
    const uint64_t n = table->limbs, m = table->modulus_limbs, bits = table->bits;
    const uint64_t product = product_of(limb, table->radix, n) * percent / 100;
    const uint64_t reduce = n * (m * limb->reduce_nm + limb->reduce_n) / 100 * percent / 100;
    const uint64_t linear = n * limb->linear_n / 100;
    velu8_rates r = {.mul = product + reduce,
                     .sqr = product + reduce - product / 4,
                     .product = product,
                     .sum_add = 3 * linear,
                     .linear = linear,
                     .copy = linear * 2 / 3,
                     .add = 2 * linear,
                     .inv = bits * (40 + bits / 30) * limb->inversion / 100 * percent / 100,
                     .sum_reduce = reduce + 4 * linear};
    r.sum_product = velu8_cost(&r, table->ground->field->sum_product.counts);
    return r;
}

static velu8_rates over_fp2(const velu8_table *table, const velu8_rates fp)
{
    const uint64_t product = velu8_cost(&fp, table->field->sum_product.counts);
    return (velu8_rates){.mul = velu8_cost(&fp, table->field->mul.counts),
                         .sqr = velu8_cost(&fp, table->field->sqr.counts),
                         .product = product,
                         .sum_add = 2 * fp.sum_add,
                         .linear = 2 * fp.linear,
                         .copy = 2 * fp.copy,
                         .add = 2 * fp.add,
                         .inv = fp.inv + velu8_cost(&fp, table->field->inv.counts),
                         .sum_product = product,
                         .sum_reduce = 2 * fp.sum_reduce};
}

/* A packed operation gathers its factors and copies its results back.  Over Fp2, four products at
 * once take two in each lane, and fewer take one (asm/field/packed.inc). */
static velu8_rates packed(const velu8_table *table, velu8_rates fp)
{
    const uint64_t mul = fp.mul, linear = fp.linear;
    if (table->degree == 1)
        return (velu8_rates){.mul = mul + 2 * linear,
                             .mul2 = mul + 2 * linear,
                             .mul4 = mul + 4 * linear,
                             .sqr = mul + 2 * linear,
                             .sqr2 = mul + 2 * linear,
                             .linear = linear};
    const uint64_t four = fp.product + mul + 2 * linear, fewer = mul + 3 * linear;
    if (table->core == VELU8_AVX2) /* a multiplication always takes two (asm/fp/avx2/packed.inc) */
        return (velu8_rates){
            .mul = four, .mul2 = four, .sqr = fewer, .sqr2 = fewer, .linear = linear};
    return (velu8_rates){.mul = table->width < 4 ? fewer : four,
                         .mul2 = table->width < 2 ? fewer : four,
                         .mul4 = four + 2 * linear,
                         .sqr = fewer,
                         .sqr2 = fewer,
                         .linear = linear};
}

velu8_rates velu8_rates_of(const velu8_table *table)
{
    const velu8_rates fp = over_fp(table);
    velu8_rates rates = table->narrow        ? packed(table, fp)
                        : table->degree == 2 ? over_fp2(table, fp)
                                             : fp;
    rates.call = CALL;
    return rates;
}

void velu8_cover(const velu8_offer *offers, uint8_t *cheapest, uint64_t *costs)
{
    costs[0] = 0;
    for (size_t n = 1; n <= VELU8_LANES; n++) {
        costs[n] = UINT64_MAX;
        for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
            if (!offers[layout].width)
                continue;
            const uint64_t cost =
                offers[layout].cost + costs[n - velu8_smaller(n, offers[layout].width)];
            if (cost <= costs[n]) {
                costs[n] = cost;
                cheapest[n] = (uint8_t)layout;
            }
        }
    }
}

static void cover_products(const velu8_field *field, uint8_t *cheapest, uint64_t *costs,
                           uint64_t products)
{
    velu8_offer offers[VELU8_LAYOUTS] = {{0}};
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = field->layouts[layout];
        if (table && !table->narrow)
            offers[layout] = (velu8_offer){table->width, products * over_fp(table).mul};
    }
    velu8_cover(offers, cheapest, costs);
}

void velu8_product_cycles(uint64_t *cycles, const velu8_field *field, uint64_t products)
{
    cover_products(field, (uint8_t[VELU8_LANES + 1]){0}, cycles, products);
}

const velu8_table *velu8_table_for(const velu8_field *field, size_t items)
{
    uint8_t cheapest[VELU8_LANES + 1] = {VELU8_SCALAR};
    cover_products(field, cheapest, (uint64_t[VELU8_LANES + 1]){0}, 1);
    return field->layouts[cheapest[velu8_smaller(items, VELU8_LANES)]];
}
