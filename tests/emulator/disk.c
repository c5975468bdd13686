/* The first ATA disk, by polling, and the log on it. */
#include "kernel.h"

enum { DATA = 0x1F0, COUNT = 0x1F2, ADDRESS = 0x1F3, COMMAND = 0x1F7, POWER = 0x8900 };
enum { READ = 0x20, WRITE = 0x30, FAILED = 0x01, WANTS_DATA = 0x08, BUSY = 0x80 };

static void out(uint16_t port, uint64_t value)
{
    __asm__ volatile("outb %0, %1" : : "a"((uint8_t)value), "d"(port));
}

static uint8_t in(uint16_t port)
{
    uint8_t value;
    __asm__ volatile("inb %1, %0" : "=a"(value) : "d"(port));
    return value;
}

static _Noreturn void power_off(void)
{
    for (const char *word = "Shutdown"; *word; word++)
        out(POWER, (uint8_t)*word);
    for (;;)
        __asm__ volatile("hlt");
}

static void await(uint8_t wanted)
{
    uint8_t status = in(COMMAND);
    while (status & BUSY)
        status = in(COMMAND);
    if ((status & (FAILED | WANTS_DATA)) != wanted)
        power_off(); /* run.py reports the log that has no end */
}

static void transfer(uint8_t command, uint64_t address, uint64_t sector, uint64_t count)
{
    for (uint64_t done = 0; done < count; done++) {
        if (done % 128 == 0) {
            uint64_t where = (sector + done) | 0xE0000000; /* linear addressing, first drive */
            out(COUNT, least(count - done, 128));
            for (int i = 0; i < 4; i++)
                out((uint16_t)(ADDRESS + i), where >> 8 * i);
            out(COMMAND, command);
        }
        await(WANTS_DATA);
        uint64_t words = SECTOR / 4;
        if (command == READ)
            __asm__ volatile("rep insl" : "+D"(address), "+c"(words) : "d"(DATA) : "memory");
        else
            __asm__ volatile("rep outsl" : "+S"(address), "+c"(words) : "d"(DATA) : "memory");
    }
    await(0);
}

void disk_read(void *to, uint64_t sector, uint64_t count)
{
    transfer(READ, (uint64_t)to, sector, count);
}

void log_write(log_kind kind, const void *data, uint64_t size)
{
    static struct {
        uint32_t kind, size;
        uint8_t data[16 * SECTOR - 8];
    } record;
    static uint64_t written;

    for (uint64_t done = 0; done < size; done += record.size) {
        record.kind = kind;
        record.size = (uint32_t)least(size - done, sizeof record.data);
        copy(record.data, (const uint8_t *)data + done, record.size);
        uint64_t count = round_up(8 + record.size, SECTOR) / SECTOR;
        transfer(WRITE, (uint64_t)&record, JOB->size / SECTOR + written, count);
        written += count;
    }
}

void log_end(log_kind kind, const void *data, uint64_t size)
{
    log_write(kind, data, size);
    power_off();
}
