/* Broken multiplications, each of which the checks must catch. */
#include <xmmintrin.h>

#include "checks.h"

static const velu8_table *sound;

/* Wrong only if a's two lowest limbs are equal and not zero, which random values never are. */
static void wrong_at_an_extreme(fe *r, const fe *a, const fe *b)
{
    const uint64_t *limbs = (const uint64_t *)a;
    bool extreme = limbs[0] << 1 != 0 && limbs[0] == limbs[sound->lanes];
    fe_mul(sound, r, a, b);
    if (extreme)
        fe_add(sound, r, r, r);
}

/* The right value, as a representative of too large a magnitude. */
static void too_large(fe *r, const fe *a, const fe *b)
{
    fe_mul(sound, r, a, b);
    uint64_t *limbs = (uint64_t *)r;
    mpn_addmul_1(limbs, mpz_limbs_read(modulus), (mp_size_t)sound->limbs, sound->unit);
}

static void writes_before_reading(fe *r, const fe *a, const fe *b)
{
    fe_one(sound, r);
    fe_mul(sound, r, a, b);
}

static void overruns(fe *r, const fe *a, const fe *b)
{
    fe_mul(sound, r, a, b);
    memset(nth(r, 1), 0, 1);
}

static void spoils_an_input(fe *r, const fe *a, const fe *b)
{
    fe_mul(sound, r, a, b);
    fe_one(sound, (fe *)b);
}

static void keeps_mxcsr(fe *r, const fe *a, const fe *b)
{
    fe_mul(sound, r, a, b);
    _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
}

const velu8_table *plant_fault(const velu8_table *original, const char *fault)
{
    static const struct {
        const char *name;
        void (*mul)(fe *, const fe *, const fe *);
    } faults[] = {{"extreme", wrong_at_an_extreme}, {"magnitude", too_large},
                  {"alias", writes_before_reading}, {"overrun", overruns},
                  {"input", spoils_an_input},       {"mxcsr", keeps_mxcsr}};
    static velu8_table broken;
    static velu8_field_module module;
    sound = original;
    broken = *original;
    module = *original->field;
    broken.field = &module;
    for (size_t k = 0; k < LENGTH(faults); k++)
        if (strcmp(faults[k].name, fault) == 0 && original->lanes == 1) {
            module.mul.run = faults[k].mul;
            return &broken;
        }
    return NULL;
}
