#include "cache.h"

const void *velu8_cache_borrow(velu8_cache *cache, size_t index, const void *set,
                               velu8_make_entry *make, velu8_destroy_entry *destroy)
{
    cache->borrowers++;
    void *known = atomic_load(&cache->entries[index]);
    if (known)
        return known;
    void *made = make(set, index);
    if (!made)
        velu8_cache_return(cache);
    if (!made || atomic_compare_exchange_strong(&cache->entries[index], &known, made))
        return made;
    destroy(set, made);
    return known;
}

void velu8_cache_empty(velu8_cache *cache, const void *set, velu8_destroy_entry *destroy)
{
    for (size_t k = 0; k < VELU8_CACHE_ENTRIES; k++) {
        void *entry = atomic_exchange(&cache->entries[k], NULL);
        if (entry && !cache->borrowers)
            destroy(set, entry);
    }
}
