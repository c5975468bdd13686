/* The CSIDH group action, and key exchange by CSIDH and CTIDH.
 *
 * The quantum security of CSIDH is disputed, most of all below 4,096 bits.  Every set but the
 * dummy-free ones computes dummy isogenies, which fault attacks can find.  docs/csidh.md says more,
 * and lists what the running time reveals.  The umbrella header's rules for batches and threads
 * hold.  A pool also speeds up a single action, except on 511 bits with the back end "ifma".
 *
 * Keys.  With p = 4 * ell_0 * ... * ell_(n-1) - 1, a secret key is one int8_t exponent per prime,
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

#include <velu8/core.h>

/* Five sets share the prime "csidh512", so their public keys work together.  They differ in secret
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
 * and on every back end: docs/csidh.md states the mapping. */
typedef int velu8_random_source(void *context, uint8_t *bytes, size_t count);
VELU8_API velu8_status velu8_csidh_keygen_from(const velu8_csidh *set, size_t count, int8_t *sk,
                                               velu8_random_source *source, void *context);

/* pk = the action of sk on the curve A = 0. */
VELU8_API velu8_status velu8_csidh_public(const velu8_csidh *set, size_t count, uint8_t *pk,
                                          const int8_t *sk, velu8_status *each, velu8_pool *pool);

/* An item passes if it encodes a supersingular curve.  This needs no random source.  Any other
 * passes with a chance below 2^-200, over a hash of its bytes. */
VELU8_API velu8_status velu8_csidh_validate(const velu8_csidh *set, size_t count, const uint8_t *pk,
                                            velu8_status *each, velu8_pool *pool);

/* ss = the action of sk on pk, which is validated first.  A failed item gets random bytes. */
VELU8_API velu8_status velu8_csidh_shared(const velu8_csidh *set, size_t count, uint8_t *ss,
                                          const uint8_t *pk, const int8_t *sk, velu8_status *each,
                                          velu8_pool *pool);

/* ---- The action, for other protocols.  A failed item gets bytes 0xff. */

/* result = the action of sk on a curve that is known to be valid, in constant time.  The curve may
 * be secret too.  An ordinary one still fails, but only after sk has been used on it. */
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
