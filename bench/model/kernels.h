/* Every kernel with the roles and shapes of its operands, for tests and benchmarks.  All of it
 * comes from the modules' lists, asm/MODULE/kernels.def. */
#pragma once

#include "c/csidh/kernels.h"
#include "c/poly/kernels.h"
#include "c/theta/kernels.h"
#include "c/torsion/kernels.h"

#define KERNEL_OPERANDS 6 /* the most that a kernel takes */
#define KERNEL_VECTORS 6u /* that a buffer of type fe_vector has room for, in each coordinate */

typedef enum { ROLE_in, ROLE_out, ROLE_inout, ROLE_value } kernel_role;

/* clang-format off */
#define KERNEL_ELEMENT_TYPES(X)                                                                    \
    X(fe)                                                                                          \
    X(fe_sum)                                                                                      \
    X(fe_fraction)                                                                                 \
    X(ec_point)                                                                                    \
    X(ec_curve) X(ec_pair) X(ec_basis) X(ec_map) X(ec_giant) X(ec_baby) X(ec_lifted)               \
    X(theta_point) X(theta_surface) X(theta_pair) X(theta_forms)
/* clang-format on */
#define KERNEL_TYPE(type) TYPE_##type,
typedef enum {
    KERNEL_ELEMENT_TYPES(KERNEL_TYPE) TYPE_fe_words,
    TYPE_fe_vector,
    TYPE_uint8_t, /* scalars, and the first type that is no buffer */
    TYPE_velu8_mask,
    TYPE_velu8_lanes,
    TYPE_size_t
} kernel_type;

/* An output may be the same buffer as an input of its type and length. */
typedef struct {
    const char *name;
    kernel_role role;
    kernel_type type;
    size_t length;
} kernel_operand;

typedef struct {
    const char *name, *module;
    bool (*exists)(const velu8_table *table);
    /* With an integer for each operand.  Returns the kernel's mask, or 0 if it has none. */
    velu8_mask (*call)(const velu8_table *table, const uintptr_t *arguments);
    kernel_operand operands[KERNEL_OPERANDS + 1]; /* the one after the last has no name */
} kernel_row;

enum {
#define ROW(result, name, ...) KERNEL_##name,
#include "every_kernel.def"
    KERNELS
};

extern const kernel_row kernel_rows[KERNELS];

/* For a kernel that works across lanes, the one that does the same for each item.  Else NULL. */
static inline const kernel_row *kernel_by_items(const kernel_row *row)
{
    if (row == &kernel_rows[KERNEL_xdbl_across])
        return &kernel_rows[KERNEL_xdbl];
    if (row == &kernel_rows[KERNEL_dac_step_across])
        return &kernel_rows[KERNEL_dac_step];
    const bool across = row >= &kernel_rows[KERNEL_theta_hadamard_across] &&
                        row <= &kernel_rows[KERNEL_theta_codomain_across];
    return across ? row - (KERNEL_theta_hadamard_across - KERNEL_theta_hadamard) : NULL;
}

/* NULL if no row has that name. */
const kernel_row *kernel_find(const char *name);

/* A row's buffers are its operands before TYPE_uint8_t.  This is number k of them, or NULL. */
const kernel_operand *kernel_buffer(const kernel_row *row, size_t k);

/* The bytes of a buffer, or 0 for NULL or another operand. */
size_t kernel_bytes(const velu8_table *table, const kernel_operand *operand);

/* Every argument that some kernel takes.  Each kernel reads its own. */
typedef struct {
    void *at[KERNEL_OPERANDS]; /* the buffers */
    const uint8_t *scalars;
    size_t bits, index, vectors; /* the last also stands for an operand `k` */
    velu8_lanes from;
    velu8_mask mask, active; /* `mask` also stands for an operand `swap` */
} kernel_arguments;

/* The same as row->call takes them. */
void kernel_integers(uintptr_t *integers, const kernel_row *row, const kernel_arguments *arguments);

static inline velu8_mask kernel_call(const kernel_row *row, const velu8_table *table,
                                     const kernel_arguments *arguments)
{
    uintptr_t integers[KERNEL_OPERANDS];
    kernel_integers(integers, row, arguments);
    return row->call(table, integers);
}

/* "fp" or "fp2", and then "x1", "x2" or "x4" for fewer items than lanes. */
const char *kernel_field_name(const velu8_table *table);

/* A copy of the field in which every kernel of the layouts from `first` on calls the handler
 * instead. There is one such field at a time: a call replaces the last one's, and is not
 * thread-safe. */
typedef velu8_mask kernel_handler(velu8_layout layout, const kernel_row *row,
                                  const uintptr_t *arguments);
velu8_field *intercept_kernels(const velu8_field *field, velu8_layout first,
                               kernel_handler *handler);
