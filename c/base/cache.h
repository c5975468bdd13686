/* What a parameter set makes on first use, and keeps until the library is unloaded. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#define VELU8_CACHE_ENTRIES 16

/* It starts as zero. */
typedef struct velu8_cache {
    _Atomic(void *) entries[VELU8_CACHE_ENTRIES];
    atomic_size_t borrowers;
} velu8_cache;

typedef void *velu8_make_entry(const void *set, size_t index); /* NULL if memory runs out */
typedef void velu8_destroy_entry(const void *set, void *entry);

/* Returns NULL, or an entry that lasts until velu8_cache_return. */
const void *velu8_cache_borrow(velu8_cache *cache, size_t index, const void *set,
                               velu8_make_entry *make, velu8_destroy_entry *destroy);

static inline void velu8_cache_return(velu8_cache *cache)
{
    cache->borrowers--;
}

/* For dlclose.  exit() comes here too, when other threads may be in a call or about to make one. */
void velu8_cache_empty(velu8_cache *cache, const void *set, velu8_destroy_entry *destroy);
