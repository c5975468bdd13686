/* The library's SHAKE256 from standard input to standard output, for test_shake.py.
 *
 * A request is a `header` and then its messages, each a prefix and a suffix.  The reply is the
 * digests. */
#include <stdio.h>

#include "../../c/shake.h"

typedef struct {
    uint16_t count, prefix, suffix, digest;
    uint16_t in_place; /* each digest overwrites its message, and is no longer than that */
} header;

static uint8_t messages[1 << 16], digests[1 << 16];

int main(void)
{
    velu8_backend_id backend;
    if (velu8_backend_choose(&backend) != VELU8_OK)
        return 1;
    for (header h; fread(&h, sizeof h, 1, stdin) == 1;) {
        size_t length = (size_t)h.prefix + h.suffix, size = h.count * length;
        if (size > sizeof messages || (size_t)h.count * h.digest > sizeof digests ||
            fread(messages, 1, size, stdin) != size) {
            fputs("shake_filter: a request is too long, or cut short\n", stderr);
            return 1;
        }
        velu8_array to = {h.in_place ? messages : digests, h.in_place ? length : h.digest};
        velu8_shake256(backend, h.count, (velu8_piece){to, h.digest},
                       (velu8_piece){{messages, length}, h.prefix},
                       (velu8_piece){{messages + h.prefix, length}, h.suffix});
        for (size_t k = 0; k < h.count; k++)
            fwrite(velu8_item(to, k), 1, h.digest, stdout);
    }
    return fflush(stdout) != 0;
}
