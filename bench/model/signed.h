/* A batch of one valid signature of SQIsign, since a rejected one takes less time.  The Rust crate
 * sqisign-rs 0.6.1 made the signatures. */
#pragma once

#include "c/base/hexadecimal.h"

#include <velu8/sqisign.h>

#define SIGNED_MESSAGE "A message for the examples."
#define MOST_SIGNED 16

/* A key and a signature are little-endian integers. */
/* clang-format off */
static const struct {
    const char *set, *prime, *key, *signature;
} signed_by_level[] = {
    {"SQIsign_p324_3", "p324",
     "072a3a6faeebddede11556bb06ad354551bbec6ea33064d31a8a7a2290d2ac3a6f1e38f102e1dab7b1da0a0474d6e7ff220d90b171619fc8a17c05011b3a54886f36a23680eeefcd9cde975dc3e3023857b2de",
     "0607ce6b6dd8f7772d0571d80ce13932f23635983eeda5071bb89da4b3a5190560aedb9b29868e8e1fa80b16572932ad3cb702ce32a07e775f45c30edd276df6d729550d3bc6f05337aae6fa97669390971c85e754ca6a1b88de84511e18b757193d11913cf59a07260daac9de26e48d6412bd6f82b1231b018f4280ab8bfc942e3808f771578e259cd57293bc1b5ca25522a6193c57eb675ec62b1634b2da224e3ea55a62d1036b5c7185de796e6beb866d1ec39d64bef8c25e9d4a15bc154d31557339c2e57088"},
    {"SQIsign_p500_27", "p500",
     "09011f3bd35516df9424f3ce2b9bb96bffa28435eabb9de27f3800419eea17e5320c0ac8640c30bab79ab036b1fa0162686c2c81cf8217341dd917a6052fe8dd6000df23e27de1fe36eba38b2b72f1bf47f57cac9ee3e4fa463123ce829320477942d6fa98f410168dbc17e2d28288c0b7b3b5b2b6fc9ef05625bb595f8fc37688",
     "0b022e95a93fd6bddc3ddf51be97edd7cefa98ec588e6272516bf7803e01f1e13e12c6ea4e9a8adc1a96c7db85cde3998c10c5184f7dada2ba575dadeb77ca3917325cecdc70b760025a51ee45bc9ed7ef88ca0b07c1f1600a0c7198264f4a5227baafe7f97547ed843565eeed3835dc43f733faf98409ba62336b64beba99808d5894bb82eebd6f35d6dc556ec869fdb9baf2f1ea3485117df3bdba7cc40faac9179e55a9ef97b99018ba8cf416409dae9a01ae30223bcb10f123058e18de875edd26958085df246a6e44b62a8514dc6a220b99f718db2a2a177c6a6c7a23c8572c94597874186fb4de7d4d9f1be62c5bbf00cafc4a19506dfb0b4f52e8132430629e1c8a325d53a4fa800e8b6325e62d6fa2aa8ab9d774a11bc4ff8c69c9086bf5cb1d0f722a3fdc10a79239b34748cc65"},
    {"SQIsign_p664_17", "p664",
     "040f0d290bb42c30160004231dabdb6657365ec86889f5267cb4f8c430e532e71c531c28a71b236dd32ab74c80626a450fe83845573bb74e5cef3626aa1ee30dc8e188cf8bd2d7eb8a20a818299e9ba345829d26b10b5a1b4cf543de6650e392cc195c0908cd44dbab7b156e9182483470c61b7fda2502a3fe624b0b60409c45fce8bfe1b1339838165c9bfb8d1719da68b230250edba0c64394086d5960a7fa403579ff5e11cf3c73",
     "250adc5200417f23397b13a60654936b28627c9c2316f17a2612dbbf48865135d1c901a7948b966da954deae93a7f51ad052e22c5b05bbcf0bc22b8adf573553788f9adaa1a7eaa699993b96c5839309a5f9f66e0d032db09eb22e8f9dcb5fc881534c01c9053c279345bb4a68082c00dea5df250bcfa4f83c31f050ec47e9e787e0ae9c9571e5a30064106e53f9be7a656378619c61b543172e43e88d7d6909e4f2ac2fd58b81f06fd6b0e407abdcb2885c5a31529cec812f1b0a0066bbf0009ce9e10fd859a194a0982bdf4d9ba253ca7eca6ba3f31d6dcf04bb758347135cb2211a6ffb62c91529fc8a4918171068550ffdc1a2fb750239453c80b289d592a85ba727ed4aebcbded2783ea441e6d565cbe0a4c53503a256feb7cfa4e7bbeebba9ed0efce32b605328f5de899ade5d482bb6b345d1aba1d4fc915874e1608d37ed03d0b3edc9e4257860a60dd339b97b290795d8d6e6f4c38a605873a77b6b19aae4fd5a0c774ec3951e2afc5467b8b25ba0487cff61ad90df79e709176b756c2c77a77e55f7822f56762831229e95eaacdac40bce"},
};
/* clang-format on */

typedef struct {
    const velu8_sqisign *set;
    uint8_t keys[MOST_SIGNED * VELU8_SQIsign_p664_17_PUBLICKEYBYTES];
    uint8_t signatures[MOST_SIGNED * VELU8_SQIsign_p664_17_BYTES];
    const uint8_t *messages[MOST_SIGNED];
    size_t message_bytes[MOST_SIGNED];
} signed_batch;

/* VELU8_ERR_NAME if the prime has no set. */
static inline velu8_status sign_batch(signed_batch *b, const char *prime)
{
    size_t level = 0;
    while (level < 3 && strcmp(signed_by_level[level].prime, prime) != 0)
        level++;
    memset(b, 0, sizeof *b);
    const velu8_status status =
        velu8_sqisign_find(&b->set, level < 3 ? signed_by_level[level].set : "");
    for (size_t k = 0; status == VELU8_OK && k < MOST_SIGNED; k++) {
        velu8_read_hexadecimal(b->keys + k * velu8_sqisign_pk_bytes(b->set),
                               signed_by_level[level].key);
        velu8_read_hexadecimal(b->signatures + k * velu8_sqisign_signature_bytes(b->set),
                               signed_by_level[level].signature);
        b->messages[k] = (const uint8_t *)SIGNED_MESSAGE;
        b->message_bytes[k] = strlen(SIGNED_MESSAGE);
    }
    return status;
}

static inline velu8_status verify_batch(const signed_batch *b, size_t count, velu8_pool *pool)
{
    return velu8_sqisign_verify(b->set, count, b->signatures, b->keys, b->messages,
                                b->message_bytes, NULL, pool);
}
