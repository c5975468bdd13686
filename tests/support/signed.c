#include "signed.h"

#define SIGNATURE(set, note, pk, signature, message) {set, pk, signature, message},
static const struct {
    const char *set, *pk, *signature, *message;
} stored[] = {
#include "tests/vectors/sqisign/signatures.def"
};

static uint8_t *read_hex(uint8_t *bytes, const char *digits)
{
    for (size_t k = 0; digits[2 * k]; k++)
        bytes[k] = (uint8_t)strtoul((char[]){digits[2 * k], digits[2 * k + 1], 0}, NULL, 16);
    return bytes;
}

uint8_t *from_hex(const char *digits)
{
    return read_hex(buffer(strlen(digits) / 2), digits);
}

signed_batch make_signed(const char *set, size_t first, size_t count)
{
    char prime[sizeof "p324"] = {0};
    choose_field(memcpy(prime, set + strlen("SQIsign_"), sizeof prime - 1), 2);
    size_t rows[LENGTH(stored)] = {0}, period = 0;
    for (size_t row = 0; row < LENGTH(stored); row++)
        if (strcmp(stored[row].set, set) == 0)
            rows[period++] = row;

    signed_batch b = {.count = count,
                      .signature_bytes = strlen(stored[rows[0]].signature) / 2,
                      .pk_bytes = strlen(stored[rows[0]].pk) / 2};
    assert_int_equal(velu8_sqisign_find(&b.set, set), VELU8_OK);
    b.signatures = buffer(count * b.signature_bytes);
    b.pk = buffer(count * b.pk_bytes);
    b.messages = buffer(count * sizeof *b.messages);
    b.message_bytes = buffer(count * sizeof *b.message_bytes);
    b.each = buffer(count * sizeof *b.each);
    for (size_t k = 0; period && k < count; k++) {
        const size_t row = rows[(first + k) % period];
        read_hex(signature_of(&b, k), stored[row].signature);
        read_hex(key_of(&b, k), stored[row].pk);
        b.message_bytes[k] = strlen(stored[row].message) / 2;
        if (k >= period)
            b.messages[k] = b.messages[k - period];
        else
            b.messages[k] = b.message_bytes[k] ? from_hex(stored[row].message) : NULL;
    }
    return b;
}

uint8_t *signature_of(const signed_batch *b, size_t k)
{
    return b->signatures + k * b->signature_bytes;
}

uint8_t *key_of(const signed_batch *b, size_t k)
{
    return b->pk + k * b->pk_bytes;
}

velu8_status run_verify(const signed_batch *b, velu8_pool *pool)
{
    return velu8_sqisign_verify(b->set, b->count, b->signatures, b->pk, b->messages,
                                b->message_bytes, b->each, pool);
}
