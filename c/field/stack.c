/* How much stack a field's calls take, and wiping it. */
#include "c/base/erase.h"
#include "c/base/sizes.h"
#include "kernels.h"

/* In bytes, but for VECTORS.  The tests of leftover secrets check these bounds. */
enum {
    VECTORS = 4,          /* that the glue holds above the deepest kernels, */
    INNER_FRAMES = 4096,  /* beside frames of its own */
    LEAST_SECRET = 12288, /* for hashing, and the dynamic linker's copy of the registers */
    OUTER_FRAMES = 2048,  /* from a public function down to where it wipes */
    PLANNER = 24576       /* for making a plan, which holds no secret */
};

/* The formulas that size classes share take more stack in the larger ones. */
static size_t scaled(const velu8_table *table, size_t bytes)
{
    return table->limbs > table->stack_limbs ? bytes * table->limbs / table->stack_limbs : bytes;
}

/* A formula calls the field module of its table, and that of Fp2 calls that of Fp.  The glue holds
 * `held` bytes above them, but none above a formula that takes a root. */
static size_t kernel_stack(const velu8_table *table, size_t held)
{
    const void *const formulas[] = {table->curve, table->poly,    table->small, table->isogeny,
                                    table->csidh, table->pairing, table->theta};
    size_t stack = 0, root_stack = held;
    for (size_t k = 0; k < sizeof formulas / sizeof *formulas; k++) {
        if (!formulas[k])
            continue;
        const velu8_module *module = formulas[k];
        stack = velu8_larger(stack, scaled(table, module->stack));
        root_stack = velu8_larger(root_stack, scaled(table, module->root_stack));
    }
    for (unsigned degree = table->degree; degree; degree--, table = table->ground) {
        stack += table->field->module.stack;
        root_stack += velu8_larger(table->field->module.stack, table->field->module.root_stack);
    }
    return velu8_larger(held + stack, root_stack);
}

size_t velu8_secret_stack_bytes(const velu8_field *field)
{
    const size_t held = (size_t)VECTORS * field->table->size * VELU8_LANES / field->table->width;
    size_t kernels = 0;
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        if (field->layouts[layout])
            kernels = velu8_larger(kernels, kernel_stack(field->layouts[layout], held));
    return velu8_larger(kernels + INNER_FRAMES, LEAST_SECRET);
}

size_t velu8_stack_bytes(const velu8_field *field)
{
    return velu8_larger(velu8_secret_stack_bytes(field) + OUTER_FRAMES, PLANNER);
}

void velu8_wipe(const velu8_field *field)
{
    velu8_erase(velu8_secret_stack_bytes(field));
}
