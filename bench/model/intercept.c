/* intercept_kernels of kernels.h: a stub of the right type for each kernel in each layout. */
#include "kernels.h"

static kernel_handler *handle;

static struct {
    velu8_table table;
    velu8_field_module field;
    velu8_curve_module curve;
    velu8_poly_module poly;
    velu8_small_module small;
    velu8_isogeny_module isogeny;
    velu8_pairing_module pairing;
    velu8_csidh_module csidh;
    velu8_theta_module theta;
} copies[VELU8_LAYOUTS];

_Static_assert(VELU8_LAYOUTS == 6, "EACH_LAYOUT has them all");
#define EACH_LAYOUT(X, ...)                                                                        \
    X(0, __VA_ARGS__)                                                                              \
    X(1, __VA_ARGS__) X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(5, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TO_INTEGER(role, type, name, ...) (uintptr_t)(name)
#define STUB(layout, result, name, ...)                                                            \
    static result name##_on_##layout(VELU8_EACH_OPERAND(VELU8_PARAMETER, __VA_ARGS__))             \
    {                                                                                              \
        const uintptr_t arguments[KERNEL_OPERANDS] = {                                             \
            VELU8_EACH_OPERAND(TO_INTEGER, __VA_ARGS__)};                                          \
        VELU8_RETURN_##result handle(layout, &kernel_rows[KERNEL_##name], arguments);              \
    }
#define ROW(...) EACH_LAYOUT(STUB, __VA_ARGS__)
#include "every_kernel.def"

#define COPY_MODULE(module)                                                                        \
    copies[layout].table.module =                                                                  \
        real->module ? memcpy(&copies[layout].module, real->module, sizeof *real->module) : NULL
#define STUB_NAME(layout, name) name##_on_##layout,

static const velu8_table *intercept_table(const velu8_table *real, velu8_layout layout)
{
    copies[layout].table = *real;
    COPY_MODULE(field);
    COPY_MODULE(curve);
    COPY_MODULE(poly);
    COPY_MODULE(small);
    COPY_MODULE(isogeny);
    COPY_MODULE(pairing);
    COPY_MODULE(csidh);
    COPY_MODULE(theta);
#define ROW(result, name, ...)                                                                     \
    if (real->MODULE && real->MODULE->name.run)                                                    \
        copies[layout].MODULE.name.run =                                                           \
            (__typeof__(copies->MODULE.name.run)[]){EACH_LAYOUT(STUB_NAME, name)}[layout];
#include "every_kernel.def"
    return &copies[layout].table;
}
/* NOLINTEND(bugprone-macro-parentheses) */

velu8_field *intercept_kernels(const velu8_field *field, velu8_layout first,
                               kernel_handler *handler)
{
    static velu8_field copy;
    copy = *field;
    handle = handler;
    for (velu8_layout layout = first; layout < VELU8_LAYOUTS; layout++)
        if (field->layouts[layout])
            copy.table = copy.layouts[layout] = intercept_table(field->layouts[layout], layout);
    return &copy;
}
