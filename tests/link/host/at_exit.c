/* Uses a set after every destructor, as another thread might while the process exits.  The last
 * thing that exit() does is to flush the streams.  Run with MALLOC_PERTURB_. */
#include <stdio.h>
#include <unistd.h>
#include <velu8/csidh.h>

static const velu8_csidh *set;

static ssize_t flush(void *cookie, const char *bytes, size_t count)
{
    (void)cookie, (void)bytes, (void)count;
    _exit(velu8_csidh_sk_bytes(set) != 74 || velu8_csidh_ell(set, 73) != 587);
}

int main(void)
{
    FILE *last = fopencookie(NULL, "w", (cookie_io_functions_t){.write = flush});
    if (last && velu8_csidh_find(&set, "ctidh512") == VELU8_OK)
        fputc('.', last);
    return 2;
}
