/* Loads PQCrypto-SIDH from the user's folder, where libsike_p434.so and so on may lie. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

peer_function *peer_find(const velu8_prime *prime, const char *prefix, const char *suffix)
{
    char path[PATH_MAX], name[100];
    int length = snprintf(path, sizeof path, "%s/libsike_%s.so", options.peers, prime->name);
    if (!*options.peers || length >= PATH_MAX || access(path, F_OK) != 0)
        return NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL); /* it stays loaded */
    if (!library)
        die("PEERS: %s", dlerror());
    snprintf(name, sizeof name, "%s%s%s", prefix, suffix ? prime->name + 1 : "",
             suffix ? suffix : "");
    void *symbol = dlsym(library, name);
    peer_function *function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}
