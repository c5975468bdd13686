/* The target for every operation of constant_time/operations.h, with the bytes of one item damaged.
 */
#include "tests/constant_time/operations.h"
#include "fuzz.h"

static velu8_status run(const operation *op, void *const *at)
{
    random_seed(1);
    return op->function(op->handle, op->count, at, NULL);
}

/* The call's status is the first item's error, and the other items are as they were. */
static void check_items(const operation *op, void *const *at, size_t damaged, velu8_status status)
{
    void *clean[MOST_SLOTS];
    allocate_slots(op, clean);
    fill_slots(op, clean, 0);
    INSIST(run(op, clean) == op->expected);
    FOR_EACH_SLOT (k, op) {
        const size_t size = op->slots[k].size / op->count;
        for (size_t item = 0; item < op->count; item++)
            INSIST(item == damaged ||
                   memcmp((char *)at[k] + item * size, (char *)clean[k] + item * size, size) == 0);
        if (op->slots[k].kind == INTEGERS && op->slots[k].use & WRITTEN) {
            const velu8_status *each = at[k];
            size_t first = 0;
            while (first + 1 < op->count && each[first] == VELU8_OK)
                first++;
            INSIST(status == each[first]);
        }
    }
}

void fuzz_operations(void)
{
    const subject_kind *kind = &subject_kinds[take_below((unsigned)subject_kind_count)];
    if (!choose_built_field(kind->prime, 1))
        return;
    size_t count;
    const operation *op = offer_example(kind, &count);
    op += take_below((unsigned)count);

    void *at[MOST_SLOTS] = {0};
    allocate_slots(op, at);
    fill_slots(op, at, 0);
    const size_t items = op->traits & BATCH ? op->count : 1, item = take_below((unsigned)items);
    FOR_EACH_SLOT (k, op)
        if (op->slots[k].kind == BYTES && op->slots[k].use & READ)
            take_damage((uint8_t *)at[k] + item * (op->slots[k].size / items),
                        op->slots[k].size / items);
    const velu8_status status = run(op, at);
    INSIST(status != VELU8_ERR_ARGUMENT);
    if (is_planted("neighbour") && status != VELU8_OK)
        memset(at[0], 0, op->slots[0].size);
    if (op->traits & BATCH)
        check_items(op, at, item, status);
}
