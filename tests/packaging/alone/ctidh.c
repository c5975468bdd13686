/* A key exchange that links CTIDH-512 and nothing else. */
#include <stdio.h>
#include <string.h>
#include <velu8/csidh.h>

int main(void)
{
    const velu8_csidh *set;
    int8_t sk[2][74];
    uint8_t pk[2][64], ss[2][64];
    if (velu8_csidh_find_ctidh512(&set) || velu8_csidh_keygen(set, 2, (int8_t *)sk) ||
        velu8_csidh_public(set, 2, (uint8_t *)pk, (int8_t *)sk, NULL, NULL) ||
        velu8_csidh_shared(set, 1, ss[0], pk[1], sk[0], NULL, NULL) ||
        velu8_csidh_shared(set, 1, ss[1], pk[0], sk[1], NULL, NULL))
        return 1;
    puts(memcmp(ss[0], ss[1], sizeof ss[0]) == 0 ? "agreed" : "differed");
    return 0;
}
