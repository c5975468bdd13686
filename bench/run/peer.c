/* Loads peers from the user's folder.  docs/internals/benchmarks.md lists them. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

peer_function *peer_symbol(const char *file, const char *name)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", options.peers, file);
    if (!*options.peers || length >= PATH_MAX || access(path, F_OK) != 0)
        return NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL); /* it stays loaded */
    if (!library)
        die("PEERS: %s", dlerror());
    void *symbol = dlsym(library, name);
    peer_function *function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

peer_function *peer_wanted(const char *file, const char *name)
{
    peer_function *function = peer_symbol(file, name);
    if (!function && *options.peers)
        fprintf(stderr, "bench: PEERS has no %s with %s\n", file, name);
    return function;
}

peer_function *peer_find(const velu8_prime *prime, const char *prefix, const char *suffix)
{
    char file[100], name[100];
    snprintf(file, sizeof file, "libsike_%s.so", prime->name);
    snprintf(name, sizeof name, "%s%s%s", prefix, suffix ? prime->name + 1 : "",
             suffix ? suffix : "");
    return peer_symbol(file, name);
}
