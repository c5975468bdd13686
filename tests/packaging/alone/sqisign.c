/* A verification that links SQIsign_p324_3 and nothing else. */
#include <stdio.h>
#include <string.h>
#include <velu8/sqisign.h>

#include "examples/signature.h"

enum { SIGNATURE = VELU8_SQIsign_p324_3_BYTES, MESSAGE = sizeof example_message - 1 };

int main(void)
{
    const velu8_sqisign *set;
    uint8_t sm[SIGNATURE + MESSAGE], m[MESSAGE];
    unsigned long long mlen;
    memcpy(sm, example_signature, SIGNATURE);
    memcpy(sm + SIGNATURE, example_message, MESSAGE);
    if (velu8_sqisign_find_SQIsign_p324_3(&set) ||
        velu8_sqisign_verify(set, 1, sm, example_key, (const uint8_t *[]){example_message},
                             (size_t[]){MESSAGE}, NULL, NULL) ||
        velu8_crypto_sign_open_SQIsign_p324_3(m, &mlen, sm, sizeof sm, example_key))
        return 1;
    puts(mlen == MESSAGE && memcmp(m, example_message, MESSAGE) == 0 ? "agreed" : "differed");
    return 0;
}
