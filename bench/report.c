/* Prints figures, as a table or as JSON. */
#include <cpuid.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "bench.h"

#define LABELS "%-8s %-7s %-6s %-18s %-18s"

static size_t *rows; /* printed so far, by any of the processes */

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

void report_start(void)
{
    rows = mmap(NULL, sizeof *rows, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (rows == MAP_FAILED)
        die("out of memory");
}

static void print_heading(void)
{
    if (options.json) {
        printf("{\"method\": \"measured\", \"cpu\": \"%s\", \"version\": \"%s\", \"rounds\": %u, "
               "\"cycles\": \"%s\", \"rows\": [",
               cpu_name(), velu8_version(), options.rounds,
               cycles_are_counted() ? "counted" : "estimated");
        return;
    }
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

static void print_ratio(const char *key, const contender *c, const contender *other)
{
    if (!other || !other->run || other == c) {
        if (!options.json)
            printf(" %11s", "-");
        return;
    }
    double scale = (double)c->items / other->items;
    double minimum = scale * other->minimum / c->minimum;
    double median = scale * other->median / c->median;
    if (options.json)
        printf(", \"%s\": {\"minimum\": %.3f, \"median\": %.3f}", key, minimum, median);
    else
        printf(" %5.2f/%-5.2f", minimum, median);
}

static void print_row(const subject *about, const contender *c)
{
    const char *format =
        options.json ? "\n{\"prime\": \"%s\", \"backend\": \"%s\", \"field\": \"%s\", "
                       "\"name\": \"%s\", \"variant\": \"%s\", \"items\": %u, \"threads\": %u, "
                       "\"minimum\": %.1f, \"median\": %.1f, \"cycles\": %.1f, \"per_item\": %.1f"
                     : LABELS " %5u %7u %11.0f %11.0f %11.0f %11.1f";
    const char *variant = c == about->peer && !c->variant ? "PQCrypto-SIDH" : c->variant;
    printf(format, about->field->prime->name, velu8_backend_name(about->field->backend),
           about->layout, about->name,
           variant        ? variant
           : options.json ? ""
                          : "-",
           c->items, c->threads, c->minimum, c->median, c->cycles, c->minimum / c->items);
    print_ratio("vs_peer", c, about->peer);
    print_ratio("gain", c, c->baseline);
    if (c->threads > 1 && about->control > 0)
        printf(options.json ? ", \"control\": %.3f" : " %7.2f", about->control);
    else if (!options.json)
        printf(" %7s", "-");
    if (c->default_cost)
        printf(options.json ? ", \"default\": %u" : "  (default %u)", c->default_cost);
    putchar(options.json ? '}' : '\n');
}

void report(const subject *about, const contender *contenders, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (!contenders[k].run)
            continue;
        if ((*rows)++ == 0)
            print_heading();
        else if (options.json)
            putchar(',');
        print_row(about, &contenders[k]);
    }
    fflush(stdout);
}

void report_end(void)
{
    if (*rows == 0)
        die("the filters leave nothing to measure");
    if (options.json)
        puts("\n]}");
    if (fflush(stdout) || ferror(stdout))
        die("cannot write the report");
}
