/* velu8: isogeny arithmetic on eight lanes.  This header brings in everything but <velu8/sike.h>.
 *
 * Bytes.  An element of Fp is little-endian in ceil(bits/8) bytes, below p, not in Montgomery form.
 * One of Fp2 = Fp[i]/(i^2+1) is re || im.  A curve y^2 = x^3 + Ax^2 + x is its A.  A point is its
 * affine x; all bytes 0xff is the point at infinity.  Byte buffers need no alignment, and an output
 * may be the very same buffer as an input of its size.
 *
 * Batches.  `count` items lie back to back; any count works, 0 included.  `each` is NULL or
 * receives one status per item.  The call returns the first item's error, else VELU8_OK.  A bad
 * item never changes another item's result.  Its own outputs are filled with 0xff, or with random
 * bytes where they are a shared secret.  An error of the whole call (VELU8_ERR_ARGUMENT,
 * VELU8_ERR_MEMORY) comes before any work and leaves the outputs as they were.
 *
 * Threads.  `pool` is NULL for the calling thread alone.  Results never depend on the back end, the
 * pool, the plan or the count.  Fields, parameter sets and plans can be shared between threads.
 *
 * Cancellation.  No call is a cancellation point, nor is a random source while a call runs it.  A
 * deferred pthread_cancel waits until the call has wiped and returned.  Asynchronous cancellation
 * is not safe, and a source must return: no longjmp, exception or pthread_exit.
 *
 * Unloading.  Destroy whatever you created before dlclose, which frees all else.
 *
 * Secrets.  Field elements, points, scalars, lane masks, secret keys and coins are secret.  Fields,
 * degrees, sizes, counts, public keys and statuses are public.
 */
#ifndef VELU8_H
#define VELU8_H

#include <velu8/core.h>
#include <velu8/csidh.h>
#include <velu8/curve.h>
#include <velu8/field.h>
#include <velu8/isogeny.h>
#include <velu8/sqisign.h>
#include <velu8/theta.h>
#include <velu8/torsion.h>

#endif
