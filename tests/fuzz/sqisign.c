/* The target for SQIsign: a batch of valid signatures at level I, of which one is damaged. */
#include "c/sqisign/set.h"
#include "fuzz.h"
#include "tests/support/signed.h"

/* A curve may become a special one.  The hints are picked on, since a zero starts a search. */
static void take_damaged(uint8_t *bytes, size_t size, size_t hints)
{
    if (take_below(4) == 3)
        take_element(bytes);
    take_damage(bytes, size);
    for (uint8_t *hint = bytes + size - hints; hint < bytes + size; hint++)
        if (take_below(4) == 3)
            *hint = (uint8_t)(take_below(2) ? take_below(256) : take_below(2));
}

/* The bits of the mask are cleared at the bottom and flipped at the top, or it becomes zero. */
static void take_damaged_entry(uint8_t *entry, size_t size)
{
    const unsigned kind = take_below(4), mask = take_below(256);
    if (kind == 1)
        entry[0] &= (uint8_t)~mask;
    if (kind == 2)
        entry[size - 1] ^= (uint8_t)mask;
    if (kind == 3)
        memset(entry, 0, size - mask % 2);
}

static void take_damaged_item(const signed_batch *b, size_t k, const velu8_sqisign_format *format)
{
    enum { MATRIX, SIGNATURE, KEY, MESSAGE, PARTS };
    const unsigned part = take_below(PARTS);
    for (size_t n = 0; part == MATRIX && n < 4; n++)
        take_damaged_entry(signature_of(b, k) + format->matrix + n * format->entry, format->entry);
    if (part == SIGNATURE)
        take_damaged(signature_of(b, k), b->signature_bytes, 2);
    if (part == KEY)
        take_damaged(key_of(b, k), b->pk_bytes, 1);
    if (part == MESSAGE) {
        uint8_t *message = buffer(b->message_bytes[k] = take_below(512));
        take(message, b->message_bytes[k]);
        b->messages[k] = message;
    }
}

static bool differ(const uint8_t *a, const uint8_t *b, size_t from, size_t to)
{
    return from < to && memcmp(a + from, b + from, to - from) != 0;
}

/* Of item k and the first of `clean`.  A valid signature has valid variants in its matrix alone. */
static bool differ_outside_matrix(const signed_batch *b, size_t k, const signed_batch *clean,
                                  const velu8_sqisign_format *format)
{
    return differ(signature_of(b, k), clean->signatures, 0, format->matrix) ||
           differ(signature_of(b, k), clean->signatures, format->challenge, format->end) ||
           differ(key_of(b, k), clean->pk, 0, b->pk_bytes) ||
           b->message_bytes[k] != clean->message_bytes[0] ||
           differ(b->messages[k], clean->messages[0], 0, b->message_bytes[k]);
}

void fuzz_sqisign(void)
{
    static const char name[] = "SQIsign_p324_3";
    static const size_t counts[] = {1, 1, 1, 1, 2, 2, 3, 5};
    static velu8_cache caches[MOST_BACKENDS]; /* plans are for one back end */
    if (!choose_built_field("p324", 2))
        return;
    const size_t count = counts[take_below(LENGTH(counts))], first = take_below(256);
    const size_t victim = take_below((unsigned)count);
    const signed_batch clean = make_signed(name, first + victim, 1);
    signed_batch b = make_signed(name, first, count);
    const velu8_sqisign_format format = velu8_sqisign_format_of(b.set);
    take_damaged_item(&b, victim, &format);

    static velu8_sqisign set; /* its plans point at it */
    set = *b.set;
    b.set = &set;
    velu8_status verdict = VELU8_OK;
    FOR_EACH_BACKEND (way) {
        set.cache = &caches[way];
        const velu8_status status = run_verify(&b, NULL);
        for (size_t k = 0; k < count; k++)
            INSIST(b.each[k] == (k == victim ? status : VELU8_OK));
        agree(way, &verdict, &status, sizeof status);
    }
    if (differ_outside_matrix(&b, victim, &clean, &format))
        INSIST(verdict == VELU8_ERR_SIGNATURE);
    else if (!differ(signature_of(&b, victim), clean.signatures, 0, format.end))
        INSIST(verdict == VELU8_OK);
}
