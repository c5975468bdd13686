#include "random.h"

#include <errno.h>
#include <sys/random.h>

velu8_status velu8_random(uint8_t *bytes, size_t count)
{
    while (count) {
        const ssize_t got = getrandom(bytes, count, 0);
        if (got > 0) {
            bytes += got;
            count -= (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return VELU8_ERR_RANDOM;
        }
    }
    return VELU8_OK;
}
