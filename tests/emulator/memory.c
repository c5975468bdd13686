/* One flat page table maps each address to itself, and is also the record of the pages in use. */
#include "kernel.h"

#include <errno.h>
#include <sys/mman.h>

#define DIRECTORY 0x4000UL
#define DIRECTORY_POINTER 0x2000UL /* PDPT in boot.asm */
#define TABLE (2UL << 20)
#define KERNEL_END (4UL << 20)
#define TABLE_SPAN (512 * PAGE)

enum { PRESENT = 1, WRITABLE = 2, LARGE = 0x80, IN_USE = 0x200 };

void copy(void *to, const void *from, uint64_t size)
{
    uint64_t words = size / 8, bytes = size % 8;
    __asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(words) : : "memory");
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
}

void clear(void *to, uint64_t size)
{
    uint64_t words = size / 8, bytes = size % 8;
    __asm__ volatile("rep stosq" : "+D"(to), "+c"(words) : "a"(0) : "memory");
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(bytes) : "a"(0) : "memory");
}

static uint64_t *entry(uint64_t address)
{
    return at(TABLE + address / PAGE * 8);
}

static void flush(void)
{
    __asm__ volatile("mov %%cr3, %%rax; mov %%rax, %%cr3" : : : "rax", "memory");
}

static long mark(uint64_t address, uint64_t size, uint64_t flags)
{
    if (address % PAGE || address < KERNEL_END || address > MEMORY_END ||
        size > MEMORY_END - address)
        return -EINVAL;
    for (uint64_t page = address; page < address + size; page += PAGE)
        *entry(page) = page | flags;
    flush();
    return 0;
}

void memory_start(void)
{
    /* The table lies beyond the 2 MiB that boot.asm maps, so a large page reaches it first. */
    uint64_t *directory = at(DIRECTORY);
    directory[0] = LARGE | WRITABLE | PRESENT;
    directory[1] = TABLE | LARGE | WRITABLE | PRESENT;
    *(volatile uint64_t *)at(DIRECTORY_POINTER) = DIRECTORY | WRITABLE | PRESENT;
    flush();

    clear(entry(0), MEMORY_END / PAGE * 8);
    for (uint64_t page = PAGE; page < KERNEL_END; page += PAGE) /* NULL stays unmapped */
        *entry(page) = page | WRITABLE | PRESENT;
    for (uint64_t address = 0; address < MEMORY_END; address += TABLE_SPAN)
        directory[address / TABLE_SPAN] = (uint64_t)entry(address) | WRITABLE | PRESENT;
    flush();
}

long memory_protect(uint64_t address, uint64_t size, uint64_t protection)
{
    return mark(address, size,
                IN_USE | (protection ? PRESENT : 0) | (protection & PROT_WRITE ? WRITABLE : 0));
}

/* The first gap that is large enough, or 0. */
static uint64_t find_gap(uint64_t size)
{
    uint64_t start = JOB_START;
    for (uint64_t page = start; page < MEMORY_END; page += PAGE) {
        if (*entry(page) & IN_USE)
            start = page + PAGE;
        else if (page + PAGE - start >= size)
            return start;
    }
    return 0;
}

long memory_map(uint64_t address, uint64_t size, uint64_t protection, const void *data,
                uint64_t data_size)
{
    if (size == 0)
        return -EINVAL;
    if (address == 0)
        address = find_gap(size);
    if (memory_protect(address, size, PROT_WRITE))
        return -ENOMEM;
    size = round_up(size, PAGE);
    data_size = least(data_size, size);
    copy(at(address), data, data_size);
    clear(at(address + data_size), size - data_size);
    memory_protect(address, size, protection);
    return (long)address;
}

long memory_unmap(uint64_t address, uint64_t size)
{
    return mark(address, size, 0);
}

long memory_break(uint64_t address)
{
    static uint64_t end = HEAP_START;
    if (address < HEAP_START || address > JOB_START)
        return (long)end;
    uint64_t mapped = round_up(end, PAGE);
    if (address > mapped)
        memory_map(mapped, address - mapped, PROT_WRITE, NULL, 0);
    end = address;
    return (long)end;
}
