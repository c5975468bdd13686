/* The operations of <velu8/theta.h> and <velu8/sqisign.h>. */
#include "bench/model/signed.h"
#include "c/base/sizes.h"
#include "operations.h"

CALL(theta_isogeny, velu8_theta_isogeny(h, n, v[0], v[1], v[2], v[3], v[4], v[5], pool))

/* Its points are off their curves, and so are refused after the same work.  In variant 0 they are
 * (0, 0) for the most part. */
void offer_theta(const char *const *words)
{
    choose_field(words[0], 2);
    const size_t points = number_in(words[2]), n = number_in(words[3]), size = n * element_bytes;
    if (!offered_theta_plan)
        assert_int_equal(
            velu8_theta_plan_create(&offered_theta_plan, field, number_in(words[1]), points),
            VELU8_OK);
    uint8_t *kernels = random_elements(8 * n), *pushed = random_elements(4 * points * n);
    if (with_zeros)
        memset(kernels + 2 * element_bytes, 0, 6 * element_bytes);
    offer((operation){"theta_isogeny",
                      call_theta_isogeny,
                      ANY_BATCH,
                      offered_theta_plan,
                      n,
                      VELU8_ERR_OFF_CURVE,
                      {output(2 * size), output(2 * points * size),
                       with(SECRET, given(random_elements(2 * n), 2 * size)),
                       with(SECRET, given(kernels, 8 * size)),
                       with(SECRET, given(pushed, 4 * points * size)), statuses(n)}});
}

/* The messages lie back to back. */
static velu8_status call_sqisign_verify(const void *set, size_t n, void *const *v, velu8_pool *pool)
{
    const uint8_t *messages[MOST_SIGNED];
    size_t lengths[MOST_SIGNED];
    for (size_t k = 0; k < velu8_smaller(n, MOST_SIGNED); k++) {
        lengths[k] = strlen(SIGNED_MESSAGE);
        messages[k] = v[2] ? (const uint8_t *)v[2] + k * lengths[k] : NULL;
    }
    return velu8_sqisign_verify(set, n, v[0], v[1], messages, lengths, v[3], pool);
}

void offer_sqisign(const char *const *words)
{
    choose_field(words[0], 2);
    const size_t n = number_in(words[1]), length = strlen(SIGNED_MESSAGE);
    signed_batch *b = buffer(sizeof *b);
    assert_int_equal(sign_batch(b, words[0]), VELU8_OK);
    assert_in_range(n, 1, MOST_SIGNED);
    uint8_t *messages = buffer(n * length);
    for (size_t k = 0; k < n; k++)
        memcpy(messages + k * length, b->messages[k], length);
    OFFER(sqisign_verify, ANY_BATCH, b->set, n,
          given(b->signatures, n * velu8_sqisign_signature_bytes(b->set)),
          given(b->keys, n * velu8_sqisign_pk_bytes(b->set)), given(messages, n * length),
          statuses(n));
}
