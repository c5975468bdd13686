/* The guest of test_bochs.py: `probe ACTION ARGUMENT...` does one small thing, right or wrong. */
#include <immintrin.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define IFMA __attribute__((target("avx512f,avx512ifma")))
#define AVX512 __attribute__((target("avx512f")))

static long long number(const char *text)
{
    return strtoll(text, NULL, 0);
}

static void echo(char **words)
{
    for (; *words; words++)
        puts(*words);
    const char *value = getenv("PROBE");
    fputs(value ? value : "unset", stderr);
}

static void cat(char **path)
{
    FILE *file = *path ? fopen(*path, "rb") : stdin;
    if (!file)
        exit(2);
    char buffer[20000];
    size_t size;
    do {
        size = fread(buffer, 1, sizeof buffer, file);
        fwrite(buffer, 1, size, stdout);
    } while (size == sizeof buffer);
    fclose(file);
}

static void leave(char **status)
{
    exit((int)number(*status));
}

/* These builtins look at XCR0 as well as CPUID. */
static void features(char **unused)
{
    (void)unused;
    printf("f=%d dq=%d ifma=%d\n", !!__builtin_cpu_supports("avx512f"),
           !!__builtin_cpu_supports("avx512dq"), !!__builtin_cpu_supports("avx512ifma"));
}

/* Prints c + the low half and c + the high half of (a + lane) * b, for each lane. */
IFMA static void ifma(char **abc)
{
    __m512i a = _mm512_set1_epi64(number(abc[0])) + _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
    __m512i b = _mm512_set1_epi64(number(abc[1])), c = _mm512_set1_epi64(number(abc[2]));
    __m512i low = _mm512_madd52lo_epu64(c, a, b), high = _mm512_madd52hi_epu64(c, a, b);
    for (int lane = 0; lane < 8; lane++)
        printf("%lld %lld\n", low[lane], high[lane]);
}

/* Prints (a + lane) * b + c, rounded once, for each lane. */
AVX512 static void fused(char **abc)
{
    __m512d a = _mm512_set1_pd(strtod(abc[0], NULL)) + _mm512_setr_pd(0, 1, 2, 3, 4, 5, 6, 7);
    __m512d b = _mm512_set1_pd(strtod(abc[1], NULL)), c = _mm512_set1_pd(strtod(abc[2], NULL));
    __asm__("vfmadd231pd %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
    for (int lane = 0; lane < 8; lane++)
        printf("%.0f\n", c[lane]);
}

/* Prints a + b and the carry, as ADOX finds them. */
static void adox(char **ab)
{
    long long sum = number(ab[0]);
    unsigned char carry;
    __asm__("test %0, %0; adox %2, %0; seto %1"
            : "+r"(sum), "=q"(carry)
            : "r"(number(ab[1]))
            : "cc");
    printf("%lld %d\n", sum, carry);
}

static void *nothing(void *argument)
{
    return argument;
}

static void thread(char **unused)
{
    pthread_t id;
    exit(pthread_create(&id, NULL, nothing, (void *)unused) ? 3 : 0);
}

/* Prints the address of an instruction and then runs it. */
#define PLANT(instruction, ...)                                                                    \
    do {                                                                                           \
        void *rip;                                                                                 \
        __asm__ volatile("lea 7f(%%rip), %0" : "=r"(rip));                                         \
        printf("%p\n", rip);                                                                       \
        fflush(stdout);                                                                            \
        __asm__ volatile("7: " instruction : : __VA_ARGS__ : "xmm0", "memory");                    \
    } while (0)

static void fault(char **kind)
{
    char *pages = mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, 4096, PROT_NONE);
    if (!strcmp(*kind, "illegal"))
        PLANT("ud2", "r"(0));
    if (!strcmp(*kind, "misaligned"))
        PLANT("vmovdqa64 32(%0), %%zmm0", "r"(pages));
    if (!strcmp(*kind, "null"))
        PLANT("vmovdqa64 (%0), %%zmm0", "r"(NULL));
    if (!strcmp(*kind, "guard"))
        PLANT("vmovdqu64 4040(%0), %%zmm0", "r"(pages));
    if (!strcmp(*kind, "readonly"))
        PLANT("vmovdqa64 %%zmm0, (%0)", "r"(pages));
    if (!strcmp(*kind, "unmasked")) {
        static const double negative[8] = {-1};
        _mm_setcsr(_mm_getcsr() & ~(unsigned)_MM_MASK_INVALID);
        PLANT("vsqrtpd (%0), %%zmm0", "r"(negative));
    }
    if (!strcmp(*kind, "overflow"))
        __asm__ volatile("1: push %rax; jmp 1b");
    if (!strcmp(*kind, "abort"))
        abort();
    if (!strcmp(*kind, "spin"))
        PLANT("jmp 7b", "r"(0));
    if (!strcmp(*kind, "triple"))
        PLANT("lidt (%0); ud2", "r"(pages));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int arguments;
        void (*run)(char **);
    } actions[] = {{"echo", 0, echo},         {"cat", 0, cat},     {"exit", 1, leave},
                   {"features", 0, features}, {"ifma", 3, ifma},   {"fma", 3, fused},
                   {"thread", 0, thread},     {"fault", 1, fault}, {"adox", 2, adox}};
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        if (argc >= 2 + actions[i].arguments && !strcmp(argv[1], actions[i].name)) {
            actions[i].run(argv + 2);
            return 0;
        }
    }
    fputs("probe: unknown action, or too few arguments\n", stderr);
    return 2;
}
