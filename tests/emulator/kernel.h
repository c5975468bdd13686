/* A kernel for one single-threaded Linux program.  Its only device is a disk, which holds the job
 * that image.py wrote and, after that, the log of what the program printed and how it ended. */
#ifndef BOCHS_KERNEL_H
#define BOCHS_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#define PAGE 4096UL
#define SECTOR 512UL

/* Addresses are physical.  Below HEAP_START lies the program; image.py has the whole map. */
#define HEAP_START (96UL << 20)
#define JOB_START (128UL << 20)
#define MEMORY_END (512UL << 20)

/* Offsets count from the start of the job. */
typedef struct {
    uint64_t name, data, size;
} job_file;

typedef struct {
    uint64_t address, size, protection, data, data_size;
} job_segment;

typedef struct {
    uint64_t size, entry, stack, seed, time;
    uint64_t xcr0; /* the bits that stay set, of those that the CPU has */
    uint64_t segments, segment_count;
    uint64_t files, file_count; /* the first file is standard input */
} job_header;

#define JOB ((const job_header *)at(JOB_START))

/* A record is its kind, its size and its bytes, padded to whole sectors. */
typedef enum { LOG_STDOUT = 1, LOG_STDERR, LOG_EXIT, LOG_SIGNAL, LOG_FAULT } log_kind;

static inline void *at(uint64_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* boot.asm, and what it calls */
_Noreturn void enter_program(uint64_t entry, uint64_t stack);
_Noreturn void kernel_main(void);
_Noreturn void kernel_fault(uint64_t vector, uint64_t rip, uint64_t address);
long system_call(long number, const uint64_t a[6]);

/* disk.c */
void disk_read(void *to, uint64_t sector, uint64_t count);
void log_write(log_kind kind, const void *data, uint64_t size);
_Noreturn void log_end(log_kind kind, const void *data, uint64_t size);

/* memory.c.  Results are those of the system calls. */
void copy(void *to, const void *from, uint64_t size);
void clear(void *to, uint64_t size);
void memory_start(void);
long memory_protect(uint64_t address, uint64_t size, uint64_t protection);
long memory_map(uint64_t address, uint64_t size, uint64_t protection, const void *data,
                uint64_t data_size); /* anywhere if address is 0 */
long memory_unmap(uint64_t address, uint64_t size);
long memory_break(uint64_t address);

#endif
