/* The loop of a server that verifies signatures of SQIsign.  It takes whatever requests have queued
 * up as one batch, so the busier it is, the fuller the lanes are.
 *
 * Standard input stands in for the network.  A request is a line with a key, a signature and a
 * message, in hexadecimal and separated by spaces.  An empty line means that the queue is empty.
 *
 *   verify_server SQIsign_p324_3 < examples/requests.txt */
#include "example.h"

#include <ctype.h>

enum { MOST = 64, THREADS = 4 };

static const velu8_sqisign *set;
static velu8_pool *pool;

/* Keys and signatures lie back to back.  A message stays in the buffer that it arrived in. */
static struct {
    size_t count;
    uint8_t keys[MOST * VELU8_SQIsign_p664_17_PUBLICKEYBYTES];
    uint8_t signatures[MOST * VELU8_SQIsign_p664_17_BYTES];
    const uint8_t *messages[MOST];
    size_t message_bytes[MOST], numbers[MOST];
    char *buffers[MOST];
    size_t capacities[MOST];
} queue;

/* Decodes up to `most` bytes of the next word, and returns how many.  It may write over them. */
static size_t read_word(uint8_t *bytes, size_t most, char **text)
{
    size_t count = 0;
    char *at = *text + strspn(*text, " \t");
    for (; count < most && isxdigit((uint8_t)at[0]) && isxdigit((uint8_t)at[1]); at += 2)
        bytes[count++] = (uint8_t)strtoul((char[]){at[0], at[1], 0}, NULL, 16);
    *text = at;
    return count;
}

static int read_exactly(uint8_t *bytes, size_t count, char **text)
{
    return read_word(bytes, count, text) == count && (!**text || isspace((uint8_t)(*text)[0]));
}

/* The library takes keys and signatures of the set's sizes, so the server checks those. */
static int enqueue(char *line, const char *end, size_t number)
{
    const size_t k = queue.count, pk = velu8_sqisign_pk_bytes(set);
    const size_t signature = velu8_sqisign_signature_bytes(set);
    char *text = line;
    if (!read_exactly(queue.keys + k * pk, pk, &text) ||
        !read_exactly(queue.signatures + k * signature, signature, &text))
        return 0;
    queue.messages[k] = (uint8_t *)line;
    queue.message_bytes[k] = read_word((uint8_t *)line, SIZE_MAX, &text);
    if (text + strspn(text, " \t\r\n") != end)
        return 0;
    queue.numbers[queue.count++] = number;
    return 1;
}

/* A bad signature fails alone, and `each` says which. */
static void serve(void)
{
    if (!queue.count)
        return;
    velu8_status each[MOST];
    const velu8_status status =
        velu8_sqisign_verify(set, queue.count, queue.signatures, queue.keys, queue.messages,
                             queue.message_bytes, each, pool);
    if (status != VELU8_ERR_SIGNATURE)
        check(status); /* any other error is the whole call's */
    size_t valid = 0;
    for (size_t k = 0; k < queue.count; k++)
        if (each[k] == VELU8_OK)
            valid++;
        else
            printf("line %zu refused: %s\n", queue.numbers[k], velu8_strerror(each[k]));
    printf("batch of %zu: %zu valid\n", queue.count, valid);
    fflush(stdout);
    queue.count = 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: verify_server SQIsign_p324_3 < examples/requests.txt\n", stderr);
        return 2;
    }
    check(velu8_sqisign_find(&set, argv[1]));
    check(velu8_pool_create(&pool, THREADS));

    for (size_t number = 1;; number++) {
        char **line = &queue.buffers[queue.count];
        const ssize_t length = getline(line, &queue.capacities[queue.count], stdin);
        if (length < 0)
            break;
        const int idle = strspn(*line, " \t\r\n") == (size_t)length;
        if (!idle && !enqueue(*line, *line + length, number))
            printf("line %zu refused: not a key, signature and message of this set\n", number);
        if (idle || queue.count == MOST)
            serve();
    }
    serve();

    for (size_t k = 0; k < MOST; k++)
        free(queue.buffers[k]);
    velu8_pool_destroy(pool);
    return ferror(stdin) != 0;
}
