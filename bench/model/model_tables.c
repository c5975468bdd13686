#include "model_tables.h"

#include <string.h>

#include "kernels.h"

typedef struct {
    enum { NUMBER, MASK, SCALARS, BUFFER } kind;
    size_t words;      /* of one item */
    size_t coordinate; /* the words of re, or of im */
    size_t stride;     /* the limbs of a vector, of which a coordinate takes the first */
    bool read, written;
} parameter;

typedef struct {
    any_kernel *scalar;
    parameter parameters[KERNEL_OPERANDS];
} signature;

static signature signatures[KERNELS];
static velu8_field model;
static velu8_table tables[VELU8_LAYOUTS];

static void describe(signature *s, const velu8_table *scalar, const velu8_table *wide,
                     const char *name, const char *text)
{
    const kernel_row *row = kernel_find(name);
    unsigned buffer = 0;
    for (parameter *p = s->parameters; *text != ')'; p++) {
        text += strspn(text, "(, ");
        const size_t length = strcspn(text, ",)");
        if (strncmp(text, "const uint8_t", strlen("const uint8_t")) == 0) {
            p->kind = SCALARS;
        } else if (memchr(text, '*', length)) {
            *p = (parameter){BUFFER,
                             kernel_shape_bytes(scalar, row->shapes[buffer]) / 8,
                             row->shapes[buffer] == SHAPE_WORDS ? scalar->words : scalar->limbs,
                             row->shapes[buffer] == SHAPE_WORDS ? wide->words : wide->limbs,
                             buffer >= row->outputs,
                             buffer < row->outputs + row->updates};
            buffer++;
        } else {
            p->kind = strncmp(text, "unsigned", strlen("unsigned")) == 0 ? MASK : NUMBER;
        }
        text += length;
    }
}

/* Where a word of an item's operand first stands in the vectors. */
static size_t place_of(const parameter *p, size_t word, unsigned width, unsigned item)
{
    const size_t degree = model.table->degree, coordinate = word / p->coordinate;
    if (width == VELU8_LANES)
        return (coordinate * p->stride + word % p->coordinate) * VELU8_LANES + item;
    return (coordinate / degree * p->stride + word % p->coordinate) * VELU8_LANES +
           2 * (size_t)item + coordinate % degree;
}

static void write_item(uint64_t *vectors, const uint64_t *words, const parameter *p, unsigned width,
                       unsigned item)
{
    const bool narrow = width < VELU8_LANES, twice = narrow && model.table->degree == 1;
    for (size_t word = 0; word < p->words; word++) {
        uint64_t *first = vectors + place_of(p, word, width, item);
        for (unsigned lane = 0; lane < (narrow ? VELU8_LANES : 1); lane += 2 * width)
            first[lane] = first[lane + twice] = words[word];
    }
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the arguments were pointers. */
static unsigned call_item(const signature *s, const uintptr_t *given, unsigned width, unsigned item)
{
    size_t total = 1;
    for (unsigned k = 0; k < KERNEL_OPERANDS; k++)
        total += s->parameters[k].words;
    uint64_t words[total], *buffers[KERNEL_OPERANDS];
    uintptr_t a[KERNEL_OPERANDS];
    for (unsigned k = 0; k < KERNEL_OPERANDS; k++) {
        const parameter *p = &s->parameters[k];
        buffers[k] = k ? buffers[k - 1] + p[-1].words : words;
        a[k] = p->kind == BUFFER    ? (uintptr_t)buffers[k]
               : p->kind == MASK    ? given[k] >> item & 1
               : p->kind == SCALARS ? given[k] + item * ((given[k + 1] + 7) / 8)
                                    : given[k];
        for (size_t word = 0; p->read && word < p->words; word++)
            buffers[k][word] = ((const uint64_t *)given[k])[place_of(p, word, width, item)];
    }
    const unsigned mask = s->scalar(a[0], a[1], a[2], a[3], a[4], a[5]);
    for (unsigned k = 0; k < KERNEL_OPERANDS && s->parameters[k].written; k++)
        write_item((uint64_t *)given[k], buffers[k], &s->parameters[k], width, item);
    return (mask & 1) << item;
}
/* NOLINTEND(performance-no-int-to-ptr) */

static unsigned call_items(const signature *s, const uintptr_t *given, unsigned width)
{
    unsigned mask = 0;
    for (unsigned item = 0; item < width; item++)
        mask |= call_item(s, given, width, item);
    return mask;
}

#define MODEL(name, width)                                                                         \
    static unsigned name##_x##width(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,            \
                                    uintptr_t e, uintptr_t f)                                      \
    {                                                                                              \
        return call_items(&signatures[KERNEL_##name], (uintptr_t[]){a, b, c, d, e, f}, width);     \
    }
#define ROW(name, result, parameters) MODEL(name, 1) MODEL(name, 2) MODEL(name, 4) MODEL(name, 8)
#include "../../asm/kernels.def"
#undef ROW

static void shuffle(void *r, const void *a, uint64_t from, unsigned mask, size_t vectors)
{
    for (size_t limb = 0; limb < vectors * model.table->limbs; limb++) {
        uint64_t before[VELU8_LANES];
        memcpy(before, (const uint64_t *)a + limb * VELU8_LANES, sizeof before);
        for (unsigned lane = 0; lane < VELU8_LANES; lane++)
            if (mask >> lane & 1)
                ((uint64_t *)r)[limb * VELU8_LANES + lane] = before[(from >> 8 * lane) % 8];
    }
}

static void make_table(velu8_layout layout, const velu8_table *real)
{
    velu8_table *t = &tables[layout];
    *t = *real;
#define ROW(name, result, parameters)                                                              \
    t->name =                                                                                      \
        real->name                                                                                 \
            ? (__typeof__(t->name))(untyped *)(any_kernel *[]){name##_x1, name##_x2, name##_x4,    \
                                                               name##_x8}[__builtin_ctz(t->width)] \
            : NULL;
#include "../../asm/kernels.def"
#undef ROW
    t->shuffle = shuffle;
    model.layouts[layout] = t;
}

const velu8_field *model_field_of(const velu8_field *field)
{
    size_t prime = 0;
    while (velu8_fields[prime][VELU8_BASE][0].prime != field->prime)
        prime++;
    const size_t degree = field->table->degree - 1;
    const velu8_field *real =
        &velu8_fields[prime][field->backend == VELU8_FMA ? VELU8_FMA : VELU8_IFMA][degree];
    const velu8_table *scalar =
        velu8_fields[prime][velu8_backend_runs(VELU8_ADX) ? VELU8_ADX : VELU8_BASE][degree].table;
#define ROW(name, result, parameters)                                                              \
    signatures[KERNEL_##name].scalar = (any_kernel *)(untyped *)scalar->name;                      \
    describe(&signatures[KERNEL_##name], scalar, real->table, #name, #parameters);
#include "../../asm/kernels.def"
#undef ROW

    model =
        (velu8_field){real->prime, real->backend, &tables[VELU8_WIDE], {[VELU8_SCALAR] = scalar}};
    for (velu8_layout layout = VELU8_NARROW1; layout < VELU8_LAYOUTS; layout++)
        if (real->layouts[layout])
            make_table(layout, real->layouts[layout]);
    return &model;
}

const velu8_field *model_field(void)
{
    size_t prime = 0;
    while (strcmp(velu8_fields[prime][VELU8_BASE][0].prime->name, "csidh512") != 0)
        prime++;
    const velu8_field *field = &velu8_fields[prime][VELU8_BASE][0];
    const bool current = model.prime == field->prime && model.table->degree == 1;
    return current ? &model : model_field_of(field);
}
