/* Many threads make their first calls at once, for ThreadSanitizer: the choice of a back end, the
 * look at the CPU's registers, SIKE's plans and a CSIDH set.  All must see the same.
 *
 * With an argument, they also share a counter without a lock, which it must report. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <velu8.h>
#include <velu8/sike.h>

#define THREADS 8

typedef struct {
    const char *backend;
    const velu8_field *field;
    const velu8_sike *sike;
    const velu8_csidh *csidh;
    uint8_t pk[VELU8_SIKEp434_PUBLICKEYBYTES], sk[VELU8_SIKEp434_SECRETKEYBYTES], a[64];
} findings;

static findings seen[THREADS];
static pthread_barrier_t start;
static volatile int planted;

static void use_field(findings *mine)
{
    if (velu8_field_find(&mine->field, velu8_prime_name(0), 1) == VELU8_OK)
        velu8_wipe(mine->field);
    mine->backend = velu8_backend();
}

static void use_sike(findings *mine)
{
    static const uint8_t coins[64] = {1};
    if (velu8_sike_find(&mine->sike, "SIKEp434") == VELU8_OK)
        velu8_sike_keygen(mine->sike, 1, mine->pk, mine->sk, coins, NULL);
}

static void use_csidh(findings *mine)
{
    static const uint8_t pk[sizeof mine->a] = {1};
    if (velu8_csidh_find(&mine->csidh, "ctidh511") == VELU8_OK)
        velu8_csidh_pk_to_a(mine->csidh, 1, mine->a, pk, NULL);
}

static void *run(void *argument)
{
    void (*const uses[])(findings *) = {use_field, use_sike, use_csidh};
    for (size_t k = 0; k < sizeof uses / sizeof *uses; k++) {
        pthread_barrier_wait(&start);
        uses[k](argument);
        if (planted)
            planted++;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    (void)argv;
    planted = argc > 1;
    pthread_t threads[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t k = 0; k < THREADS; k++)
        if (pthread_create(&threads[k], NULL, run, &seen[k]) != 0)
            return 2;
    for (size_t k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
    if (memcmp(seen, seen + 1, sizeof seen - sizeof *seen) != 0 || !seen->field)
        return 1;
    printf("%s%s%s\n", seen->backend, seen->pk[0] | seen->pk[1] ? " sike" : "",
           seen->a[0] | seen->a[1] ? " csidh" : "");
    return 0;
}
