/* SIKE from standard input to standard output, for test_sike.py.
 *
 *     kem_filter SET keygen COUNT    coins       -> pk, sk
 *     kem_filter SET encaps COUNT    pk, coins   -> ct, ss
 *     kem_filter SET decaps COUNT    ct, sk      -> ss
 *
 * Each array holds COUNT items. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <velu8/sike.h>

#define MOST_ITEMS 100
#define MOST_BYTES 2048 /* that an item reads or writes */

static uint8_t in[MOST_ITEMS * MOST_BYTES], out[MOST_ITEMS * MOST_BYTES];

static int complain(const char *cause)
{
    fprintf(stderr, "kem_filter: %s\n", cause);
    return 1;
}

int main(int argc, char **argv)
{
    size_t count = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (count < 1 || count > MOST_ITEMS)
        return complain("usage: kem_filter SET keygen|encaps|decaps COUNT, with COUNT up to 100");
    const velu8_sike *set;
    velu8_status status = velu8_sike_find(&set, argv[1]);
    if (status != VELU8_OK)
        return complain(velu8_strerror(status));

    size_t pk = count * velu8_sike_pk_bytes(set), sk = count * velu8_sike_sk_bytes(set);
    size_t ct = count * velu8_sike_ct_bytes(set), ss = count * velu8_sike_ss_bytes(set);
    const struct {
        const char *name;
        size_t in, out;
    } calls[] = {{"keygen", count * velu8_sike_keygen_coins_bytes(set), pk + sk},
                 {"encaps", pk + count * velu8_sike_encaps_coins_bytes(set), ct + ss},
                 {"decaps", ct + sk, ss}};
    size_t call = 0;
    while (strcmp(calls[call].name, argv[2]) != 0)
        if (++call == sizeof calls / sizeof *calls)
            return complain("the call is keygen, encaps or decaps");

    if (fread(in, 1, sizeof in, stdin) != calls[call].in)
        return complain("the input has the wrong size");
    if (call == 0)
        status = velu8_sike_keygen(set, count, out, out + pk, in, NULL);
    else if (call == 1)
        status = velu8_sike_encaps(set, count, out, out + ct, in, in + pk, NULL, NULL);
    else
        status = velu8_sike_decaps(set, count, out, in, in + ct, NULL);
    if (status != VELU8_OK)
        return complain(velu8_strerror(status));
    fwrite(out, 1, calls[call].out, stdout);
    return fflush(stdout) != 0;
}
