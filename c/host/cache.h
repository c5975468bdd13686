/* What the library works out once and keeps, until it is unloaded. */
#ifndef VELU8_CACHE_H
#define VELU8_CACHE_H

#include <stdatomic.h>

/* A static variable, which starts empty. */
typedef struct velu8_cache {
    _Atomic(void *) value;
    void (*destroy)(void *value);
    struct velu8_cache *next;
} velu8_cache;

/* NULL while it is empty. */
static inline void *velu8_cache_get(velu8_cache *cache)
{
    return atomic_load(&cache->value);
}

/* Returns the value that is kept: this one, unless it is NULL or another thread came first. */
void *velu8_cache_put(velu8_cache *cache, void *value, void (*destroy)(void *value));

#endif
