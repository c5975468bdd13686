#include "kernels.h"

/* NOLINTBEGIN(bugprone-macro-parentheses, performance-no-int-to-ptr) */
#define RESULT_void(call) ((call), 0U)
#define RESULT_velu8_mask(call) (call)
#define POSITION(role, type, name, ...) at_##name
#define FROM_INTEGER(role, type, name, ...) (VELU8_PASSED_##role(type)) arguments[at_##name]
#define ROW(result, name, ...)                                                                     \
    static bool exists_##name(const velu8_table *table)                                            \
    {                                                                                              \
        return table->MODULE && table->MODULE->name.run;                                           \
    }                                                                                              \
    static velu8_mask call_##name(const velu8_table *table, const uintptr_t *arguments)            \
    {                                                                                              \
        enum { VELU8_EACH_OPERAND(POSITION, __VA_ARGS__) };                                        \
        return RESULT_##result(__builtin_call_with_static_chain(                                   \
            table->MODULE->name.run(VELU8_EACH_OPERAND(FROM_INTEGER, __VA_ARGS__)),                \
            table->context));                                                                      \
    }
#include "every_kernel.def"
/* NOLINTEND(bugprone-macro-parentheses, performance-no-int-to-ptr) */

#define QUOTE(word) #word
#define NAME_OF(module) QUOTE(module)
#define OPERAND(role, type, name, length, ...)                                                     \
    {                                                                                              \
#name, ROLE_##role, TYPE_##type, length                                                    \
    }
const kernel_row kernel_rows[KERNELS] = {
#define ROW(result, name, ...)                                                                     \
    {#name,                                                                                        \
     NAME_OF(MODULE),                                                                              \
     exists_##name,                                                                                \
     call_##name,                                                                                  \
     {VELU8_EACH_OPERAND(OPERAND, __VA_ARGS__)}},
#include "every_kernel.def"
};

const kernel_row *kernel_find(const char *name)
{
    for (size_t k = 0; k < KERNELS; k++)
        if (strcmp(kernel_rows[k].name, name) == 0)
            return &kernel_rows[k];
    return NULL;
}

const kernel_operand *kernel_buffer(const kernel_row *row, size_t k)
{
    for (const kernel_operand *operand = row->operands; operand->name; operand++)
        if (operand->type < TYPE_uint8_t && k-- == 0)
            return operand;
    return NULL;
}

size_t kernel_bytes(const velu8_table *table, const kernel_operand *operand)
{
#define ELEMENTS(type) sizeof(type),
    static const size_t elements[] = {
        KERNEL_ELEMENT_TYPES(ELEMENTS)[TYPE_fe_vector] = KERNEL_VECTORS, [TYPE_size_t] = 0};
    if (operand && operand->type == TYPE_fe_words)
        return (size_t)table->size / table->lane_bytes / table->limbs * table->words *
               sizeof(uint64_t);
    return operand ? operand->length * elements[operand->type] * table->size : 0;
}

static uintptr_t value_of(const kernel_operand *operand, const kernel_arguments *a)
{
    switch (operand->type) {
    case TYPE_uint8_t:
        return (uintptr_t)a->scalars;
    case TYPE_velu8_mask:
        return strcmp(operand->name, "active") == 0 ? a->active : a->mask;
    case TYPE_velu8_lanes:
        return a->from;
    default:
        return strcmp(operand->name, "bits") == 0    ? a->bits
               : strcmp(operand->name, "index") == 0 ? a->index
                                                     : a->vectors;
    }
}

void kernel_integers(uintptr_t *integers, const kernel_row *row, const kernel_arguments *arguments)
{
    void *const *buffer = arguments->at;
    for (const kernel_operand *operand = row->operands; operand->name; operand++)
        *integers++ =
            operand->type < TYPE_uint8_t ? (uintptr_t)*buffer++ : value_of(operand, arguments);
}

const char *kernel_field_name(const velu8_table *table)
{
    static const char *const names[2][4] = {{"fp", "fpx1", "fpx2", "fpx4"},
                                            {"fp2", "fp2x1", "fp2x2", "fp2x4"}};
    return names[table->degree - 1][table->width < table->lanes ? 1 + table->width / 2 : 0];
}
