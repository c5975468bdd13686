/* Arithmetic in Fp and Fp2, eight lanes at a time, or fewer with velu8_field_with_lanes.
 *
 * No call here allocates.  Any sequence of calls is valid, and a result may alias any operand.
 * Bit k of a mask is lane k.  Calls that return no status do not check their pointers. */
#ifndef VELU8_FIELD_H
#define VELU8_FIELD_H

#include <velu8/core.h>

#define VELU8_LANES 8
#define VELU8_ALIGNMENT 64

/* The names of the primes that the library was built with, from index 0; NULL past the last. */
VELU8_API const char *velu8_prime_name(size_t index);

/* prime: such a name, like "p434".  degree: 1 for Fp, or 2 for Fp2, which needs p = 3 mod 4.
 * Such a field is static and is never freed.  On failure *field is NULL. */
typedef struct velu8_field velu8_field;
VELU8_API velu8_status velu8_field_find(const velu8_field **field, const char *prime,
                                        unsigned degree);

/* The direct accessor of one prime: VELU8_DECLARE_PRIME(p434); declares velu8_field_find_p434,
 * which is velu8_field_find without the name.  From the static library, it links no other prime. */
#define VELU8_DECLARE_PRIME(name)                                                                  \
    VELU8_API velu8_status velu8_field_find_##name(const velu8_field **field, unsigned degree)

/* The field of any prime from 5 to 2^9216, which is little-endian in `bytes` bytes and is public.
 * It serves wherever a field does, and must outlive whatever is made from it.  A prime of the build
 * gets its tuned kernels, and any other must pass the Baillie-PSW test.  `degree` is as above.
 *
 * Bad input gives the first that applies of VELU8_ERR_ARGUMENT, _FIELD_DEGREE, _PRIME_SIZE,
 * _PRIME_EVEN, _NO_RUNTIME, _PRIME_COMPOSITE and _NO_FP2.  On failure *field is NULL. */
VELU8_API velu8_status velu8_field_create(velu8_field **field, const uint8_t *p, size_t bytes,
                                          unsigned degree);

/* NULL, the build's own fields and those with fewer lanes are ignored. */
VELU8_API void velu8_field_destroy(velu8_field *field);

/* The same field with 1, 2, 4 or 8 lanes, for callers with fewer than eight items.  It lives as
 * long as `field`.  Other lanes give VELU8_ERR_ARGUMENT, and on failure *result is NULL.
 *
 * Every call of this header and <velu8/curve.h> takes it, with "eight" and 8 read as its lanes, and
 * runs on the fastest layout for that many.  Its vectors have their own size, and do not mix with
 * those of other lanes.  Bits of a mask past its lanes are ignored in an argument, and zero in a
 * result.  Calls on bytes choose their layouts by their count, and treat all such fields alike. */
VELU8_API velu8_status velu8_field_with_lanes(const velu8_field **result, const velu8_field *field,
                                              unsigned lanes);

/* 8, unless the field comes from velu8_field_with_lanes. */
VELU8_API unsigned velu8_field_lanes(const velu8_field *field);

/* The bits of p, and p itself, little-endian in ceil(bits/8) bytes. */
VELU8_API size_t velu8_field_bits(const velu8_field *field);
VELU8_API void velu8_field_prime(const velu8_field *field, uint8_t *p);

/* The bytes of one encoded element. */
VELU8_API size_t velu8_field_bytes(const velu8_field *field);

/* The most stack that any call on this field takes: at most 64 KiB up to 1,024 bits. */
VELU8_API size_t velu8_stack_bytes(const velu8_field *field);

/* Zeroes what earlier calls on this field may have left on this thread's stack, below the caller's
 * frame, and in its registers.  Every call that takes secrets ends with this, except those of this
 * header and <velu8/curve.h> that take a few multiplications at most: call it after a run of those.
 * docs/security.md lists them. */
VELU8_API void velu8_wipe(const velu8_field *field);

/* Eight elements in the back end's own layout: velu8_vec_size() bytes of the caller's memory,
 * aligned to 64.  The size is a multiple of 64.  memcpy copies a vector, but its bytes mean nothing
 * to another process, and equal elements may differ in them. */
typedef struct velu8_vec velu8_vec;
VELU8_API size_t velu8_vec_size(const velu8_field *field);

/* Decodes `lanes` elements, 0 to 8, and zeroes the other lanes.  An element with a coordinate of p
 * or more becomes zero and gives VELU8_ERR_RANGE; the other lanes are loaded all the same. */
VELU8_API velu8_status velu8_load(const velu8_field *field, velu8_vec *r, const uint8_t *bytes,
                                  size_t lanes);

/* Encodes the first `lanes` elements; more than 8 counts as 8. */
VELU8_API void velu8_store(const velu8_field *field, uint8_t *bytes, const velu8_vec *a,
                           size_t lanes);

VELU8_API void velu8_add(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                         const velu8_vec *b);
VELU8_API void velu8_sub(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                         const velu8_vec *b);
VELU8_API void velu8_neg(const velu8_field *field, velu8_vec *r, const velu8_vec *a);
VELU8_API void velu8_mul(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                         const velu8_vec *b);
VELU8_API void velu8_sqr(const velu8_field *field, velu8_vec *r, const velu8_vec *a);

/* r = that integer in every lane; r = factor * a; r = a/2.  The integers are public, and cost up to
 * two sums for each bit. */
VELU8_API void velu8_set_int(const velu8_field *field, velu8_vec *r, int64_t value);
VELU8_API void velu8_mul_int(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                             int32_t factor);
VELU8_API void velu8_half(const velu8_field *field, velu8_vec *r, const velu8_vec *a);

/* For a = re + im i, r = re - im i; r = re; r = im.  Over Fp, im is 0. */
VELU8_API void velu8_conj(const velu8_field *field, velu8_vec *r, const velu8_vec *a);
VELU8_API void velu8_re(const velu8_field *field, velu8_vec *r, const velu8_vec *a);
VELU8_API void velu8_im(const velu8_field *field, velu8_vec *r, const velu8_vec *a);

/* r = a^k, and 0^0 = 1.  k is public, and serves every lane: the low `bits` bits of one
 * little-endian integer of ceil(bits/8) bytes. */
VELU8_API void velu8_pow(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                         const uint8_t *exponent, size_t bits);

/* r = 1/a; 0 gives 0. */
VELU8_API void velu8_inv(const velu8_field *field, velu8_vec *r, const velu8_vec *a);

/* Returns the lanes that are squares, 0 among them.  Their root is the one whose first non-zero
 * coordinate (re, then im) is even.  The other lanes of r become zero. */
VELU8_API uint8_t velu8_sqrt(const velu8_field *field, velu8_vec *r, const velu8_vec *a);

/* Each returns the lanes of which it holds. */
VELU8_API uint8_t velu8_is_square(const velu8_field *field, const velu8_vec *a);
VELU8_API uint8_t velu8_is_zero(const velu8_field *field, const velu8_vec *a);
VELU8_API uint8_t velu8_equal(const velu8_field *field, const velu8_vec *a, const velu8_vec *b);

/* r = a in the lanes of the mask, b in the others. */
VELU8_API void velu8_select(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                            const velu8_vec *b, uint8_t mask);

/* Exchanges a and b in the lanes of the mask. */
VELU8_API void velu8_cswap(const velu8_field *field, velu8_vec *a, velu8_vec *b, uint8_t mask);

/* Lane k of r = lane (from[k] mod 8) of a.  There are eight indices, which may be secret. */
VELU8_API void velu8_permute(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                             const uint8_t *from);

/* Every lane of r = lane (lane mod 8) of a. */
VELU8_API void velu8_broadcast(const velu8_field *field, velu8_vec *r, const velu8_vec *a,
                               unsigned lane);

#endif
