/* Loaded into Bochs itself, to mend its fused multiply-add.
 *
 * Bochs 2.7 returns zero where a * b + c cancels exactly the top 63 bits of the product.  The fma
 * back end recovers the low half of every limb product that way, and so meets the case once in
 * about 100,000 products.  This sends the emulator's calls through a check of each zero result.  A
 * Bochs without that function is left alone; test_bochs.py tells whether its arithmetic is right. */
#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define PAGE ((uintptr_t)4096)

enum { NEGATE_ADDEND = 1, NEGATE_PRODUCT = 2 };
typedef uint64_t muladd(uint64_t a, uint64_t b, uint64_t c, int negate, void *status);
static union {
    muladd *call;
    unsigned char *code;
} original;

typedef union {
    uint64_t bits;
    double value;
} number;

/* Such a cancellation is exact, so neither the rounding mode nor the flags come into it. */
static uint64_t mended(uint64_t a, uint64_t b, uint64_t c, int negate, void *status)
{
    const number result = {original.call(a, b, c, negate, status)};
    if (result.bits << 1)
        return result.bits;
    const number x = {a}, y = {b}, z = {c};
    const number exact = {.value = fma(negate & NEGATE_PRODUCT ? -x.value : x.value, y.value,
                                       negate & NEGATE_ADDEND ? -z.value : z.value)};
    return isnormal(exact.value) ? exact.bits : result.bits;
}

/* A jump to mended() below the program, within reach of its calls. */
static unsigned char *make_springboard(unsigned char *program)
{
    unsigned char *page = mmap(program - 16 * PAGE, PAGE, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (page == MAP_FAILED)
        return NULL;
    static const unsigned char jump_to_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    muladd *const target = mended;
    memcpy(page, jump_to_next_word, sizeof jump_to_next_word);
    memcpy(page + sizeof jump_to_next_word, &target, sizeof target);
    return mprotect(page, PAGE, PROT_READ | PROT_EXEC) ? NULL : page;
}

static void redirect_calls(unsigned char *code, size_t size, const unsigned char *springboard)
{
    const size_t slack = (uintptr_t)code % PAGE;
    if (mprotect(code - slack, size + slack, PROT_READ | PROT_WRITE))
        return;
    for (unsigned char *next = code + 5; next <= code + size; next++) {
        int32_t distance;
        memcpy(&distance, next - 4, 4);
        if (next[-5] == 0xe8 && distance == original.code - next) {
            distance = (int32_t)(springboard - next);
            memcpy(next - 4, &distance, 4);
        }
    }
    mprotect(code - slack, size + slack, PROT_READ | PROT_EXEC);
}

__attribute__((constructor)) static void mend(void)
{
    Dl_info program;
    original.code = dlsym(RTLD_DEFAULT, "_Z14float64_muladdmmmiR14float_status_t");
    if (!original.code || !dladdr(original.code, &program))
        return;
    unsigned char *base = program.dli_fbase;
    const Elf64_Ehdr *header = program.dli_fbase;
    if (header->e_machine != EM_X86_64 || header->e_type != ET_DYN)
        return;
    const unsigned char *springboard = make_springboard(base);
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(base + header->e_phoff);
    for (int k = 0; springboard && k < header->e_phnum; k++)
        if (segments[k].p_type == PT_LOAD && segments[k].p_flags & PF_X)
            redirect_calls(base + segments[k].p_vaddr, segments[k].p_filesz, springboard);
}
