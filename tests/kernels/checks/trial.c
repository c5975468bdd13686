#include "trial.h"

#include <inttypes.h>
#include <xmmintrin.h>

#define ELEMENT_CAPACITY ((size_t)32768)
#define CAPACITY (10 * ELEMENT_CAPACITY) /* bytes of an operand */
#define GUARD 128
#define POISON 0xa5

#define MXCSR_FLAGS 0x3fu
#define MXCSR_HOSTILE 0xc040u /* rounds up, flushes to zero and traps on every exception */

typedef struct {
    _Alignas(VELU8_ALIGNMENT) uint8_t bytes[GUARD + CAPACITY + GUARD];
} buffer;

const char *table_name;
unsigned trial_number;
kernel_arguments arguments;

static const kernel_row *row;
static unsigned operands;
static const kernel_operand *shapes[KERNEL_OPERANDS];
static buffer before[KERNEL_OPERANDS], after[KERNEL_OPERANDS], aliased[KERNEL_OPERANDS];

size_t length_of(unsigned operand)
{
    return shapes[operand]->length;
}

size_t size_of(unsigned operand)
{
    return kernel_bytes(table, shapes[operand]);
}

static bool is_read(unsigned operand)
{
    return shapes[operand]->role != ROLE_out;
}

static bool is_written(unsigned operand)
{
    return shapes[operand]->role != ROLE_in;
}

static size_t sums_of(unsigned operand)
{
    return shapes[operand]->type == TYPE_fe_sum ? length_of(operand) : 0;
}

static size_t elements_of(unsigned operand)
{
    const bool elements = shapes[operand]->type < TYPE_fe_words && !sums_of(operand);
    return elements ? size_of(operand) / table->size : 0;
}

void begin(const kernel_row *kernel)
{
    row = kernel;
    assert_in_range(table->size, 1, ELEMENT_CAPACITY);
    for (operands = 0; kernel_buffer(row, operands); operands++) {
        shapes[operands] = kernel_buffer(row, operands);
        assert_in_range(size_of(operands), 1, CAPACITY);
        memset(before[operands].bytes, POISON, GUARD + size_of(operands) + GUARD);
    }
    arguments = (kernel_arguments){0};
}

void *in(unsigned operand)
{
    return before[operand].bytes + GUARD;
}

const void *out(unsigned operand)
{
    return after[operand].bytes + GUARD;
}

number input(unsigned operand, unsigned k, unsigned item)
{
    return sums_of(operand) ? get_sum(nth(in(operand), 2 * k), item)
                            : get(nth(in(operand), k), item);
}

/* ---- Crafted operands ---- */

void draw(void *element, unsigned item, unsigned magnitude, unsigned turn)
{
    unsigned sample = trial_number / 2 * table->width + item;
    unsigned pattern = (sample + turn * (sample / PATTERNS)) % PATTERNS;
    if (turn >= ANY_TURN)
        pattern = random_below(2) ? sample % PATTERNS : random_below(PATTERNS);
    if (trial_number % 2)
        pattern = random_below(2 * PATTERNS);
    craft(element, item, magnitude, pattern);
}

/* A sum has a lower and an upper half for each coordinate, each as long as an element of Fp. */
static char *half_of(const void *sum, unsigned part, unsigned half)
{
    return (char *)sum + (size_t)(2 * part + half) * (table->size / table->degree);
}

static _Alignas(VELU8_ALIGNMENT) char upper_halves[ELEMENT_CAPACITY]; /* as one element */

/* Any carried limbs below, and any element above. */
static void draw_sum(void *sum, unsigned turn)
{
    for (unsigned item = 0; item < table->width; item++)
        draw(upper_halves, item, 1, turn);
    for (unsigned part = 0; part < table->degree; part++) {
        memcpy(half_of(sum, part, 1), half_of(upper_halves, 0, part), table->size / table->degree);
        for (unsigned item = 0; item < table->width; item++)
            craft_any_limbs(half_of(sum, part, 0), item);
    }
}

static const char *sum_flaw(const void *sum, unsigned item)
{
    for (unsigned part = 0; part < table->degree; part++)
        memcpy(half_of(upper_halves, 0, part), half_of(sum, part, 1), table->size / table->degree);
    const char *broken = flaw(upper_halves, item);
    for (unsigned part = 0; !broken && part < table->degree; part++)
        broken = carry_flaw(half_of(sum, part, 0), item);
    return broken;
}

/* In every fourth trial, all elements of an operand take one turn. */
void draw_inputs(void)
{
    for (unsigned operand = 0, turn = 0; operand < operands; turn += is_read(operand++)) {
        for (unsigned k = 0; is_read(operand) && k < sums_of(operand); k++)
            draw_sum(nth(in(operand), 2 * k), turn + k);
        for (unsigned k = 0; is_read(operand) && k < elements_of(operand); k++)
            for (unsigned item = 0; item < table->width; item++)
                draw(nth(in(operand), k), item, 1, turn + (trial_number % 4 ? k : 0));
    }
}

/* ---- Failures ---- */

static void print_operand(const char *when, unsigned operand, const void *bytes, unsigned item)
{
    fprintf(stderr, "  %s, %s the call, lowest limb first:\n", shapes[operand]->name, when);
    const unsigned step = sums_of(operand) ? 2 : 1;
    if (shapes[operand]->type == TYPE_fe_words)
        print_rows(bytes, table->words, item, sizeof(uint64_t), false);
    else
        for (unsigned k = 0; k < size_of(operand) / table->size; k += step)
            print_rows(nth(bytes, k), step * table->limbs, item, table->lane_bytes, table->doubles);
}

void expect(bool holds, unsigned item, const char *otherwise)
{
    if (holds)
        return;
    fprintf(stderr, "%s %s, call %u, item %u: %s\n", table_name, row->name, trial_number, item,
            otherwise);
    fprintf(stderr, "  radix %u, mask %#x, from %#" PRIx64 ", vectors %zu, bits %zu, scalar",
            table->radix, arguments.mask, arguments.from, arguments.vectors, arguments.bits);
    size_t scalar_bytes = (arguments.bits + 7) / 8;
    fputs(scalar_bytes ? " 0x" : " none", stderr);
    for (size_t k = scalar_bytes; k--;)
        fprintf(stderr, "%02x", arguments.scalars[item * scalar_bytes + k]);
    fputc('\n', stderr);
    for (unsigned k = 0; k < operands; k++) {
        if (is_read(k))
            print_operand("before", k, in(k), item);
        if (is_written(k))
            print_operand("after", k, out(k), item);
    }
    fail();
}

static void print_number(const char *label, number a)
{
    mpz_t re, im;
    gmp_fprintf(stderr, "%s %#Zx + %#Zx i\n", label, get_part(re, &a, 0), get_part(im, &a, 1));
}

void expect_numbers(unsigned operand, unsigned item, const number *expected)
{
    for (unsigned k = 0; k < elements_of(operand) + sums_of(operand); k++) {
        const number found = sums_of(operand) ? get_sum(nth(out(operand), 2 * k), item)
                                              : get(nth(out(operand), k), item);
        if (equal(found, expected[k]))
            continue;
        print_number("expected", expected[k]);
        print_number("found   ", found);
        expect(false, item, "the value is wrong");
    }
}

void expect_number(unsigned operand, unsigned item, number expected)
{
    assert_int_equal(elements_of(operand) + sums_of(operand), 1);
    expect_numbers(operand, item, &expected);
}

ratio get_ratio(const void *pair, unsigned item)
{
    return (ratio){get(pair, item), get(nth(pair, 1), item)};
}

void expect_ratio(unsigned operand, unsigned item, ratio expected)
{
    ratio found = get_ratio(out(operand), item);
    if (same_ratio(found, expected))
        return;
    fprintf(stderr, "in operand %u, where 1/0 and 0/0 show as 0:\n", operand);
    print_number("expected", value_of(expected));
    print_number("found   ", value_of(found));
    expect(false, item, is_zero(found.bottom) ? "the result divides by 0" : "the ratio is wrong");
}

void expect_bit(unsigned mask, unsigned item, bool expected)
{
    expect((mask >> item & 1) == expected, item,
           expected ? "the mask lacks this item" : "the mask wrongly has this item");
}

/* ---- Calls ---- */

/* Calls `function` with marks in the registers that it must keep; *changed is 0 if it did. */
unsigned call_marked(const velu8_table *, const uintptr_t *,
                     unsigned (*function)(const velu8_table *, const uintptr_t *),
                     uint64_t *changed);
__asm__(".pushsection .text\n"
        "call_marked:\n"
        "  .set mark, 0x5a5a5a00\n"
        "  .irp kept, rbx, rbp, r12, r13, r14, r15\n"
        "    push %\\kept\n"
        "    movq $mark, %\\kept\n"
        "    .set mark, mark + 1\n"
        "  .endr\n"
        "  push %rcx\n"
        "  call *%rdx\n"
        "  pop %rcx\n"
        "  .irp kept, r15, r14, r13, r12, rbp, rbx\n"
        "    .set mark, mark - 1\n"
        "    xorq $mark, %\\kept\n"
        "    or %\\kept, (%rcx)\n"
        "    pop %\\kept\n"
        "  .endr\n"
        "  ret\n"
        ".popsection");

/* Operand k lives in buffers[home[k]], which starts as a copy of before[home[k]]. */
static unsigned call_in(buffer *buffers, const unsigned *home, unsigned mxcsr)
{
    kernel_arguments given = arguments;
    for (unsigned k = 0; k < operands; k++) {
        memcpy(buffers[k].bytes, before[k].bytes, GUARD + size_of(k) + GUARD);
        given.at[k] = buffers[home[k]].bytes + GUARD;
    }
    uintptr_t integers[KERNEL_OPERANDS];
    kernel_integers(integers, row, &given);
    uint64_t changed = 0;
    unsigned usual = _mm_getcsr();
    _mm_setcsr(mxcsr);
    mxcsr = _mm_getcsr(); /* Valgrind keeps only some bits */
    unsigned mask = call_marked(table, integers, row->call, &changed);
    unsigned left = _mm_getcsr();
    _mm_setcsr(usual);

    expect(((left ^ mxcsr) & ~MXCSR_FLAGS) == 0, 0, "MXCSR is not restored");
    expect(changed == 0, 0, "a callee-saved register is not restored");
    expect(mask >> table->width == 0, 0, "the mask has bits beyond the width");
    for (unsigned k = 0; k < operands; k++) {
        size_t end = GUARD + size_of(k);
        expect(memcmp(buffers[k].bytes, before[k].bytes, GUARD) == 0 &&
                   memcmp(buffers[k].bytes + end, before[k].bytes + end, GUARD) == 0,
               0, "memory beside an operand is overwritten");
    }
    return mask;
}

/* A kernel need not write all of a map. */
static bool is_unused(unsigned operand, unsigned k)
{
    return shapes[operand]->type == TYPE_ec_map &&
           memcmp(nth(in(operand), k), nth(out(operand), k), table->size) == 0;
}

static void check_representation(unsigned operand, unsigned item)
{
    const char *broken = NULL;
    for (unsigned k = 0; !broken && k < sums_of(operand); k++)
        broken = sum_flaw(nth(out(operand), 2 * k), item);
    for (unsigned k = 0; !broken && k < elements_of(operand); k++)
        broken = is_unused(operand, k) ? NULL : flaw(nth(out(operand), k), item);
    expect(!broken, item, broken);
}

static void compare_aliased(const unsigned *home, unsigned mask)
{
    char message[96];
    int used = snprintf(message, sizeof message, "aliasing changes the result; buffers:");
    for (unsigned k = 0; k < operands; k++)
        used += snprintf(message + used, sizeof message - (size_t)used, " %u", home[k]);
    expect(call_in(aliased, home, _mm_getcsr()) == mask, 0, message);
    for (unsigned k = 0; k < operands; k++) {
        const uint8_t *result = aliased[home[k]].bytes + GUARD;
        const size_t elements = elements_of(k);
        if (!is_written(k) || memcmp(result, out(k), size_of(k)) == 0)
            continue;
        expect(elements > 0, 0, message);
        for (unsigned n = 0; n < elements; n++)
            for (unsigned item = 0; item < table->width; item++)
                expect(!flaw(nth(result, n), item) &&
                           equal(get(nth(result, n), item), get(nth(out(k), n), item)),
                       item, message);
    }
}

/* The glue converts between a point and its pair in place. */
static bool have_one_shape(unsigned k, unsigned other)
{
    return row == &kernel_rows[KERNEL_pair_of] ||
           (shapes[k]->type == shapes[other]->type && length_of(k) == length_of(other));
}

/* An output may share an input's buffer, but not another result's.  Inputs must be equal. */
static bool may_share(const unsigned *home, unsigned k, unsigned other)
{
    if (!is_read(other) || home[other] != other || !have_one_shape(k, other))
        return false;
    if (is_read(k))
        return memcmp(in(k), in(other), size_of(k)) == 0;
    for (unsigned later = k + 1; later < operands; later++)
        if (is_written(later) && home[later] == other)
            return false;
    return true;
}

/* Tries every home for the first `open` operands: its own, or that of a later one. */
static void try_aliasings(unsigned *home, unsigned open, bool any, unsigned mask)
{
    if (open == 0) {
        if (any)
            compare_aliased(home, mask);
        return;
    }
    unsigned k = open - 1;
    for (unsigned other = k; other < operands; other++)
        if (other == k || may_share(home, k, other)) {
            home[k] = other;
            try_aliasings(home, k, any || other != k, mask);
        }
    home[k] = k;
}

unsigned run(void)
{
    unsigned home[KERNEL_OPERANDS] = {0, 1, 2, 3, 4, 5};
    unsigned mask = call_in(after, home, trial_number % 2 ? _mm_getcsr() : MXCSR_HOSTILE);
    for (unsigned k = 0; k < operands; k++) {
        expect(is_written(k) || memcmp(in(k), out(k), size_of(k)) == 0, 0,
               "an input is overwritten");
        for (unsigned item = 0; is_written(k) && item < table->width; item++)
            check_representation(k, item);
    }
    try_aliasings(home, operands, false, mask);
    return mask;
}
