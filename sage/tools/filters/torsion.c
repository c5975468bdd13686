/* The driver's operations of <velu8/torsion.h>, and their operands:
 *
 *   torsion          ORDER.  The reply is the status of making the object.
 *   a row of CALLS   ORDER THREADS ARRAY...
 *
 * With @K the output overwrites operand K, which has its size. */
#include "field_batches.h"
#include "operands.h"

/* Name, the output r and the inputs a, and the call on n items.  An item of an array is: e an
 * element, p a pair, s two scalars, m four. */
#define CALLS(X)                                                                                   \
    X(basis, 'p', "e", velu8_torsion_basis(t, n, r, a[0].data, each, pool))                        \
    X(combine, 'e', "eps",                                                                         \
      velu8_torsion_combine(t, n, r, a[0].data, a[1].data, a[2].data, each, pool))                 \
    X(weil, 'e', "ep", velu8_weil_pairing(t, n, r, a[0].data, a[1].data, each, pool))              \
    X(tate, 'e', "ep", velu8_tate_pairing(t, n, r, a[0].data, a[1].data, each, pool))              \
    X(log, 'm', "epp", velu8_torsion_log(t, n, r, a[0].data, a[1].data, a[2].data, each, pool))

#define DEFINE(name, output, inputs, call)                                                         \
    static velu8_status call_##name(const velu8_torsion *t, size_t n, uint8_t *r, const bytes *a,  \
                                    velu8_status *each, velu8_pool *pool)                          \
    {                                                                                              \
        return call;                                                                               \
    }
CALLS(DEFINE)

typedef struct {
    const char *name, *inputs;
    velu8_status (*call)(const velu8_torsion *t, size_t n, uint8_t *r, const bytes *a,
                         velu8_status *each, velu8_pool *pool);
    char output;
} operation;

#define ROW(name, output, inputs, call) {#name, inputs, call_##name, output},
static const operation operations[] = {CALLS(ROW)};

static size_t item_bytes(const velu8_field *field, const velu8_torsion *torsion, char type)
{
    if (type == 'e' || type == 'p')
        return (type == 'e' ? 1 : 3) * velu8_field_bytes(field);
    return (type == 's' ? 2 : 4) * velu8_torsion_scalar_bytes(torsion);
}

static void run(const operation *o, const velu8_field *field, const velu8_torsion *torsion,
                const request *q)
{
    const bytes *arrays = q->operands + 2;
    const size_t n = elements(field, arrays[0]), size = n * item_bytes(field, torsion, o->output);
    for (size_t i = 0; o->inputs[i]; i++)
        require(arrays[i].size == n * item_bytes(field, torsion, o->inputs[i]),
                "an array has the wrong size");
    require(q->alias == NO_ALIAS ||
                (q->alias >= 2 && q->alias < q->count && q->operands[q->alias].size == size),
            "the result cannot overwrite that operand");
    uint8_t *output = q->alias == NO_ALIAS ? allocate(size) : q->operands[q->alias].data;
    velu8_status *each = allocate(n * sizeof *each);
    velu8_pool *pool = pool_of(number(q->operands[1]));
    printf("%d", o->call(torsion, n, output, arrays, each, pool));
    velu8_pool_destroy(pool);
    print_statuses(each, n);
    print_hex(output, size);
}

bool serve_torsion(const velu8_field *field, const request *q)
{
    const operation *found = NULL;
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        if (strcmp(q->operation, operations[i].name) == 0)
            found = &operations[i];
    if (!found && strcmp(q->operation, "torsion") != 0)
        return false;
    require(q->count == (found ? 2 + strlen(found->inputs) : 1), "wrong number of operands");

    const bytes order = q->operands[0];
    velu8_torsion *torsion;
    const velu8_status status =
        velu8_torsion_create(&torsion, field, factors_of(order), factor_count(order));
    if (found && status == VELU8_OK)
        run(found, field, torsion, q);
    else
        printf("%d", status);
    velu8_torsion_destroy(torsion);
    return true;
}
