#include "given.h"
#include "c/base/hexadecimal.h"
#include "c/runtime/classes.h"

#include <stdlib.h>

typedef struct entry {
    struct entry *next;
    char *name;
    unsigned degree;
    velu8_prime prime;
    velu8_field fields[VELU8_FIELD_VARIANTS];
} entry;

static entry *entries;

bool is_given(const char *prime)
{
    return strncmp(prime, "0x", 2) == 0;
}

static entry *entry_of(const char *name, unsigned degree)
{
    entry *e = entries;
    while (e && (e->degree != degree || strcmp(e->name, name) != 0))
        e = e->next;
    if (e)
        return e;
    if (!(e = malloc(sizeof *e)))
        abort();
    *e = (entry){entries, strdup(name), .degree = degree};
    return entries = e;
}

velu8_status find_given_field(const velu8_field **field, const char *prime, unsigned degree,
                              velu8_backend_id backend)
{
    uint8_t p[VELU8_MOST_BITS / 8] = {0};
    const size_t digits = strlen(prime + 2);
    *field = NULL;
    if (digits > 2 * sizeof p || strspn(prime + 2, "0123456789abcdef") != digits)
        return VELU8_ERR_NAME;
    if (degree != 1 && degree != 2)
        return VELU8_ERR_FIELD_DEGREE;
    entry *e = entry_of(prime, degree);
    if (!e->fields[backend].table) {
        velu8_field *made;
        velu8_read_hexadecimal(p, prime + 2);
        const velu8_status status = velu8_field_make(&made, backend, p, sizeof p, degree);
        if (status != VELU8_OK)
            return status;
        e->prime = *made->prime;
        e->prime.name = e->name;
        for (size_t k = backend; k < VELU8_FIELD_VARIANTS; k += VELU8_BACKENDS) {
            e->fields[k] = made[k - backend];
            e->fields[k].prime = &e->prime;
        }
    }
    *field = &e->fields[backend];
    return VELU8_OK;
}

velu8_status find_any_field(const velu8_field **field, const char *prime, unsigned degree)
{
    velu8_backend_id backend;
    if (!is_given(prime) || velu8_backend_choose(&backend) != VELU8_OK)
        return velu8_field_find(field, prime, degree);
    return find_given_field(field, prime, degree, backend);
}

const velu8_field *on_every_backend(const velu8_field *field)
{
    const unsigned degree = field->table->degree;
    const char *name = field->prime->name;
    if (!is_given(name)) {
        size_t prime = 0;
        while (velu8_fields[prime][0]->prime != field->prime)
            prime++;
        return velu8_fields[prime][degree - 1];
    }
    for (velu8_backend_id backend = 0; backend < VELU8_BACKENDS; backend++) {
        const velu8_table *scalar = velu8_fields[0][0][backend].layouts[VELU8_SCALAR];
        if (velu8_backends[backend].built && velu8_backend_runs(scalar->core))
            find_given_field(&field, name, degree, backend);
    }
    return entry_of(name, degree)->fields;
}
