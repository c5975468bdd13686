/* Loaded into Bochs itself, to fix two errors in the arithmetic of version 2.7.  A Bochs without
 * these functions is left alone; test_bochs.py tells whether the one in use is right.
 *
 * Its fused multiply-add returns zero where a * b + c cancels exactly the top 63 bits of the
 * product. The fma back end meets that once in about 100,000 limb products.  Its ADOX sets the
 * overflow flag as a signed addition would, and not to the carry, which breaks every product of
 * adx. */
#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define PAGE ((uintptr_t)4096)

/* ---- The fused multiply-add: its calls go through a check of each zero result. */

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
static uint64_t mended_muladd(uint64_t a, uint64_t b, uint64_t c, int negate, void *status)
{
    const number result = {original.call(a, b, c, negate, status)};
    if (result.bits << 1)
        return result.bits;
    const number x = {a}, y = {b}, z = {c};
    const number exact = {.value = fma(negate & NEGATE_PRODUCT ? -x.value : x.value, y.value,
                                       negate & NEGATE_ADDEND ? -z.value : z.value)};
    return isnormal(exact.value) ? exact.bits : result.bits;
}

/* A jump to mended_muladd() below the program, within reach of its calls. */
static unsigned char *make_springboard(unsigned char *program)
{
    unsigned char *page = mmap(program - 16 * PAGE, PAGE, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (page == MAP_FAILED)
        return NULL;
    static const unsigned char jump_to_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    muladd *const target = mended_muladd;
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

/* ---- ADOX: the table of instructions gets ADCX instead, with the two flags exchanged. */

typedef void handler(void *cpu, void *instruction);
static handler *adcx;
static uint32_t (*get_flags)(void *cpu);
static void (*set_flags)(void *cpu, uint32_t flags);

static void exchange_flags(void *cpu)
{
    const uint32_t flags = get_flags(cpu), differ = (flags ^ flags >> 11) & 1;
    set_flags(cpu, flags ^ differ ^ differ << 11);
}

static void mended_adox(void *cpu, void *instruction)
{
    exchange_flags(cpu);
    adcx(cpu, instruction);
    exchange_flags(cpu);
}

static void replace_pointers(unsigned char *data, size_t size, const void *old)
{
    handler *const new = mended_adox;
    for (unsigned char *at = data + -(uintptr_t)data % 8; at + 8 <= data + size; at += 8)
        if (memcmp(at, (const void *)&old, 8) == 0 &&
            !mprotect(at - (uintptr_t)at % PAGE, PAGE, PROT_READ | PROT_WRITE))
            memcpy(at, (const void *)&new, 8);
}

/* ---- Both */

static bool find(void *pointer, const char *symbol)
{
    void *address = dlsym(RTLD_DEFAULT, symbol);
    memcpy(pointer, (const void *)&address, sizeof address);
    return address != NULL;
}

__attribute__((constructor)) static void apply_fixes(void)
{
    Dl_info program;
    void *adox;
    if (!find(&original, "_Z14float64_muladdmmmiR14float_status_t") ||
        !find((void *)&adox, "_ZN8BX_CPU_C10ADOX_GqEqREP15bxInstruction_c") ||
        !find((void *)&adcx, "_ZN8BX_CPU_C10ADCX_GqEqREP15bxInstruction_c") ||
        !find((void *)&get_flags, "_ZN8BX_CPU_C11force_flagsEv") ||
        !find((void *)&set_flags, "_ZN8BX_CPU_C9setEFlagsEj") || !dladdr(adox, &program))
        return;
    unsigned char *base = program.dli_fbase;
    const Elf64_Ehdr *header = program.dli_fbase;
    if (header->e_machine != EM_X86_64 || header->e_type != ET_DYN)
        return;

    const unsigned char *springboard = make_springboard(base);
    const Elf64_Phdr *segment = (const Elf64_Phdr *)(base + header->e_phoff);
    for (int k = 0; springboard && k < header->e_phnum; k++, segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            redirect_calls(base + segment->p_vaddr, segment->p_filesz, springboard);
        else if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            replace_pointers(base + segment->p_vaddr, segment->p_filesz, adox);
    }
}
