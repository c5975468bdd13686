#include "trial.h"

#include <inttypes.h>
#include <xmmintrin.h>

#include "../../support/random.h"
#include "../../support/unit.h"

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
static buffer before[KERNEL_OPERANDS], after[KERNEL_OPERANDS], aliased[KERNEL_OPERANDS];

static size_t size_of(unsigned operand)
{
    return kernel_shape_bytes(table, row->shapes[operand]);
}

void begin(const char *kernel)
{
    row = kernel_find(kernel);
    assert_non_null(row);
    if (!row->exists(table))
        fail_msg("%s lacks %s", table_name, kernel);
    for (operands = 0; operands < KERNEL_OPERANDS && row->shapes[operands]; operands++) {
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

void *scratch_element(unsigned k)
{
    static _Alignas(VELU8_ALIGNMENT) uint8_t elements[2][ELEMENT_CAPACITY];
    assert_in_range(table->size, 1, ELEMENT_CAPACITY);
    return elements[k];
}

void draw(void *element, unsigned item, unsigned weight, unsigned turn)
{
    unsigned sample = trial_number / 2 * table->width + item;
    unsigned pattern = (sample + turn * (sample / PATTERNS)) % PATTERNS;
    if (turn > 1)
        pattern = random_below(2) ? sample % PATTERNS : random_below(PATTERNS);
    if (trial_number % 2)
        pattern = random_below(2 * PATTERNS);
    craft(element, item, weight, pattern);
}

/* ---- Failures ---- */

static void print_operand(const char *when, unsigned operand, const void *bytes, unsigned item)
{
    fprintf(stderr, "  operand %u, %s the call, lowest limb first:\n", operand, when);
    if (row->shapes[operand] == SHAPE_WORDS)
        print_rows(bytes, table->words, item, sizeof(uint64_t), false);
    else if (row->shapes[operand] == SHAPE_WIDE)
        print_rows(bytes, 2 * table->limbs, item, sizeof(uint64_t), table->doubles);
    else if (row->shapes[operand] == SHAPE_SUM)
        print_rows(bytes, 2 * table->limbs, item, table->lane_bytes, table->doubles);
    else
        for (unsigned k = 0; k < size_of(operand) / table->size; k++)
            print_rows(nth(bytes, k), table->limbs, item, table->lane_bytes, table->doubles);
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
    for (unsigned k = row->outputs; k < operands; k++)
        print_operand("before", k, in(k), item);
    for (unsigned k = 0; k < row->outputs + row->updates; k++)
        print_operand("after", k, out(k), item);
    fail();
}

static void print_number(const char *label, number a)
{
    mpz_t re, im;
    gmp_fprintf(stderr, "%s %#Zx + %#Zx i\n", label, get_part(re, &a, 0), get_part(im, &a, 1));
}

void expect_number(unsigned operand, unsigned item, number expected)
{
    const kernel_shape shape = row->shapes[operand];
    number found = (shape == SHAPE_WIDE  ? get_wide
                    : shape == SHAPE_SUM ? get_sum
                                         : get)(out(operand), item);
    if (equal(found, expected))
        return;
    print_number("expected", expected);
    print_number("found   ", found);
    expect(false, item, "the value is wrong");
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
unsigned call_marked(const velu8_table *, const kernel_arguments *,
                     unsigned (*function)(const velu8_table *, const kernel_arguments *),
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
    uint64_t changed = 0;
    unsigned usual = _mm_getcsr();
    _mm_setcsr(mxcsr);
    mxcsr = _mm_getcsr(); /* Valgrind keeps only some bits */
    unsigned mask = call_marked(table, &given, row->call, &changed);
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

/* The elements that must have weight 1.  A map is the kernels' own affair. */
static unsigned settled_elements(kernel_shape shape)
{
    if (shape == SHAPE_POINT || shape == SHAPE_CURVE || shape == SHAPE_FRACTION ||
        shape == SHAPE_BASIS)
        return 2;
    return shape == SHAPE_POINTS ? 4 : shape == SHAPE_ELEMENT;
}

static void compare_aliased(const unsigned *home, unsigned mask)
{
    char message[96];
    int used = snprintf(message, sizeof message, "aliasing changes the result; buffers:");
    for (unsigned k = 0; k < operands; k++)
        used += snprintf(message + used, sizeof message - (size_t)used, " %u", home[k]);
    expect(call_in(aliased, home, _mm_getcsr()) == mask, 0, message);
    for (unsigned k = 0; k < row->outputs + row->updates; k++) {
        const uint8_t *result = aliased[home[k]].bytes + GUARD;
        unsigned elements = settled_elements(row->shapes[k]);
        if (memcmp(result, out(k), size_of(k)) == 0)
            continue;
        expect(elements > 0, 0, message);
        for (unsigned n = 0; n < elements; n++)
            for (unsigned item = 0; item < table->width; item++)
                expect(!flaw(nth(result, n), item) &&
                           equal(get(nth(result, n), item), get(nth(out(k), n), item)),
                       item, message);
    }
}

static bool may_share(const unsigned *home, unsigned k, unsigned other)
{
    if (other < row->outputs || home[other] != other || row->shapes[k] != row->shapes[other])
        return false;
    if (k >= row->outputs)
        return memcmp(in(k), in(other), size_of(k)) == 0;
    for (unsigned output = k + 1; output < row->outputs; output++)
        if (home[output] == other)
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
    for (unsigned k = row->outputs + row->updates; k < operands; k++)
        expect(memcmp(in(k), out(k), size_of(k)) == 0, 0, "an input is overwritten");
    for (unsigned k = 0; k < row->outputs + row->updates; k++)
        for (unsigned n = 0; n < settled_elements(row->shapes[k]); n++)
            for (unsigned item = 0; item < table->width; item++) {
                const char *broken = flaw(nth(out(k), n), item);
                expect(!broken, item, broken);
            }
    try_aliasings(home, operands, false, mask);
    return mask;
}
