/* A key exchange that links SIKEp434 and nothing else. */
#include <stdio.h>
#include <string.h>
#include <velu8/sike.h>

int main(void)
{
    const velu8_sike *set;
    uint8_t pk[VELU8_SIKEp434_PUBLICKEYBYTES], sk[VELU8_SIKEp434_SECRETKEYBYTES];
    uint8_t ct[VELU8_SIKEp434_CIPHERTEXTBYTES], ss[2][VELU8_SIKEp434_BYTES];
    if (velu8_sike_find_SIKEp434(&set) || velu8_sike_keygen(set, 1, pk, sk, NULL, NULL) ||
        velu8_crypto_kem_enc_SIKEp434(ct, ss[0], pk) ||
        velu8_crypto_kem_dec_SIKEp434(ss[1], ct, sk))
        return 1;
    puts(memcmp(ss[0], ss[1], sizeof ss[0]) == 0 ? "agreed" : "differed");
    return 0;
}
