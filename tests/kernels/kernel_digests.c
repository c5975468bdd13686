/* Calls each kernel once, on elements that are the same for every table, and prints a
 * digest of each item's results.  Back ends are compared by these lines where GMP would be too slow
 * to run beside them, as in Bochs.
 *
 * Usage: kernel_digests PRIME FIELD KERNEL, which are globs. */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/model/kernels.h"
#include "c/field/encode.h"
#include "tests/support/random.h"

enum { MOST_ELEMENTS = 12, SCALAR_BITS = 3 };

static const velu8_field *field;
static const velu8_table *table;
static uint8_t *items[VELU8_LANES];
static fe *stock, *reduced, *operands[KERNEL_OPERANDS];
static uint64_t digests[VELU8_LANES];

/* Whether bytes can stand for all of its operands, item by item. */
static bool is_portable(const kernel_row *row)
{
    for (const kernel_operand *operand = row->operands; operand->name; operand++)
        if (operand->type == TYPE_fe_words || operand->type == TYPE_fe_vector ||
            (operand->type == TYPE_fe_sum && operand->role != ROLE_out))
            return false;
    return !kernel_by_items(row);
}

/* Operands are drawn from one stock of elements, since a conversion costs a multiplication. */
static void fill_stock(unsigned first)
{
    const size_t bytes = velu8_field_bytes(field);
    for (size_t k = 0; k < MOST_ELEMENTS + KERNEL_OPERANDS; k++) {
        for (unsigned item = 0; item < table->width; item++) {
            random_seed(k * VELU8_LANES + first + item);
            random_bytes(items[item], bytes);
            items[item][bytes / table->degree - 1] = items[item][bytes - 1] = 0;
        }
        velu8_decode(table, NTH(table, stock, k), (const uint8_t **)items, 0);
    }
}

static void absorb(const fe *element)
{
    velu8_encode(table, items, 0, element, 0);
    for (unsigned item = 0; item < table->width; item++)
        for (size_t k = 0, bytes = velu8_field_bytes(field); k < bytes; k++)
            digests[item] = (digests[item] ^ items[item][k]) * UINT64_C(0x100000001b3);
}

static void print_digests(const kernel_row *row, unsigned first)
{
    static const uint8_t scalars[VELU8_LANES] = {5, 2, 7, 0, 1, 6, 3, 4};
    const unsigned all = velu8_all_items(table);
    kernel_arguments arguments = {.scalars = scalars + first,
                                  .bits = SCALAR_BITS,
                                  .index = 1,
                                  .mask = 0x35U >> first & all,
                                  .active = 0x6bU >> first & all};
    for (unsigned k = 0; k < KERNEL_OPERANDS; k++)
        arguments.at[k] =
            memcpy(operands[k], NTH(table, stock, k), kernel_bytes(table, kernel_buffer(row, k)));
    const unsigned mask = kernel_call(row, table, &arguments);

    for (unsigned item = 0; item < table->width; item++)
        digests[item] = mask >> item & 1;
    for (unsigned k = 0; kernel_buffer(row, k); k++) {
        const kernel_operand *operand = kernel_buffer(row, k);
        const size_t count =
            operand->role == ROLE_in ? 0 : kernel_bytes(table, operand) / table->size;
        const bool sums = operand->type == TYPE_fe_sum;
        for (size_t n = 0; n < count; n += 1 + sums) {
            if (sums)
                fe_sum_reduce(table, reduced, (fe_sum *)NTH(table, operands[k], n));
            absorb(sums ? reduced : NTH(table, operands[k], n));
        }
    }
    printf("%s %s %s", field->prime->name, kernel_field_name(table), row->name);
    for (unsigned item = 0; item < table->width; item++)
        printf(" %u=%" PRIx64, first + item, digests[item]);
    putchar('\n');
}

/* The scalar table takes all eight items in turn.  A narrow one takes the first few. */
static void print_table(const char *kernels)
{
    for (unsigned first = 0; first < VELU8_LANES; first += table->lanes) {
        fill_stock(first);
        for (const kernel_row *row = kernel_rows; row < kernel_rows + KERNELS; row++)
            if (row->exists(table) && is_portable(row) &&
                !fnmatch(kernels, row->name, FNM_EXTMATCH))
                print_digests(row, first);
    }
}

static void *elements(size_t count)
{
    enum { ELEMENT_CAPACITY = 32768 };
    void *memory = aligned_alloc(VELU8_ALIGNMENT, count * ELEMENT_CAPACITY);
    if (!memory)
        abort();
    return memory;
}

static void print_prime(const char *prime, const char *fields, const char *kernels)
{
    for (unsigned degree = 1; velu8_field_find(&field, prime, degree) == VELU8_OK; degree++)
        for (unsigned layout = 0; layout < VELU8_LAYOUTS; layout++) {
            table = field->layouts[layout];
            if (table && table->lanes == field->table->lanes &&
                !fnmatch(fields, kernel_field_name(table), FNM_EXTMATCH))
                print_table(kernels);
        }
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: kernel_digests PRIME FIELD KERNEL\n", stderr);
        return 2;
    }
    stock = elements(MOST_ELEMENTS + KERNEL_OPERANDS);
    reduced = elements(1);
    for (unsigned k = 0; k < KERNEL_OPERANDS; k++)
        operands[k] = elements(MOST_ELEMENTS);
    for (unsigned item = 0; item < VELU8_LANES; item++)
        items[item] = elements(1);

    for (size_t k = 0; velu8_prime_name(k); k++)
        if (!fnmatch(argv[1], velu8_prime_name(k), FNM_EXTMATCH))
            print_prime(velu8_prime_name(k), argv[2], argv[3]);
    return 0;
}
