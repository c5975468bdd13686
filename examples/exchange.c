#include <stdio.h>
#include <string.h>
#include <velu8.h>

int main(void)
{
    const velu8_csidh *set; /* a CTIDH key exchange; both public keys are one batch */
    int8_t sk[2][74];
    uint8_t pk[2][64], alices[64], bobs[64];
    if (velu8_csidh_find(&set, "ctidh512") || velu8_csidh_keygen(set, 2, sk[0]) ||
        velu8_csidh_public(set, 2, pk[0], sk[0], NULL, NULL) ||
        velu8_csidh_shared(set, 1, alices, pk[1], sk[0], NULL, NULL) ||
        velu8_csidh_shared(set, 1, bobs, pk[0], sk[1], NULL, NULL))
        return 1; /* each call returns a status, which velu8_strerror explains */
    printf("the secrets %s, on %s\n", memcmp(alices, bobs, 64) ? "differ" : "agree",
           velu8_backend());
}
