#include "random.h"

#include <errno.h>
#include <pthread.h>
#include <sys/random.h>

static int from_system(uint8_t *bytes, size_t count)
{
    while (count) {
        const ssize_t got = getrandom(bytes, count, 0);
        if (got > 0) {
            bytes += got;
            count -= (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return 1;
        }
    }
    return 0;
}

velu8_status velu8_random_from(velu8_random_source *source, void *context, uint8_t *bytes,
                               size_t count)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    const int failed = source ? source(context, bytes, count) : from_system(bytes, count);
    pthread_setcancelstate(cancel, &cancel);
    return failed ? VELU8_ERR_RANDOM : VELU8_OK;
}
