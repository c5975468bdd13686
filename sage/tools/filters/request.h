/* The driver's protocol.
 *
 *   request:  OPERATION[@K] SUBJECT OPTIONS OPERAND...
 *   reply:    NUMBER RESULT...
 *
 * Each takes one line.  Operands and results are the API's bytes in hex, or "-" for none; numbers
 * among them are little-endian.  NUMBER is the call's status or mask in decimal, else 0.  With @K
 * the first result overwrites operand K.  A prime or set that is not found gets its status as the
 * whole reply.  A malformed request ends the program with status 2. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <velu8.h>

enum { MAX_OPERANDS = 7, MAX_RESULTS = 2, NO_ALIAS = MAX_OPERANDS };

typedef struct {
    uint8_t *data;
    size_t size;
} bytes;

typedef struct {
    const char *operation, *subject;
    char *options;
    size_t alias;
    size_t count;
    bytes operands[MAX_OPERANDS];
} request;

/* `serve` prints a reply, without the end of its line. */
void serve_each_line(void (*serve)(const request *q));

/* batches.c and shake.c.  False if the operation is not theirs. */
bool serve_batch(const request *q);
bool serve_shake(const request *q);

_Noreturn void complain(const char *complaint);

static inline void require(bool condition, const char *complaint)
{
    if (!condition)
        complain(complaint);
}

/* It lasts until the reply is complete.  It has exactly `size` bytes, so that a memory checker sees
 * an overrun, of a value that no call expects. */
void *allocate(size_t size);

void print_hex(const uint8_t *data, size_t size);
void print_statuses(const velu8_status *each, size_t count); /* a byte for each */
uint32_t number(bytes operand);
unsigned digit(const char *text);
