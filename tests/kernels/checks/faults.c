/* Broken multiplications, each of which the checks must catch. */
#include <xmmintrin.h>

#include "../../support/unit.h"
#include "checks.h"

static const velu8_table *sound;

/* Wrong only if a's two lowest limbs are equal and not zero, which random values never are. */
static void wrong_at_an_extreme(void *r, const void *a, const void *b)
{
    const uint64_t *limbs = a;
    bool extreme = limbs[0] << 1 != 0 && limbs[0] == limbs[sound->lanes];
    sound->mul(r, a, b);
    if (extreme)
        sound->add(r, r, r);
}

/* The right value, as a representative that is too heavy. */
static void too_heavy(void *r, const void *a, const void *b)
{
    sound->mul(r, a, b);
    uint64_t *limbs = r;
    mpn_addmul_1(limbs, mpz_limbs_read(modulus), (mp_size_t)sound->limbs, sound->unit);
}

static void writes_before_reading(void *r, const void *a, const void *b)
{
    sound->one(r);
    sound->mul(r, a, b);
}

static void overruns(void *r, const void *a, const void *b)
{
    sound->mul(r, a, b);
    memset(nth(r, 1), 0, 1);
}

static void spoils_an_input(void *r, const void *a, const void *b)
{
    sound->mul(r, a, b);
    sound->one((void *)b);
}

static void keeps_mxcsr(void *r, const void *a, const void *b)
{
    sound->mul(r, a, b);
    _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
}

const velu8_table *plant_fault(const velu8_table *original, const char *fault)
{
    static const struct {
        const char *name;
        void (*mul)(void *, const void *, const void *);
    } faults[] = {{"extreme", wrong_at_an_extreme}, {"weight", too_heavy},
                  {"alias", writes_before_reading}, {"overrun", overruns},
                  {"input", spoils_an_input},       {"mxcsr", keeps_mxcsr}};
    static velu8_table broken;
    sound = original;
    broken = *original;
    for (size_t k = 0; k < LENGTH(faults); k++)
        if (strcmp(faults[k].name, fault) == 0 && original->lanes == 1) {
            broken.mul = faults[k].mul;
            return &broken;
        }
    return NULL;
}
