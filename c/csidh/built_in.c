/* Where a built-in set lies, once it has been found. */
#include "c/field/prime.h"
#include "set.h"

#include <stdlib.h>

/* Callers keep pointers to sets, even while the process exits, so no destructor may free them. They
 * lie in static memory instead, which dlclose unmaps.  An untouched page costs nothing. */
enum { ALL_PRIMES = 2048, EACH_SET = 4096 };
enum { EACH_PRIME = 2 * (sizeof(velu8_csidh_prime) + sizeof(velu8_csidh_batch)) };
static _Alignas(VELU8_ALIGNMENT) char store[EACH_PRIME * ALL_PRIMES + EACH_SET * VELU8_CSIDH_SETS];

/* Only a thread that races another to the first use of a set takes heap. */
static void *room_for(velu8_csidh_definition *given, size_t bytes)
{
    static atomic_size_t used;
    const size_t at =
        atomic_exchange(&given->has_room, true) ? sizeof store : atomic_fetch_add(&used, bytes);
    return at + bytes <= sizeof store ? store + at : malloc(bytes);
}

velu8_status velu8_csidh_choose(const velu8_csidh **set, velu8_csidh_definition *definition)
{
    if (!set)
        return VELU8_ERR_ARGUMENT;
    *set = NULL;
    const velu8_field *field;
    const velu8_status status = velu8_field_choose(&field, definition->fields, NULL, 1);
    if (status != VELU8_OK)
        return status;

    velu8_csidh *known = atomic_load(&definition->set);
    if (!known) {
        const velu8_csidh_parameters given = {field, NULL, definition->key_space,
                                              definition->style};
        void *room = room_for(definition, velu8_csidh_room_bytes(&given));
        if (!room)
            return VELU8_ERR_MEMORY;
        velu8_csidh *made = velu8_csidh_make(room, &given);
        if (atomic_compare_exchange_strong(&definition->set, &known, made))
            known = made;
        else if ((uintptr_t)made - (uintptr_t)store >= sizeof store)
            free(made); /* NOLINT(*unix.Malloc): it lies outside the store */
    }
    *set = known;
    return VELU8_OK;
}
