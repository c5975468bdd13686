/* The driver's operations on the library's own SHAKE256.  Lists are of 16-bit numbers.
 *
 *   shake - - COUNT LENGTHS PARTS SIZES    -> COUNT digests
 *   shake256[@0] - - MESSAGE SIZE          -> its digest
 *
 * LENGTHS and PARTS have the first part of each of COUNT messages, then the second, and so on.  The
 * digests are squeezed in pieces of SIZES. */
#include "c/base/shake.h"
#include "request.h"

static size_t entry(bytes list, size_t k)
{
    return number((bytes){list.data + 2 * k, 2});
}

static void run_lanes(const request *q)
{
    require(q->count == 4, "wrong number of operands");
    const bytes lengths = q->operands[1], parts = q->operands[2], sizes = q->operands[3];
    const size_t count = number(q->operands[0]);
    require(count >= 1 && count <= VELU8_LANES && lengths.size % (2 * count) == 0,
            "there are 1 to 8 messages, with a length for each part");
    velu8_backend_id backend;
    require(velu8_backend_choose(&backend) == VELU8_OK, "there is no back end");

    velu8_shake shake;
    velu8_shake_init(&shake, backend, count);
    for (size_t k = 0, used = 0; k < lengths.size / 2;) {
        velu8_bytes row[VELU8_LANES];
        for (size_t lane = 0; lane < count; used += row[lane++].length)
            row[lane] = (velu8_bytes){parts.data + used, entry(lengths, k++)};
        require(used <= parts.size, "the parts are too short");
        velu8_shake_absorb(&shake, row);
    }

    size_t size = 0;
    for (size_t k = 0; k < sizes.size / 2; k++)
        size += entry(sizes, k);
    uint8_t *digests = allocate(count * size), *next[VELU8_LANES];
    for (size_t k = 0, done = 0; k < sizes.size / 2; done += entry(sizes, k++)) {
        for (size_t lane = 0; lane < count; lane++)
            next[lane] = digests + lane * size + done;
        velu8_shake_squeeze(&shake, next, entry(sizes, k));
    }
    printf("0");
    print_hex(digests, count * size);
}

static void run_one(const request *q)
{
    require(q->count == 2, "wrong number of operands");
    const bytes message = q->operands[0];
    const size_t size = number(q->operands[1]);
    require(q->alias == NO_ALIAS || (q->alias == 0 && size <= message.size),
            "the result cannot overwrite that operand");
    uint8_t *digest = q->alias == NO_ALIAS ? allocate(size) : message.data;
    velu8_shake256(digest, size, message.data, message.size);
    printf("0");
    print_hex(digest, size);
}

bool serve_shake(const request *q)
{
    if (strcmp(q->operation, "shake") == 0)
        run_lanes(q);
    else if (strcmp(q->operation, "shake256") == 0)
        run_one(q);
    else
        return false;
    return true;
}
