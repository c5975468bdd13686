/* The loop of a key-exchange server on CTIDH.  It answers whatever requests have queued up as one
 * batch, so the busier it is, the fuller the lanes are.  Arrays stand in for the network. */
#include "example.h"

enum { MOST = 16, PK_BYTES = 64, SK_BYTES = 74 }; /* velu8_csidh_pk_bytes and _sk_bytes */
typedef uint8_t keys[MOST * PK_BYTES];

static const velu8_csidh *set;
static velu8_pool *pool;

/* A fresh key for each request.  A bad request fails alone, and `each` says why. */
static void serve(size_t count, keys replies, keys secrets, velu8_status *each, const keys requests)
{
    int8_t sk[MOST * SK_BYTES];
    check(velu8_csidh_keygen(set, count, sk));
    check(velu8_csidh_public(set, count, replies, sk, NULL, pool));
    const velu8_status status = velu8_csidh_shared(set, count, secrets, requests, sk, each, pool);
    if (status == VELU8_ERR_MEMORY || status == VELU8_ERR_RANDOM)
        check(status); /* the whole call failed */
    /* A real server now wipes sk, and hashes each secret with its request and reply. */
}

int main(void)
{
    check(velu8_csidh_find(&set, "ctidh511"));
    check(velu8_pool_create(&pool, 4));

    const size_t arrivals[] = {1, 9, 3};
    int wrong = 0;
    for (size_t turn = 0; turn < sizeof arrivals / sizeof *arrivals; turn++) {
        const size_t count = arrivals[turn];
        int8_t clients_sk[MOST * SK_BYTES];
        keys requests, replies, servers_secrets, clients_secrets;
        velu8_status each[MOST];

        check(velu8_csidh_keygen(set, count, clients_sk));
        check(velu8_csidh_public(set, count, requests, clients_sk, NULL, pool));
        if (turn == 1)
            requests[4 * PK_BYTES] ^= 1; /* damaged on its way */

        serve(count, replies, servers_secrets, each, requests);

        check(velu8_csidh_shared(set, count, clients_secrets, replies, clients_sk, NULL, pool));
        size_t agreed = 0;
        for (size_t k = 0, at = 0; k < count; k++, at += PK_BYTES)
            if (each[k] != VELU8_OK)
                printf("request %zu refused: %s\n", k, velu8_strerror(each[k]));
            else if (memcmp(servers_secrets + at, clients_secrets + at, PK_BYTES) == 0)
                agreed++;
            else
                wrong = 1;
        printf("batch of %zu: %zu agreed\n", count, agreed);
    }
    velu8_pool_destroy(pool);
    return wrong;
}
