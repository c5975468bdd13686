/* Runs the benchmarks of each back end.  The library picks its back end once, so each has a process
 * of its own. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void require(velu8_status status, const char *what)
{
    if (status != VELU8_OK)
        die("%s: %s", what, velu8_strerror(status));
}

void *allocate(size_t size)
{
    void *memory;
    if (posix_memalign(&memory, VELU8_ALIGNMENT, size))
        die("out of memory");
    return memset(memory, 0, size);
}

static void bench_backend(velu8_backend_id backend)
{
    const char *name = velu8_backends[backend].name;
    if (setenv("VELU8_BACKEND", name, 1) || !velu8_backend() || strcmp(velu8_backend(), name) != 0)
        die("the library did not take the back end %s", name);
    race_start();
    if (*options.csidh) {
        bench_own_set(options.csidh);
        return;
    }
    for (size_t k = 0; k < velu8_prime_count; k++) {
        const velu8_field *fp = &velu8_fields[k][0][backend];
        const velu8_field *fp2 = velu8_fields[k][1] ? &velu8_fields[k][1][backend] : NULL;
        if (!passes(options.prime, fp->prime->name))
            continue;
        for (size_t degree = 0; degree < 1U + (fp2 != NULL); degree++) {
            bench_kernels(degree ? fp2 : fp);
            bench_runtime(degree ? fp2 : fp);
        }
        bench_lanes(fp, fp2);
        if (passes(options.field, "fp")) {
            bench_vector_cost(fp);
            bench_csidh(fp);
            bench_degrees(fp);
            bench_phases(fp);
        }
        if (passes(options.field, fp2 ? "fp2" : "fp")) {
            bench_chains(fp2 ? fp2 : fp);
            bench_plans(fp2 ? fp2 : fp);
        }
        if (fp2)
            bench_smooth(fp, fp2);
        if (passes(options.field, "fp2") && fp2) {
            bench_torsion(fp2);
            bench_theta(fp2);
        }
        if (passes(options.field, "fp2") && fp2 && sike_of(fp2->prime, "")) {
            bench_sike(fp2);
            bench_costs(fp2);
        }
    }
}

static void bench_in_child(velu8_backend_id backend)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        bench_backend(backend);
        exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        die("the run on %s failed", velu8_backends[backend].name);
}

int main(int argc, char **argv)
{
    read_options(argc, argv);
    velu8_backend_id chosen[VELU8_BACKENDS];
    size_t count = 0;
    for (velu8_backend_id backend = VELU8_BACKENDS, best; backend-- > 0;) {
        const char *name = velu8_backends[backend].name;
        const velu8_status status = velu8_backend_find(&best, name);
        if (best != backend || !passes(options.backend, name))
            continue;
        if (status == VELU8_OK)
            chosen[count++] = backend;
        else
            fprintf(stderr,
                    "bench: skipping %s, which this CPU cannot run or the build lacks; see `make "
                    "model`\n",
                    name);
    }
    if (count == 0)
        die("BACKEND: this CPU runs none of %s", options.backend);

    race_start();
    report_start();
    for (size_t k = 0; k + 1 < count; k++)
        bench_in_child(chosen[k]);
    bench_backend(chosen[count - 1]);
    report_end();
    return 0;
}
