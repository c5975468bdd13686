/* The CSIDH group action, and key exchange by CSIDH and CTIDH.
 *
 * The quantum security of CSIDH is disputed, most of all below 4,096 bits.  Every set but the
 * dummy-free ones computes dummy isogenies, which fault attacks can find.  docs/security.md says
 * more, and docs/internals/csidh.md what the running time reveals.  The umbrella header's rules for
 * batches and threads hold.  A pool also speeds up a single action, except on 511 bits with the
 * back end "ifma".
 *
 * Keys.  A set has odd primes that divide p + 1, and a secret key is one int8_t exponent per prime,
 * ascending.  A positive one walks isogenies whose kernel lies on the curve, a negative one those
 * of the twist.  A public key or shared secret is the curve y^2 = x^3 + Ax^2 + x, as the b
 * little-endian bytes of A * 2^(8b) mod p.  That is the format of the reference code, CIRCL and
 * highctidh, and not that of the rest of this library.  A shared secret is not hashed: derive keys
 * from it.
 *
 * Errors.  An item fails with the first that applies of VELU8_ERR_RANGE (its public key is p or
 * more), VELU8_ERR_SINGULAR (A = 2 or -2), VELU8_ERR_KEY_SPACE (its secret key is not one of the
 * set's) and VELU8_ERR_ORDINARY.  Every action draws a seed from the system, to choose its points.
 * If that fails, VELU8_ERR_RANDOM is an error of the whole call, and leaves the outputs as they
 * were. */
#ifndef VELU8_CSIDH_H
#define VELU8_CSIDH_H

#include <velu8/field.h>

/* In a built-in set, p + 1 is four times the product of the primes.
 *
 * Five sets share the prime "csidh512", so their public keys work together.  They differ in secret
 * keys:
 *
 *   "ctidh512"            2^256 keys: a bound on the sum of |e| in each batch of primes
 *   "ctidh511"            2^220 keys of that kind; the fastest
 *   "csidh512"            the reference key space, |e| <= 5
 *   "csidh512-oayt"       a bound on |e| for each prime
 *   "csidh512-dummyfree"  a bound on |e| for each prime, and e has the parity of its bound
 *
 * Each of the others has a prime of its own name.  Some of its exponents are always 0:
 *
 *   "ctidh1024"           2^256 keys, bounded in batches
 *   "ctidh2048"           2^220 keys, bounded in batches
 *   "sqale4096"           dummy-free: each of the first 221 exponents is 1 or -1
 *   "sqale9216"           dummy-free: each of the first 332 is
 *
 * A set whose prime is not in the build is VELU8_ERR_NAME.
 * A set is made when it is first found, and is never freed.  On failure *set is NULL. */
typedef struct velu8_csidh velu8_csidh;
VELU8_API velu8_status velu8_csidh_find(const velu8_csidh **set, const char *name);

/* The same without the name.  From the static library, each links no other prime. */
VELU8_API velu8_status velu8_csidh_find_csidh512(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_csidh512_oayt(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_csidh512_dummyfree(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_ctidh511(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_ctidh512(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_ctidh1024(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_ctidh2048(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_sqale4096(const velu8_csidh **set);
VELU8_API velu8_status velu8_csidh_find_sqale9216(const velu8_csidh **set);

/* So many consecutive primes, at least one, and the most that the sum of their |e| may be: 0 to
 * 127.  That is a batch of CTIDH.  With one prime each, they bound the exponents one by one. */
typedef struct {
    uint32_t primes, bound;
} velu8_csidh_bound;

/* A set of one's own, over an Fp with p = 3 mod 4, which must outlive it.  The ells are one or more
 * odd primes below 2^24 that divide p + 1, ascending.  The cofactor is free, and they may divide it
 * too.  The bounds cover them in order.  A public key has velu8_field_bytes bytes.  The set
 * computes dummy isogenies, and nothing checks that it is secure.
 *
 * Curves.  A = 0 is the base curve, and -A is the twist of A, so negating a key negates its public
 * A.  Validation accepts exactly the supersingular A, and the action takes each of them.  For
 * p = 3 mod 8 they are the curves whose ring over Fp is Z[sqrt(-p)], each once.  For p = 7 mod 8,
 * those are the ones with A^2 - 4 no square.  The others have the maximal order for their ring, and
 * two A each: the action maps (0, 0) to (0, 0), and keeps the two kinds apart.  So a public key is
 * always of the first kind, all of which the ells reach only if they generate the class group.
 *
 * The status is the first that applies of VELU8_ERR_ARGUMENT, VELU8_ERR_CSIDH_FIELD,
 * VELU8_ERR_ELL_COMPOSITE, VELU8_ERR_ELL_REPEATED, VELU8_ERR_ELL_UNSUPPORTED, VELU8_ERR_CSIDH_ELLS
 * and VELU8_ERR_CSIDH_BOUNDS, unless it is VELU8_ERR_MEMORY.  On failure *set is NULL. */
VELU8_API velu8_status velu8_csidh_create(velu8_csidh **set, const velu8_field *field,
                                          const uint32_t *ells, size_t count,
                                          const velu8_csidh_bound *bounds, size_t bound_count);

/* No call may be using the set.  NULL and the built-in sets are ignored. */
VELU8_API void velu8_csidh_destroy(velu8_csidh *set);

/* Sizes in bytes, per item.  That of a secret key is also the number of primes.  That of a public
 * key is also that of a shared secret and of a plain A. */
VELU8_API size_t velu8_csidh_sk_bytes(const velu8_csidh *set);
VELU8_API size_t velu8_csidh_pk_bytes(const velu8_csidh *set);

/* The prime that goes with an exponent, or 0 past the last. */
VELU8_API uint32_t velu8_csidh_ell(const velu8_csidh *set, size_t index);

/* ---- Key exchange, in constant time */

/* Secret keys, uniform in the set's key space, from the system's randomness.  After
 * VELU8_ERR_RANDOM every exponent is -128, which no key space holds. */
VELU8_API velu8_status velu8_csidh_keygen(const velu8_csidh *set, size_t count, int8_t *sk);

/* The same from the caller's source, which fills `bytes` and returns 0, or else fails.  It is
 * called on the calling thread, once for each key.  Given bytes make the same key in every release
 * and on every back end: docs/formats.md states the mapping. */
typedef int velu8_random_source(void *context, uint8_t *bytes, size_t count);
VELU8_API velu8_status velu8_csidh_keygen_from(const velu8_csidh *set, size_t count, int8_t *sk,
                                               velu8_random_source *source, void *context);

/* The keys that highctidh's csidh_private_withrng makes from the same source, one after another,
 * read in the same calls.  The time shows only which tries were rejected.  1,024 rejections in a
 * row give VELU8_ERR_RANDOM, as a failing source does.  Any set but the four named "ctidh..." gives
 * VELU8_ERR_NOT_CTIDH, and leaves sk as it was. */
VELU8_API velu8_status velu8_csidh_keygen_highctidh(const velu8_csidh *set, size_t count,
                                                    int8_t *sk, velu8_random_source *source,
                                                    void *context);

/* pk = the action of sk on the curve A = 0. */
VELU8_API velu8_status velu8_csidh_public(const velu8_csidh *set, size_t count, uint8_t *pk,
                                          const int8_t *sk, velu8_status *each, velu8_pool *pool);

/* An item passes if it encodes a supersingular curve.  This needs no random source.  Any other
 * passes with a chance below 2^-200, over a hash of its bytes, and never if p < 2^12. */
VELU8_API velu8_status velu8_csidh_validate(const velu8_csidh *set, size_t count, const uint8_t *pk,
                                            velu8_status *each, velu8_pool *pool);

/* ss = the action of sk on pk, which is validated first.  A failed item gets random bytes. */
VELU8_API velu8_status velu8_csidh_shared(const velu8_csidh *set, size_t count, uint8_t *ss,
                                          const uint8_t *pk, const int8_t *sk, velu8_status *each,
                                          velu8_pool *pool);

/* ---- The action, for other protocols.  A failed item gets bytes 0xff. */

/* result = the action of sk on a curve that is known to be valid, in constant time.  The curve may
 * be secret too.  An ordinary one still fails, but perhaps after sk has been used on it. */
VELU8_API velu8_status velu8_csidh_action(const velu8_csidh *set, size_t count, uint8_t *result,
                                          const uint8_t *pk, const int8_t *sk, velu8_status *each,
                                          velu8_pool *pool);

/* The same for PUBLIC exponents, one per prime, whatever the set's key space.  The time reveals
 * them, and grows in proportion to them.  pk is validated first. */
VELU8_API velu8_status velu8_csidh_action_vartime(const velu8_csidh *set, size_t count,
                                                  uint8_t *result, const uint8_t *pk,
                                                  const int32_t *exponents, velu8_status *each,
                                                  velu8_pool *pool);

/* ---- Conversions, in constant time */

/* Between a public key or shared secret and A as an element of Fp, which the rest of the library
 * takes.  An item fails only with VELU8_ERR_RANGE, and then gets bytes 0xff. */
VELU8_API velu8_status velu8_csidh_pk_to_a(const velu8_csidh *set, size_t count, uint8_t *a,
                                           const uint8_t *pk, velu8_status *each);
VELU8_API velu8_status velu8_csidh_pk_from_a(const velu8_csidh *set, size_t count, uint8_t *pk,
                                             const uint8_t *a, velu8_status *each);

/* Between a secret key and the packed one of the reference code and CIRCL: two's-complement
 * nibbles, the high one of each byte first, in (velu8_csidh_sk_bytes + 1) / 2 bytes per item; a
 * spare nibble is written as 0 and not read.  The buffers may not overlap.  An item fails with
 * VELU8_ERR_KEY_SPACE if it is not one of the set's keys, or has an exponent outside [-7, 7].  Its
 * exponents then become -8 as nibbles and -128 as bytes, so that it fails wherever it is used. */
VELU8_API velu8_status velu8_csidh_sk_to_nibbles(const velu8_csidh *set, size_t count,
                                                 uint8_t *nibbles, const int8_t *sk,
                                                 velu8_status *each);
VELU8_API velu8_status velu8_csidh_sk_from_nibbles(const velu8_csidh *set, size_t count, int8_t *sk,
                                                   const uint8_t *nibbles, velu8_status *each);

#endif
