/* Times each kernel through its C entry, called back to back. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "bench/model/kernels.h"

#define DEGREE_BITS 9
#define DEGREE_VARIANT "9 bits"
#define PEER_OPERAND 1024 /* bytes; more than three elements of the largest field */

typedef struct {
    const velu8_table *table;
    const kernel_row *row;
    uintptr_t arguments[KERNEL_OPERANDS];
    uint8_t scalars[VELU8_LANES * LADDER_BITS / 8];
    _Alignas(VELU8_ALIGNMENT) uint8_t buffers[];
} timed_call;

typedef struct {
    peer_function *function;
    _Alignas(VELU8_ALIGNMENT) uint8_t operands[5][PEER_OPERAND];
} peer_call;

/* The peer's functions that do a kernel's job, where its library exports them. */
static const struct {
    uint32_t degree;
    const char *kernel, *prefix, *suffix;
} counterparts[] = {
    {1, "add", "fpadd", ""},           {1, "sub", "fpsub", ""},
    {1, "mul", "fpmul", "_mont"},      {1, "sqr", "fpsqr", "_mont"},
    {1, "inv", "fpinv", "_mont"},      {2, "add", "fp2add", ""},
    {2, "sub", "fp2sub", ""},          {2, "mul", "fp2mul", "_mont"},
    {2, "sqr", "fp2sqr", "_mont"},     {2, "inv", "fp2inv", "_mont"},
    {2, "xdbl", "xDBL", NULL},         {2, "xtpl", "xTPL", NULL},
    {2, "xdbladd", "xDBLADD", NULL},   {2, "isog3", "get_3_isog", NULL},
    {2, "isog4", "get_4_isog", NULL},  {2, "eval3", "eval_3_isog", NULL},
    {2, "eval4", "eval_4_isog", NULL},
};

/* Time does not depend on values, but power does, and with it the clock: so they are not zero. */
void fill_elements(const velu8_table *table, void *buffer, size_t size)
{
    size_t count =
        kernel_bytes(table, kernel_buffer(&kernel_rows[KERNEL_load], 1)) / sizeof(uint64_t);
    uint64_t *words = allocate(count * sizeof *words);
    for (size_t offset = 0; offset + table->size <= size; offset += table->size) {
        for (size_t k = 0; k < count; k++) {
            size_t word = k / table->lanes % table->words; /* a top word of 0 keeps it below p */
            words[k] = word + 1 < velu8_shares(table->bits, 64)
                           ? (offset + word + 1) * 0x9E3779B97F4A7C15
                           : 0;
        }
        fe_load(table, (fe *)((uint8_t *)buffer + offset), words);
    }
    free(words);
}

static void call_kernel(void *context)
{
    timed_call *call = context;
    call->row->call(call->table, call->arguments);
}

static void call_peer(void *context)
{
    peer_call *call = context;
    call->function(call->operands[0], call->operands[1], call->operands[2], call->operands[3],
                   call->operands[4], NULL);
}

static size_t buffer_bytes(const velu8_table *table, const kernel_operand *operand)
{
    size_t size = kernel_bytes(table, operand);
    return size + -size % VELU8_ALIGNMENT;
}

contender kernel_enter(const velu8_table *table, const char *name)
{
    const kernel_row *row = kernel_find(name);
    size_t total = 0;
    for (size_t k = 0; k < KERNEL_OPERANDS; k++)
        total += buffer_bytes(table, kernel_buffer(row, k));
    timed_call *call = allocate(sizeof *call + total);
    call->table = table;
    call->row = row;
    memset(call->scalars, 0x6D, sizeof call->scalars);
    kernel_arguments arguments = {
        .scalars = call->scalars,
        .bits = strstr(name, "ladder") ? LADDER_BITS : DEGREE_BITS,
        .vectors =
            2 * table->size / (table->lane_bytes * table->lanes * table->limbs), /* one point */
        .mask = 0x55 & ((1u << table->width) - 1)};
    uint8_t *buffer = call->buffers;
    for (size_t k = 0; kernel_buffer(row, k); k++) {
        const kernel_operand *operand = kernel_buffer(row, k);
        arguments.at[k] = buffer;
        if (operand->type != TYPE_fe_words)
            fill_elements(table, buffer, kernel_bytes(table, operand));
        buffer += buffer_bytes(table, operand);
    }
    kernel_integers(call->arguments, row, &arguments);
    return (contender){.run = call_kernel,
                       .context = call,
                       .variant = strstr(name, "ladder") && !strstr(name, "step") ? LADDER_VARIANT
                                  : strstr(name, "codomain") && !strstr(name, "theta")
                                      ? DEGREE_VARIANT
                                      : NULL,
                       .items = kernel_by_items(row) ? 1 : table->width,
                       .threads = 1};
}

static contender peer_enter(const velu8_field *field, const char *name)
{
    for (size_t k = 0; k < COUNT(counterparts); k++) {
        if (counterparts[k].degree != field->table->degree ||
            strcmp(counterparts[k].kernel, name) != 0)
            continue;
        peer_function *function =
            peer_find(field->prime, counterparts[k].prefix, counterparts[k].suffix);
        if (!function)
            break;
        peer_call *call = allocate(sizeof *call);
        call->function = function;
        memset(call->operands, 0x6D, sizeof call->operands);
        return (contender){.run = call_peer,
                           .context = call,
                           .variant = "PQCrypto-SIDH",
                           .items = 1,
                           .threads = 1};
    }
    return (contender){0};
}

void bench_kernels(const velu8_field *field)
{
    for (int layout = VELU8_LAYOUTS - 1; layout >= 0; layout--) {
        const velu8_table *table = field->layouts[layout];
        if (!table || table->lanes != field->table->lanes) /* absent, or borrowed */
            continue;
        if (!passes(options.field, kernel_field_name(table)))
            continue;
        for (const kernel_row *row = kernel_rows; row < kernel_rows + KERNELS; row++) {
            if (!row->exists(table) || !passes(options.kernel, row->name))
                continue;
            contender pair[] = {peer_enter(field, row->name), kernel_enter(table, row->name)};
            race(pair, 2);
            report(&(subject){field, kernel_field_name(table), row->name, &pair[0], 0}, pair, 2);
            free(pair[0].context);
            free(pair[1].context);
        }
    }
}
