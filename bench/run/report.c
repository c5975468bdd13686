/* Prints figures, as a table or as JSON. */
#include <cpuid.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "bench.h"

#define LABELS "%-8s %-7s %-6s %-18s %-18s"

static size_t *rows; /* printed so far, by any of the processes */
static FILE *record;

static const char *cpu_name(void)
{
    static unsigned words[13];
    for (size_t k = 0; k < 3; k++)
        __get_cpuid(0x80000002 + (unsigned)k, &words[4 * k], &words[4 * k + 1], &words[4 * k + 2],
                    &words[4 * k + 3]);
    char *name = (char *)words;
    for (char *c = name; *c; c++)
        if (!isprint((unsigned char)*c) || *c == '"' || *c == '\\')
            *c = ' ';
    for (size_t end = strlen(name); end > 0 && name[end - 1] == ' '; end--)
        name[end - 1] = 0;
    return name + strspn(name, " ");
}

/* A prime that is given at run time has no name. */
static const char *prime_label(const velu8_field *field)
{
    return field->prime->name ? field->prime->name : "own";
}

void report_start(void)
{
    rows = mmap(NULL, sizeof *rows, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (rows == MAP_FAILED)
        die("out of memory");
    if (*options.record && !(record = fopen(options.record, "w")))
        die("--record: cannot write %s", options.record);
}

typedef struct {
    bool exists;
    double minimum, median;
} ratio;

/* The other's time over this one's, per item. */
static ratio ratio_to(const contender *c, const contender *other)
{
    if (!other || !other->run || other == c)
        return (ratio){0};
    const double scale = (double)c->items / other->items;
    return (ratio){true, scale * other->minimum / c->minimum, scale * other->median / c->median};
}

static bool has_control(const subject *about, const contender *c)
{
    return c->threads > 1 && about->control > 0;
}

/* ---- JSON */

static void write_ratio(FILE *file, const char *key, ratio r)
{
    if (r.exists)
        fprintf(file, ", \"%s\": {\"minimum\": %.3f, \"median\": %.3f}", key, r.minimum, r.median);
}

static void write_row(FILE *file, const subject *about, const contender *c)
{
    if (*rows == 0)
        fprintf(file,
                "{\"method\": \"measured\", \"cpu\": \"%s\", \"version\": \"%s\", \"rounds\": %u, "
                "\"cycles\": \"%s\", \"rows\": [",
                cpu_name(), velu8_version(), options.rounds,
                cycles_are_counted() ? "counted" : "estimated");
    fprintf(file,
            "%s\n{\"prime\": \"%s\", \"backend\": \"%s\", \"field\": \"%s\", \"name\": \"%s\", "
            "\"variant\": \"%s\", \"items\": %u, \"threads\": %u, \"minimum\": %.1f, "
            "\"median\": %.1f, \"quartiles\": [%.1f, %.1f], \"cycles\": %.1f, \"per_item\": %.1f",
            *rows ? "," : "", prime_label(about->field), velu8_backends[about->field->backend].name,
            about->layout, about->name, c->variant ? c->variant : "", c->items, c->threads,
            c->minimum, c->median, c->quartiles[0], c->quartiles[1], c->cycles,
            c->minimum / c->items);
    write_ratio(file, "vs_peer", ratio_to(c, about->peer));
    write_ratio(file, "gain", ratio_to(c, c->baseline));
    if (has_control(about, c))
        fprintf(file, ", \"control\": %.3f", about->control);
    if (c->default_cost)
        fprintf(file, ", \"default\": %u", c->default_cost);
    fputc('}', file);
}

/* ---- The table */

static void print_heading(void)
{
    printf(
        "velu8 %s, measured on %s, in %u interleaved rounds.\n"
        "  minimum, median  TSC ticks per call; per item is the minimum's share\n"
        "  cycles           core cycles of the fastest call, %s\n"
        "  vs peer          the peer's time over ours, per item: by minimum / by median\n"
        "  gain             the same against one thread, or against the first of several variants\n"
        "  control          the gain of two independent threads during the same rounds\n\n",
        velu8_version(), cpu_name(), options.rounds,
        cycles_are_counted() ? "counted by perf_event on the calling thread"
                             : "estimated from a chain of additions");
    printf(LABELS " %5s %7s %11s %11s %11s %11s %11s %11s %7s\n", "prime", "backend", "field",
           "name", "variant", "items", "threads", "minimum", "median", "cycles", "per item",
           "vs peer", "gain", "control");
}

static void print_ratio(ratio r)
{
    if (r.exists)
        printf(" %5.2f/%-5.2f", r.minimum, r.median);
    else
        printf(" %11s", "-");
}

static void print_row(const subject *about, const contender *c)
{
    if (*rows == 0)
        print_heading();
    printf(LABELS " %5u %7u %11.0f %11.0f %11.0f %11.1f", prime_label(about->field),
           velu8_backends[about->field->backend].name, about->layout, about->name,
           c->variant ? c->variant : "-", c->items, c->threads, c->minimum, c->median, c->cycles,
           c->minimum / c->items);
    print_ratio(ratio_to(c, about->peer));
    print_ratio(ratio_to(c, c->baseline));
    if (has_control(about, c))
        printf(" %7.2f", about->control);
    else
        printf(" %7s", "-");
    if (c->default_cost)
        printf("  (default %u)", c->default_cost);
    putchar('\n');
}

/* ---- Both */

/* Before a fork, and before a child ends, nothing may wait in a buffer. */
static void flush(void)
{
    if (fflush(NULL) || ferror(stdout))
        die("cannot write the report");
}

void report(const subject *about, const contender *contenders, size_t count)
{
    for (const contender *c = contenders; c < contenders + count; c++) {
        if (!c->run)
            continue;
        if (options.json)
            write_row(stdout, about, c);
        else
            print_row(about, c);
        if (record)
            write_row(record, about, c);
        ++*rows;
    }
    flush();
}

void report_end(void)
{
    if (*rows == 0)
        die("the filters leave nothing to measure");
    if (options.json)
        puts("\n]}");
    if (record)
        fputs("\n]}\n", record);
    flush();
}
