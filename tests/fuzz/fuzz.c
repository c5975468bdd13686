/* An input's first byte picks its target, unless FUZZ_TARGET names one.
 *
 * FUZZ_PLANT is a fault to be found: "product", a wrong one for some operands on one back end,
 * "overflow" or "null", which pass the library a short buffer or a null field, or "neighbour", by
 * which a bad item changes another. */
#include "fuzz.h"

#include "bench/model/model_tables.h"
#include "tests/support/model_keccak.h"
#include "tests/support/wrap.h"

static const uint8_t *input, *input_end;

void take(void *bytes, size_t size)
{
    const size_t left = (size_t)(input_end - input), used = size < left ? size : left;
    memset(bytes, 0, size);
    if (used)
        memcpy(bytes, input, used);
    input += used;
}

unsigned take_below(unsigned bound)
{
    uint16_t value = 0;
    take(&value, bound > 256 ? 2 : 1);
    return value % bound;
}

uint64_t take_magnitude(unsigned bits)
{
    const unsigned shift = take_below(bits);
    uint64_t value = 0;
    take(&value, shift / 8 + 1);
    return value & (UINT64_MAX >> (63 - shift));
}

static void take_coordinate(uint8_t *bytes, size_t size)
{
    enum { NEAR_ZERO, NEAR_P, BELOW_P, RUN_OF_ONES, ANY, KINDS };
    const unsigned kind = take_below(KINDS), bits = 8 * (unsigned)size;
    mpz_t value;
    mpz_init(value);
    if (kind == NEAR_ZERO || kind == NEAR_P) {
        mpz_set_si(value, kind == NEAR_P ? 2 - (long)take_below(256) : (long)take_below(256));
        mpz_addmul_ui(value, modulus, kind == NEAR_P);
    } else if (kind == RUN_OF_ONES) {
        for (unsigned bit = take_below(bits), end = take_below(bits); bit < end; bit++)
            mpz_setbit(value, bit);
    } else {
        take(bytes, size);
        mpz_import(value, size, -1, 1, 0, 0, bytes);
        if (kind == BELOW_P)
            mpz_mod(value, value, modulus);
    }
    mpz_fdiv_r_2exp(value, value, bits);
    mpz_export(memset(bytes, 0, size), NULL, -1, 1, 0, 0, value);
    mpz_clear(value);
}

void take_element(uint8_t *bytes)
{
    const size_t size = element_bytes / field_degree;
    if (take_below(32) == 31)
        memset(bytes, 0xff, element_bytes);
    else
        for (size_t part = 0; part < field_degree; part++)
            take_coordinate(bytes + part * size, size);
}

bool take_damage(uint8_t *bytes, size_t size)
{
    const uint8_t *before = copy_of(bytes, size);
    for (unsigned k = size ? take_below(4) : 0; k > 0; k--) {
        const size_t at = take_below((unsigned)size);
        bytes[at] ^= (uint8_t)take_below(256);
    }
    return memcmp(bytes, before, size) != 0;
}

bool is_in_range(const uint8_t *bytes)
{
    const number a = decode(bytes);
    const mp_size_t words = (mp_size_t)mpz_size(modulus);
    return mpn_cmp(a.part[0], mpz_limbs_read(modulus), words) < 0 &&
           mpn_cmp(a.part[1], mpz_limbs_read(modulus), words) < 0;
}

/* ---- Back ends */

bool is_planted(const char *fault)
{
    const char *chosen = getenv("FUZZ_PLANT");
    return chosen && strcmp(chosen, fault) == 0;
}

static void (*true_mul)(fe *, const fe *, const fe *);

static void wrong_mul(fe *r, const fe *a, const fe *b)
{
    const bool affected = *(const uint8_t *)a % 4 == 2;
    true_mul(r, a, b);
    *(uint8_t *)r ^= affected;
}

static const velu8_field *chosen_field;
static bool forced;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
WRAP(velu8_status, velu8_field_choose,
     (const velu8_field **found, const velu8_field *fp, const velu8_field *fp2, unsigned degree))
{
    const velu8_status status = __real_velu8_field_choose(found, fp, fp2, degree);
    if (status == VELU8_OK && forced)
        *found = field;
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */

bool choose_built_field(const char *prime, unsigned degree)
{
    const velu8_field *found;
    forced = false;
    if (velu8_field_find(&found, prime, degree) != VELU8_OK)
        return false;
    choose_field(prime, degree);
    chosen_field = field;
    return true;
}

bool use_backend(unsigned way)
{
    const velu8_field *every = on_every_backend(chosen_field),
                      *native[VELU8_BACKENDS] = {chosen_field};
    unsigned count = 1;
    for (velu8_backend_id backend = VELU8_BASE; backend < VELU8_BACKENDS; backend++)
        if (velu8_backend_runs(backend) && backend != chosen_field->backend)
            native[count++] = &every[backend];
    forced = way <= count;
    field = way < count ? native[way] : &every[VELU8_BASE];
    if (way != count)
        return forced;
    field = model_field_of(field);
    if (is_planted("product")) {
        velu8_field_module *module = (velu8_field_module *)field->table->field;
        true_mul = module->mul.run;
        module->mul.run = wrong_mul;
    }
    return true;
}

void agree(unsigned way, void *first, const void *bytes, size_t size)
{
    if (way == 0)
        memcpy(first, bytes, size);
    INSIST(memcmp(first, bytes, size) == 0);
}

void give_up(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: on %s, this does not hold: %s\n", file, line,
            field ? velu8_backends[field->backend].name : "no field", condition);
    abort();
}

/* ---- Targets */

static void misuse(void)
{
    choose_built_field(velu8_prime_name(0), 1);
    uint8_t *bytes = calloc(1, element_bytes - 1);
    if (is_planted("overflow"))
        velu8_load(field, buffer(velu8_vec_size(field)), bytes, 1);
    if (is_planted("null"))
        velu8_vec_size(NULL);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The slow targets get a small share of the first bytes. */
    static const struct {
        const char *name;
        void (*run)(void);
        unsigned share;
    } targets[] = {
        {"field", fuzz_field, 60},
        {"sqisign", fuzz_sqisign, 2},
        {"curve", fuzz_curve, 50},
        {"names", fuzz_names, 20},
        {"plan", fuzz_plan, 20},
        {"chain", fuzz_chain, 34},
        {"csidh-bytes", fuzz_csidh_bytes, 22},
        {"csidh-sets", fuzz_csidh_sets, 6},
        {"sike", fuzz_sike, 3},
        {"compressed", fuzz_compressed, 2},
        {"factors", fuzz_factors, 12},
        {"isomorphism", fuzz_isomorphism, 8},
        {"torsion", fuzz_torsion, 4},
        {"theta", fuzz_theta, 8},
        {"csidh-action", fuzz_csidh_action, 1},
        {"operations", fuzz_operations, 4},
    };
    input = data;
    input_end = data + size;
    if (is_planted("overflow") || is_planted("null"))
        misuse();

    const char *wanted = getenv("FUZZ_TARGET");
    unsigned pick = take_below(256);
    size_t k = 0;
    while (wanted && *wanted ? strcmp(wanted, targets[k].name) != 0 : pick >= targets[k].share) {
        pick -= targets[k++].share;
        INSIST(k < LENGTH(targets));
    }
    targets[k].run();
    release_buffers(NULL);
    return 0;
}
