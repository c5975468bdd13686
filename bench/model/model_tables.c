#include "model_tables.h"
#include "c/field/prime.h"

static velu8_field real; /* but with a scalar table that this CPU runs */
static const velu8_field *model;

/* A buffer of one item, and where it lies in the vectors. */
typedef struct {
    const velu8_table *table;
    uint64_t *vectors;
    size_t words;      /* of the item */
    size_t coordinate; /* the words of re, or of im */
    size_t stride;     /* the limbs of a vector, of which a coordinate takes the first */
} buffer;

static uint64_t *first_copy(const buffer *b, size_t word, unsigned item)
{
    const size_t degree = b->table->degree, coordinate = word / b->coordinate;
    if (!b->table->narrow)
        return b->vectors + (coordinate * b->stride + word % b->coordinate) * VELU8_LANES + item;
    return b->vectors + (coordinate / degree * b->stride + word % b->coordinate) * VELU8_LANES +
           2 * (size_t)item + coordinate % degree;
}

static void write_item(const buffer *b, const uint64_t *words, unsigned item)
{
    const bool narrow = b->table->narrow, twice = narrow && b->table->degree == 1;
    for (size_t word = 0; word < b->words; word++) {
        uint64_t *first = first_copy(b, word, item);
        for (unsigned lane = 0; lane < (narrow ? VELU8_LANES : 1); lane += 2 * b->table->width)
            first[lane] = first[lane + twice] = words[word];
    }
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the arguments were pointers. */
static velu8_mask call_item(const velu8_table *table, const kernel_row *row, const uintptr_t *given,
                            unsigned item)
{
    const velu8_table *scalar = real.layouts[VELU8_SCALAR];
    buffer buffers[KERNEL_OPERANDS];
    size_t count = 0, total = 1;
    for (const kernel_operand *operand = row->operands; operand->name; operand++, count++) {
        const bool plain = operand->type == TYPE_fe_words;
        buffers[count] =
            (buffer){table, (uint64_t *)given[count], kernel_bytes(scalar, operand) / 8,
                     plain ? scalar->words : scalar->limbs, plain ? table->words : table->limbs};
        total += buffers[count].words;
    }
    uint64_t words[total], *next = words;
    uintptr_t a[KERNEL_OPERANDS] = {0};
    for (size_t k = 0; k < count; next += buffers[k++].words) {
        const kernel_type type = row->operands[k].type;
        a[k] = type < TYPE_uint8_t       ? (uintptr_t)next
               : type == TYPE_velu8_mask ? given[k] >> item & 1
               : type == TYPE_uint8_t    ? given[k] + item * velu8_shares(given[k + 1], 8)
                                         : given[k];
        for (size_t word = 0; row->operands[k].role != ROLE_out && word < buffers[k].words; word++)
            next[word] = *first_copy(&buffers[k], word, item);
    }
    const velu8_mask mask = row->call(scalar, a);
    for (size_t k = 0; k < count; k++)
        if (row->operands[k].role == ROLE_out || row->operands[k].role == ROLE_inout)
            write_item(&buffers[k], (const uint64_t *)a[k], item);
    return (mask & 1) << item;
}

/* For the point whose lanes start at `first`: two over Fp, or a theta point's four.  A list of
 * eight has all lanes. */
static velu8_mask call_across(const velu8_table *table, const kernel_row *row,
                              const uintptr_t *given, unsigned first)
{
    const velu8_table *scalar = real.layouts[VELU8_SCALAR];
    const kernel_row *by_items = kernel_by_items(row);
    const size_t size = scalar->size / 8;
    uint64_t words[KERNEL_OPERANDS][sizeof(theta_surface) * size];
    uintptr_t a[KERNEL_OPERANDS] = {0};
    velu8_mask mask = 0;
    for (int after = 0; after < 2; after++) {
        for (size_t k = 0; row->operands[k].name; k++) {
            const size_t elements = kernel_bytes(scalar, &by_items->operands[k]) / scalar->size,
                         length = elements / row->operands[k].length;
            a[k] = elements ? (uintptr_t)words[k] : given[k] >> first & 1;
            for (size_t n = 0;
                 n < elements && row->operands[k].role != (after ? ROLE_in : ROLE_out); n++) {
                const buffer b = {table, velu8_skip(table, (void *)given[k], n / length), size,
                                  scalar->limbs, table->limbs};
                const unsigned lane = (unsigned)((length < VELU8_LANES ? first : 0) + n % length);
                for (size_t word = 0; !after && word < size; word++)
                    words[k][n * size + word] = *first_copy(&b, word, lane);
                if (after)
                    write_item(&b, &words[k][n * size], lane);
            }
        }
        mask = after ? mask : by_items->call(scalar, a);
    }
    return mask & 1;
}

static void shuffle(const uintptr_t *given)
{
    uint64_t *r = (uint64_t *)given[0];
    const uint64_t *a = (const uint64_t *)given[1], from = given[2], mask = given[3],
                   vectors = given[4];
    for (size_t limb = 0; limb < vectors * real.table->limbs; limb++) {
        uint64_t before[VELU8_LANES];
        memcpy(before, a + limb * VELU8_LANES, sizeof before);
        for (unsigned lane = 0; lane < VELU8_LANES; lane++)
            if (mask >> lane & 1)
                r[limb * VELU8_LANES + lane] = before[(from >> 8 * lane) % 8];
    }
}
/* NOLINTEND(performance-no-int-to-ptr) */

velu8_mask model_kernel(velu8_layout layout, const kernel_row *row, const uintptr_t *arguments)
{
    const velu8_table *table = real.layouts[layout];
    if (layout == VELU8_SCALAR)
        return row->call(table, arguments);
    velu8_mask mask = 0;
    if (row == &kernel_rows[KERNEL_shuffle])
        shuffle(arguments);
    else if (kernel_by_items(row))
        for (unsigned first = 0; first < VELU8_LANES; first += 2 * table->degree)
            mask |= call_across(table, row, arguments, first);
    else
        for (unsigned item = 0; item < table->width; item++)
            mask |= call_item(table, row, arguments, item);
    return mask;
}

const velu8_field *model_field_of(const velu8_field *field)
{
    const velu8_field *every = on_every_backend(field);
    real = every[field->backend == VELU8_FMA ? VELU8_FMA : VELU8_IFMA];
    real.layouts[VELU8_SCALAR] =
        every[velu8_backend_runs(VELU8_ADX) ? VELU8_ADX : VELU8_BASE].table;
    return model = intercept_kernels(&real, VELU8_NARROW1, model_kernel);
}

const velu8_field *model_field(void)
{
    size_t prime = 0;
    while (strcmp(velu8_prime_name(prime), "csidh512") != 0)
        prime++;
    const velu8_field *field = &velu8_fields[prime][0][VELU8_BASE];
    const bool current = model && real.prime == field->prime && real.table->degree == 1;
    return current ? model : model_field_of(field);
}
