/* Starts the program and serves its system calls.  Files are read-only, and no signal is caught. */
#include "kernel.h"

#include <asm/prctl.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define DESCRIPTORS 64
#define FS_BASE 0xC0000100
#define PROCESS_ID 1

typedef struct {
    const job_file *file;
    uint64_t position;
} descriptor;

static descriptor descriptors[DESCRIPTORS];
static const job_file output; /* stands behind descriptors 1 and 2 */

static const void *in_job(uint64_t offset)
{
    return at(JOB_START + offset);
}

void kernel_main(void)
{
    memory_start();
    memory_protect(JOB_START, SECTOR, PROT_WRITE);
    disk_read(at(JOB_START), 0, 1);
    memory_protect(JOB_START, JOB->size, PROT_WRITE);
    disk_read(at(JOB_START), 0, JOB->size / SECTOR);
    memory_protect(JOB_START, JOB->size, PROT_READ);

    const job_segment *segment = in_job(JOB->segments);
    for (uint64_t i = 0; i < JOB->segment_count; i++, segment++) {
        if (segment->data_size == 0 && segment->protection == PROT_WRITE) /* the stack: no zeros */
            memory_protect(segment->address, segment->size, PROT_WRITE);
        else
            memory_map(segment->address, segment->size, segment->protection, in_job(segment->data),
                       segment->data_size);
    }
    uint32_t enabled, high;
    __asm__ volatile("xgetbv" : "=a"(enabled), "=d"(high) : "c"(0));
    __asm__ volatile("xsetbv" : : "a"(enabled & (uint32_t)JOB->xcr0), "d"(high), "c"(0));

    descriptors[0].file = in_job(JOB->files);
    descriptors[1].file = descriptors[2].file = &output;
    enter_program(JOB->entry, JOB->stack);
}

void kernel_fault(uint64_t vector, uint64_t rip, uint64_t address)
{
    const uint64_t fault[] = {vector, rip, address};
    log_end(LOG_FAULT, fault, sizeof fault);
}

static const job_file *find_file(const char *path)
{
    const job_file *files = in_job(JOB->files);
    for (uint64_t i = 1; i < JOB->file_count; i++) {
        const char *name = in_job(files[i].name);
        for (size_t k = 0; name[k] == path[k]; k++)
            if (name[k] == 0)
                return &files[i];
    }
    return NULL;
}

static long open_file(const char *path, uint64_t flags)
{
    if ((flags & O_ACCMODE) != O_RDONLY)
        return -EROFS;
    const job_file *file = find_file(path);
    if (!file)
        return -ENOENT;
    for (long fd = 3; fd < DESCRIPTORS; fd++) {
        if (!descriptors[fd].file) {
            descriptors[fd] = (descriptor){file, 0};
            return fd;
        }
    }
    return -EMFILE;
}

static long stat_file(const job_file *file, struct stat *status)
{
    if (!file)
        return -ENOENT;
    clear(status, sizeof *status);
    status->st_ino = (uint64_t)file; /* ld.so tells libraries apart by it */
    status->st_nlink = 1;
    status->st_mode = file == &output ? S_IFIFO | 0600 : S_IFREG | 0555;
    status->st_size = (off_t)file->size;
    status->st_blksize = PAGE;
    return 0;
}

static uint64_t bytes_after(const job_file *file, uint64_t position)
{
    return file->size - least(position, file->size);
}

static long read_file(const job_file *file, void *to, uint64_t size, uint64_t position)
{
    size = least(size, bytes_after(file, position));
    copy(to, in_job(file->data + position), size);
    return (long)size;
}

static long seek(descriptor *d, long offset, uint64_t whence)
{
    if (d->file == &output)
        return -ESPIPE;
    offset += (long)(whence == SEEK_CUR ? d->position : whence == SEEK_END ? d->file->size : 0);
    if (offset < 0)
        return -EINVAL;
    d->position = (uint64_t)offset;
    return offset;
}

static long write_pieces(const descriptor *d, const struct iovec *pieces, uint64_t count)
{
    if (d->file != &output)
        return -EBADF;
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        log_write(d == &descriptors[1] ? LOG_STDOUT : LOG_STDERR, pieces[i].iov_base,
                  pieces[i].iov_len);
        total += pieces[i].iov_len;
    }
    return (long)total;
}

static descriptor *find_descriptor(uint64_t fd)
{
    uint32_t index = (uint32_t)fd;
    return index < DESCRIPTORS && descriptors[index].file ? &descriptors[index] : NULL;
}

/* The calls whose first argument is a descriptor. */
static long descriptor_call(long number, const uint64_t a[6])
{
    descriptor *d = find_descriptor(a[0]);
    if (!d)
        return -EBADF;
    switch (number) {
    case SYS_read: {
        long size = read_file(d->file, at(a[1]), a[2], d->position);
        d->position += (uint64_t)size;
        return size;
    }
    case SYS_pread64:
        return read_file(d->file, at(a[1]), a[2], a[3]);
    case SYS_write:
        return write_pieces(d, &(struct iovec){at(a[1]), a[2]}, 1);
    case SYS_writev:
        return write_pieces(d, at(a[1]), a[2]);
    case SYS_lseek:
        return seek(d, (long)a[1], a[2]);
    case SYS_fstat:
        return stat_file(d->file, at(a[1]));
    case SYS_close:
        d->file = NULL;
        return 0;
    default:
        return -ENOTTY;
    }
}

static long map(const uint64_t a[6])
{
    uint64_t address = a[3] & MAP_FIXED ? a[0] : 0;
    if (a[3] & MAP_ANONYMOUS)
        return memory_map(address, a[1], a[2], NULL, 0);
    const descriptor *d = find_descriptor(a[4]);
    if (!d)
        return -EBADF;
    return memory_map(address, a[1], a[2], in_job(d->file->data + a[5]),
                      bytes_after(d->file, a[5]));
}

/* Xorshift from the host's seed: enough for tests, and no source of keys. */
static long fill_random(uint8_t *to, uint64_t size)
{
    static uint64_t state;
    if (state == 0)
        state = JOB->seed | 1;
    for (uint64_t i = 0; i < size; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        to[i] = (uint8_t)(state >> 32);
    }
    return (long)size;
}

/* An instruction takes a nanosecond, on every clock. */
static long read_clock(struct timespec *now)
{
    uint64_t nanoseconds = JOB->time + __builtin_ia32_rdtsc();
    now->tv_sec = (time_t)(nanoseconds / 1000000000);
    now->tv_nsec = (long)(nanoseconds % 1000000000);
    return 0;
}

long system_call(long number, const uint64_t a[6])
{
    switch (number) {
    case SYS_read:
    case SYS_pread64:
    case SYS_write:
    case SYS_writev:
    case SYS_lseek:
    case SYS_fstat:
    case SYS_close:
    case SYS_ioctl:
        return descriptor_call(number, a);
    case SYS_open:
        return open_file(at(a[0]), a[1]);
    case SYS_openat:
        return open_file(at(a[1]), a[2]);
    case SYS_access:
        return find_file(at(a[0])) ? 0 : -ENOENT;
    case SYS_stat:
        return stat_file(find_file(at(a[0])), at(a[1]));
    case SYS_newfstatat:
        if (*(const char *)at(a[1]) == 0)
            return descriptor_call(SYS_fstat, (const uint64_t[6]){a[0], a[2]});
        return stat_file(find_file(at(a[1])), at(a[2]));
    case SYS_readlink:
    case SYS_readlinkat:
        return -ENOENT;
    case SYS_mmap:
        return map(a);
    case SYS_mprotect:
        return memory_protect(a[0], a[1], a[2]);
    case SYS_munmap:
        return memory_unmap(a[0], a[1]);
    case SYS_brk:
        return memory_break(a[0]);
    case SYS_arch_prctl:
        if (a[0] != ARCH_SET_FS)
            return -EINVAL;
        __asm__ volatile("wrmsr" : : "c"(FS_BASE), "a"(a[1]), "d"(a[1] >> 32));
        return 0;
    case SYS_getrandom:
        return fill_random(at(a[0]), a[1]);
    case SYS_clock_gettime:
        return read_clock(at(a[1]));
    case SYS_getpid:
    case SYS_gettid:
    case SYS_set_tid_address:
        return PROCESS_ID;
    case SYS_rt_sigaction:
    case SYS_rt_sigprocmask:
        if (a[2]) /* the old action (handler, flags, restorer, mask) or the old mask */
            clear(at(a[2]), number == SYS_rt_sigaction ? 32 : 8);
        return 0;
    case SYS_futex: /* with one thread, nobody waits */
    case SYS_sched_yield:
        return 0;
    case SYS_kill:
        log_end(LOG_SIGNAL, &a[1], sizeof *a);
    case SYS_tgkill:
        log_end(LOG_SIGNAL, &a[2], sizeof *a);
    case SYS_exit:
    case SYS_exit_group:
        log_end(LOG_EXIT, &a[0], sizeof *a);
    default:
        return -ENOSYS;
    }
}
