/* A thread with a cancellation pending makes every kind of call that waits or draws random bytes.
 * It prints the name of each that returns, and must end only at its own cancellation point. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <velu8.h>
#include <velu8/sike.h>

static char done[256];

#define CALL(name, ...)                                                                            \
    strncat(done, velu8_##name(__VA_ARGS__) ? "failed " : #name " ", sizeof done - 1 - strlen(done))

static int source(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    pthread_testcancel();
    memset(bytes, 1, count);
    return 0;
}

static void *work(void *unused)
{
    static uint8_t pk[2 * 330], sk[2 * 374], ct[2 * 346], ss[2 * 16];
    static int8_t exponents[74];
    const velu8_sike *sike;
    const velu8_csidh *csidh;
    velu8_pool *pool;
    pthread_cancel(pthread_self());
    CALL(sike_find, &sike, "SIKEp434");
    CALL(csidh_find, &csidh, "ctidh511");
    CALL(pool_create, &pool, 2);
    CALL(sike_keygen, sike, 2, pk, sk, NULL, pool);
    CALL(sike_encaps, sike, 2, ct, ss, pk, NULL, NULL, pool);
    CALL(csidh_keygen, csidh, 1, exponents);
    CALL(csidh_keygen_from, csidh, 1, exponents, source, NULL);
    CALL(csidh_public, csidh, 1, pk, exponents, NULL, pool);
    velu8_pool_destroy(pool);
    CALL(sike_find, &sike, "SIKEp434");
    pthread_testcancel();
    return unused;
}

int main(void)
{
    pthread_t thread;
    void *result = NULL;
    if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, &result))
        return 1;
    printf("%s%s\n", done, result == PTHREAD_CANCELED ? "cancelled" : "returned");
    return 0;
}
