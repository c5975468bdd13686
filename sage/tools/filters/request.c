#include "request.h"

enum { MAX_BLOCKS = 32 };

static const char hex_digits[] = "0123456789abcdef";
static size_t line_number;
static void *blocks[MAX_BLOCKS]; /* the memory of the current request */
static size_t block_count;

void complain(const char *complaint)
{
    fprintf(stderr, "driver: line %zu: %s\n", line_number, complaint);
    exit(2);
}

void *allocate(size_t size)
{
    void *block = NULL;
    require(block_count < MAX_BLOCKS && !posix_memalign(&block, VELU8_ALIGNMENT, size ? size : 1),
            "out of memory");
    blocks[block_count++] = block;
    return memset(block, 0xa5, size);
}

static unsigned nibble(char digit)
{
    const char *found = strchr(hex_digits, digit);
    require(found && digit, "an operand is not whole bytes of lower-case hex");
    return (unsigned)(found - hex_digits);
}

static bytes parse_hex(const char *text)
{
    size_t size = strcmp(text, "-") == 0 ? 0 : (strlen(text) + 1) / 2;
    uint8_t *data = allocate(size);
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)(nibble(text[2 * i]) << 4 | nibble(text[2 * i + 1]));
    return (bytes){data, size};
}

void print_hex(const uint8_t *data, size_t size)
{
    fputs(size ? " " : " -", stdout);
    for (size_t i = 0; i < size; i++) {
        putchar(hex_digits[data[i] >> 4]);
        putchar(hex_digits[data[i] & 15]);
    }
}

uint32_t number(bytes operand)
{
    uint32_t value = 0;
    require(operand.size <= sizeof value, "a number has more than four bytes");
    memcpy(&value, operand.data, operand.size);
    return value;
}

void print_statuses(const velu8_status *each, size_t count)
{
    uint8_t *statuses = allocate(count);
    for (size_t i = 0; i < count; i++)
        statuses[i] = (uint8_t)each[i];
    print_hex(statuses, count);
}

unsigned digit(const char *text)
{
    require(text[0] >= '0' && text[0] <= '9' && text[1] == '\0', "DEGREE and K are one digit");
    return (unsigned)(text[0] - '0');
}

static request parse(char *line)
{
    const char *blank = " \t\r\n";
    char *operation = strtok(line, blank);
    request q = {operation, strtok(NULL, blank), .alias = NO_ALIAS};
    q.options = strtok(NULL, blank);
    require(operation && q.subject && q.options,
            "a request is OPERATION SUBJECT OPTIONS OPERAND...");
    char *at = strchr(operation, '@');
    if (at) {
        *at = '\0';
        q.alias = digit(at + 1);
        require(q.alias < MAX_OPERANDS, "the result cannot overwrite that operand");
    }
    for (const char *word = strtok(NULL, blank); word; word = strtok(NULL, blank)) {
        require(q.count < MAX_OPERANDS, "wrong number of operands");
        q.operands[q.count++] = parse_hex(word);
    }
    return q;
}

void serve_each_line(void (*serve)(const request *q))
{
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        line_number++;
        const request q = parse(line);
        serve(&q);
        putchar('\n');
        while (block_count)
            free(blocks[--block_count]);
    }
    free(line);
    require(!ferror(stdin) && fflush(stdout) == 0, "input or output failed");
}
