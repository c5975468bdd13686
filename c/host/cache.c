/* dlclose() frees the caches.  exit() must not, since other threads may still be in a call.
 *
 * Both run the destructors.  But exit() runs the handlers of atexit() before all of them, and
 * dlclose() runs them after those without a priority. */
#include "cache.h"

#include <stdbool.h>
#include <stdlib.h>

static _Atomic(velu8_cache *) filled;
static atomic_bool may_free;
static bool unloading;

static void note_exit(void)
{
    may_free = false;
}

__attribute__((destructor)) static void note_cause(void)
{
    unloading = may_free;
}

/* After the destructors of a shared object that holds the library, which may still call it. */
__attribute__((destructor(101))) static void free_caches(void)
{
    for (velu8_cache *cache = filled; unloading && cache; cache = cache->next)
        cache->destroy(atomic_exchange(&cache->value, NULL));
}

void *velu8_cache_put(velu8_cache *cache, void *value, void (*destroy)(void *value))
{
    void *known = NULL;
    if (!value)
        return velu8_cache_get(cache);
    if (!atomic_compare_exchange_strong(&cache->value, &known, value)) {
        destroy(value);
        return known;
    }
    cache->destroy = destroy;
    while (!atomic_compare_exchange_weak(&filled, &cache->next, cache))
        continue;
    if (!cache->next)
        may_free = atexit(note_exit) == 0;
    return value;
}
