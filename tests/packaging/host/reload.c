/* Loads a shared object, uses SIKE and the sets of CSIDH and SQIsign that follow its name, and
 * unloads it.  Prints the bytes of heap that a cycle leaks. */
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <velu8/sqisign.h>

enum { CYCLES = 3 };

static long heap(void)
{
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 use = mallinfo2();
#else
    const struct mallinfo use = mallinfo();
#endif
    return (long)(use.uordblks + use.hblkhd);
}

/* A set makes its plans even for a signature that is not valid. */
static int use_sqisign(void *library, const char *name)
{
    static const uint8_t zeros[VELU8_SQIsign_p664_17_BYTES];
    __typeof__(velu8_sqisign_find) *find;
    __typeof__(velu8_sqisign_verify) *verify;
    *(void **)&find = dlsym(library, "velu8_sqisign_find");
    *(void **)&verify = dlsym(library, "velu8_sqisign_verify");
    const velu8_sqisign *set;
    return find(&set, name) || verify(set, 1, zeros, zeros, (const uint8_t *[]){NULL},
                                      (size_t[]){0}, NULL, NULL) != VELU8_ERR_SIGNATURE;
}

int main(int argc, char **argv)
{
    static unsigned char pk[330], sk[374];
    long first = 0;
    for (int cycle = 0; argc > 1 && cycle < 2 * CYCLES; cycle++) {
        first = cycle == CYCLES ? heap() : first;
        int (*keypair)(void *, void *), (*find)(void *, const char *);
        void *library = dlopen(argv[1], RTLD_NOW), *set;
        if (!library)
            return 1;
        *(void **)&keypair = dlsym(library, "velu8_crypto_kem_keypair_SIKEp434");
        *(void **)&find = dlsym(library, "velu8_csidh_find");
        for (int k = 2; k < argc; k++)
            if (strstr(argv[k], "SQIsign") ? use_sqisign(library, argv[k]) : find(&set, argv[k]))
                return 1;
        if (keypair(pk, sk) || dlclose(library))
            return 1;
    }
    printf("%ld\n", (heap() - first) / CYCLES);
    return 0;
}
