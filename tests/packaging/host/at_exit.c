/* Uses sets after every destructor, as another thread might while the process exits.  The last
 * thing that exit() does is to flush the streams.  Run with MALLOC_PERTURB_. */
#include <stdio.h>
#include <unistd.h>
#include <velu8/csidh.h>
#include <velu8/sike.h>

static const velu8_csidh *set;

static int make_a_key(void)
{
    uint8_t pk[330], sk[374];
    return velu8_crypto_kem_keypair_SIKEp434(pk, sk);
}

static ssize_t flush(void *cookie, const char *bytes, size_t count)
{
    (void)cookie, (void)bytes, (void)count;
    _exit(velu8_csidh_sk_bytes(set) != 74 || velu8_csidh_ell(set, 73) != 587 || make_a_key());
}

int main(void)
{
    FILE *last = fopencookie(NULL, "w", (cookie_io_functions_t){.write = flush});
    if (last && velu8_csidh_find(&set, "ctidh512") == VELU8_OK && make_a_key() == 0)
        fputc('.', last);
    return 2;
}
