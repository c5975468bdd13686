/* velu8_field_create: a copy of a size class's tables, with the contexts of one prime. */
#include "c/base/integer.h"
#include "classes.h"
#include "context.h"
#include "numbers.h"
#include "primality.h"

#include <stdlib.h>

/* The start of a field's one block of memory. */
typedef struct {
    velu8_field fields[VELU8_FIELD_VARIANTS]; /* only one back end's are filled in */
    velu8_prime prime;
    velu8_table tables[2][VELU8_LAYOUTS]; /* by degree - 1 */
    velu8_context *contexts[2];           /* of the scalar table, and of the others */
    uint64_t *p, *hasse[2];
} made_field;

static made_field *lay_out(velu8_arena *arena, const velu8_field *pattern)
{
    const size_t words = pattern->table->words;
    made_field *room = velu8_take(arena, 1, sizeof *room), sizes, *made = room ? room : &sizes;
    made->p = velu8_take(arena, words, sizeof(uint64_t));
    for (size_t k = 0; k < 2; k++) {
        const velu8_table *table = pattern->layouts[k ? VELU8_WIDE : VELU8_SCALAR];
        made->contexts[k] = table ? velu8_take(arena, 1, velu8_context_bytes(table)) : NULL;
        made->hasse[k] = velu8_take(arena, 2 * words + 1, sizeof(uint64_t));
    }
    return room;
}

static void copy_tables(made_field *made, const velu8_field *const *patterns,
                        velu8_backend_id backend)
{
    const bool has_theta =
        made->prime.bits <= THETA_BITS && (made->p[0] + 1) % (1U << THETA_TWOS) == 0;
    for (int layout = VELU8_LAYOUTS; layout-- > 0;) {
        velu8_context *context = made->contexts[layout != VELU8_SCALAR];
        for (size_t k = 0; k < 2; k++) {
            if (!patterns[k][backend].layouts[layout])
                continue;
            velu8_table *table = &made->tables[k][layout];
            *table = *patterns[k][backend].layouts[layout];
            table->bits = made->prime.bits;
            table->context = context;
            table->ground =
                &made->tables[0][patterns[0][backend].layouts[layout] ? layout : VELU8_HALF];
            table->theta = has_theta ? table->theta : NULL;
            if (k == 0 && (layout == VELU8_WIDE || layout == VELU8_SCALAR))
                velu8_context_write(context, table, made->p);
            velu8_context_link(context, table, (velu8_layout)layout);
        }
    }
}

/* q + 1 + floor(2 sqrt(q)), for q = p and p^2.  The first root is found bit by bit. */
static void find_hasse_bounds(made_field *made, size_t words)
{
    const size_t wide = 2 * words + 1;
    uint64_t successor[wide], four_p[words], square[words], *root = made->hasse[0];
    memcpy(four_p, made->p, sizeof four_p);
    velu8_integer_scale(four_p, words, 4);
    for (size_t bit = made->prime.bits / 2 + 2; bit-- > 0;) {
        root[bit / 64] ^= UINT64_C(1) << bit % 64;
        memset(square, 0, sizeof square);
        velu8_integer_add_product(square, words, root, root, words / 2 + 1);
        root[bit / 64] ^= velu8_integer_sub(square, four_p, square, words) & UINT64_C(1)
                                                                                 << bit % 64;
    }
    memset(successor, 0, sizeof successor);
    successor[0] = 1;
    velu8_integer_add_multiple(successor, words, 1, made->p);
    velu8_integer_add_multiple(root, words, 1, successor);
    velu8_integer_add_product(made->hasse[1], wide, successor, successor, words);
}

/* Completes what needs a prime.  Returns the field with eight lanes. */
static velu8_field *finish(made_field *made, velu8_backend_id backend, unsigned degree)
{
    const velu8_table *scalar = &made->tables[0][VELU8_SCALAR];
    uint64_t root[scalar->words];
    velu8_find_root_of_unity(scalar, root, made->p);
    velu8_context_set_root(made->contexts[0], scalar, made->p, root);
    if (made->contexts[1])
        velu8_context_set_root(made->contexts[1], &made->tables[0][VELU8_WIDE], made->p, root);
    find_hasse_bounds(made, scalar->words);

    velu8_field field = {&made->prime, .backend = backend};
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        if (made->tables[degree - 1][layout].context)
            field.table = field.layouts[layout] = &made->tables[degree - 1][layout];
    for (; field.halvings < VELU8_HALVINGS; field.halvings++)
        made->fields[field.halvings * VELU8_BACKENDS + backend] = field;
    return &made->fields[backend];
}

static size_t bits_in(const uint8_t *p, size_t bytes)
{
    while (bytes && !p[bytes - 1])
        bytes--;
    return bytes > VELU8_MOST_BITS ? SIZE_MAX
           : bytes                 ? 8 * (bytes - 1) + velu8_bit_length(p[bytes - 1])
                                   : 0;
}

velu8_status velu8_field_make(velu8_field **field, velu8_backend_id backend, const uint8_t *p,
                              size_t bytes, unsigned degree)
{
    const size_t bits = bits_in(p, bytes);
    if (bits < 3 || bits > VELU8_MOST_BITS || (bits == 3 && p[0] < 5))
        return VELU8_ERR_PRIME_SIZE;
    if (p[0] % 2 == 0)
        return VELU8_ERR_PRIME_EVEN;
    const velu8_field *const(*patterns)[2] = velu8_size_classes;
    while (**patterns && (**patterns)->prime->bits < bits)
        patterns++;
    if (!**patterns)
        return VELU8_ERR_NO_RUNTIME;

    velu8_arena arena = {0};
    lay_out(&arena, &(**patterns)[backend]);
    const size_t size = velu8_round_up(arena.used);
    arena = (velu8_arena){aligned_alloc(VELU8_ALIGNMENT, size), .size = size};
    if (!arena.memory)
        return VELU8_ERR_MEMORY;
    memset(arena.memory, 0, size);
    made_field *made = lay_out(&arena, &(**patterns)[backend]);
    memcpy(made->p, p, velu8_shares(bits, 8));
    made->prime = (velu8_prime){NULL, (uint32_t)bits, made->p, {made->hasse[0], made->hasse[1]}};
    copy_tables(made, *patterns, backend);

    const velu8_status status = !velu8_is_probable_prime(&made->tables[0][VELU8_SCALAR], made->p)
                                    ? VELU8_ERR_PRIME_COMPOSITE
                                : degree == 2 && p[0] % 4 == 1 ? VELU8_ERR_NO_FP2
                                                               : VELU8_OK;
    if (status == VELU8_OK)
        *field = finish(made, backend, degree);
    else
        free(made);
    return status;
}

velu8_status velu8_field_create(velu8_field **field, const uint8_t *p, size_t bytes,
                                unsigned degree)
{
    if (field)
        *field = NULL;
    if (!field || !p)
        return VELU8_ERR_ARGUMENT;
    const size_t bits = bits_in(p, bytes);
    for (size_t k = 0; k < velu8_prime_count; k++) {
        const velu8_prime *prime = velu8_fields[k][0]->prime;
        if (prime->bits == bits && memcmp(prime->p, p, velu8_shares(bits, 8)) == 0) {
            const velu8_field *built;
            const velu8_status status = velu8_field_find(&built, prime->name, degree);
            *field = (velu8_field *)built; /* nothing writes to a field */
            return status;
        }
    }
    velu8_backend_id backend;
    const velu8_status status = velu8_backend_choose(&backend);
    if (status != VELU8_OK)
        return status;
    if (degree != 1 && degree != 2)
        return VELU8_ERR_FIELD_DEGREE;
    return velu8_field_make(field, backend, p, bytes, degree);
}

/* A prime of the build has a name, and is static. */
void velu8_field_destroy(velu8_field *field)
{
    if (field && !field->prime->name && !field->halvings)
        free(field - field->backend);
}
