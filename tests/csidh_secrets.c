/* A key and its action, with coins, curve and seed undefined, so that Valgrind's memcheck reports
 * each branch or address that depends on them other than through velu8_declassify.
 *
 *     csidh_secrets SET scalar|model|planted */
#include <stdio.h>
#include <string.h>

#include "../c/csidh_method.h"
#include "../c/declassify.h"
#include "support/model_tables.h"
#include "support/random.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(start, size) ((void)0)
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) ((void)0)
#endif

#define COUNT 2

static bool declassifies;

/* It takes the place of the library's. */
unsigned velu8_declassify(unsigned value)
{
    if (declassifies)
        VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
    return value;
}

static int secret_source(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    random_bytes(bytes, count);
    VALGRIND_MAKE_MEM_UNDEFINED(bytes, count);
    return 0;
}

int main(int argc, char **argv)
{
    const velu8_csidh *set;
    if (argc != 3 || velu8_csidh_find(&set, argv[1]) != VELU8_OK) {
        fputs("usage: csidh_secrets SET scalar|model|planted\n", stderr);
        return 2;
    }
    declassifies = strcmp(argv[2], "planted") != 0;
    velu8_csidh_options options = {.source = secret_source};
    if (strcmp(argv[2], "model") == 0) {
        options.field = model_field();
        options.fix_layout = true;
        options.layout = VELU8_NARROW2;
    }

    int8_t sk[COUNT * 74];
    uint8_t pk[COUNT * 64] = {0};
    if (velu8_csidh_keygen_from(set, COUNT, sk, secret_source, NULL) != VELU8_OK)
        return 1;
    VALGRIND_MAKE_MEM_UNDEFINED(sk, sizeof sk);
    VALGRIND_MAKE_MEM_UNDEFINED(pk, sizeof pk);
    const size_t count = options.field ? COUNT : 1;
    return velu8_csidh_action_with(set, &options, count, pk, pk, sk, NULL, NULL) != VELU8_OK;
}
