/* The library's messages. */
#include <velu8/core.h>

const char *velu8_version(void)
{
    return VELU8_VERSION;
}

const char *velu8_strerror(velu8_status status)
{
    switch (status) {
    case VELU8_OK:
        return "no error";
    case VELU8_ERR_ARGUMENT:
        return "an argument is a null pointer, or a count or size is out of range";
    case VELU8_ERR_MEMORY:
        return "out of memory";
    case VELU8_ERR_THREAD:
        return "a thread could not be started: ask for fewer";
    case VELU8_ERR_RANDOM:
        return "the random source failed";
    case VELU8_ERR_BACKEND_UNKNOWN:
        return "VELU8_BACKEND is unknown: set it to ifma, fma, avx2, adx or base, or unset it";
    case VELU8_ERR_BACKEND_UNSUPPORTED:
        return "this CPU or OS cannot run the back end in VELU8_BACKEND, or the build's BACKENDS "
               "left it out: name another, or unset it";
    case VELU8_ERR_NAME:
        return "no prime or parameter set has that name, or the build's PRIMES left its prime out";
    case VELU8_ERR_FIELD_DEGREE:
        return "a field's degree must be 1 (Fp) or 2 (Fp2)";
    case VELU8_ERR_RANGE:
        return "an encoded element is not below p, or a scalar not below N";
    case VELU8_ERR_SINGULAR:
        return "the curve is singular, or the input defines none";
    case VELU8_ERR_KERNEL_ORDER:
        return "the order of the kernel point is not exactly the degree";
    case VELU8_ERR_ELL_COMPOSITE:
        return "ell is not a prime: give its prime factors to velu8_plan_create_smooth";
    case VELU8_ERR_ELL_UNSUPPORTED:
        return "ell is too large: it must be below 2^24";
    case VELU8_ERR_HASSE:
        return "the degree is past the Hasse bound: no curve over this field has such a point";
    case VELU8_ERR_TWO_OVER_FP:
        return "ell = 2 needs Fp2, or velu8_plan_create_smooth";
    case VELU8_ERR_ORDINARY:
        return "the curve is not supersingular, so it is no public key";
    case VELU8_ERR_KEY_SPACE:
        return "the secret key is outside the key space of this parameter set";
    case VELU8_ERR_NO_FP2:
        return "Fp2 needs p = 3 mod 4: this prime is 1 mod 4, so i^2 + 1 has a root in Fp";
    case VELU8_ERR_ELL_REPEATED:
        return "a prime is listed twice: give it once, with the sum of its exponents";
    case VELU8_ERR_NO_MODEL:
        return "the codomain has no model y^2 = x^3 + Ax^2 + x over Fp";
    case VELU8_ERR_NOT_ISOMORPHIC:
        return "the two curves are not isomorphic over this field";
    case VELU8_ERR_NEEDS_FP2:
        return "this needs a field of degree 2";
    case VELU8_ERR_TORSION_ORDER:
        return "the order N must be at least 3, and divide p + 1";
    case VELU8_ERR_POINT_COUNT:
        return "the curve does not have (p + 1)^2 points";
    case VELU8_ERR_NOT_TORSION:
        return "the three x are not those of P, Q and P - Q, for points whose orders divide N";
    case VELU8_ERR_NOT_BASIS:
        return "the two points do not generate the N-torsion";
    case VELU8_ERR_NO_THETA:
        return "theta chains need a prime of at most 2,048 bits, with 2^8 dividing p + 1";
    case VELU8_ERR_OFF_CURVE:
        return "a point is not on its curve";
    case VELU8_ERR_NOT_ISOTROPIC:
        return "the kernel is not isotropic: the Weil pairing of its generators is not 1";
    case VELU8_ERR_NO_GLUING:
        return "the chain does not start by gluing: its first step leads to a product";
    case VELU8_ERR_PRODUCT_MIDWAY:
        return "the chain meets a product before its last step: end it there";
    case VELU8_ERR_NO_SPLITTING:
        return "the chain does not end on a product of two curves over Fp2";
    case VELU8_ERR_SIGNATURE:
        return "the signature is not valid for this key and message";
    case VELU8_ERR_PRIME_SIZE:
        return "the prime must be at least 5, and below 2^9216";
    case VELU8_ERR_PRIME_EVEN:
        return "p is even: a field needs an odd prime";
    case VELU8_ERR_PRIME_COMPOSITE:
        return "p is composite: a field needs a prime";
    case VELU8_ERR_NO_RUNTIME:
        return "this build takes only its own primes: build with RUNTIME_PRIMES=1, or add p to "
               "PRIMES";
    case VELU8_ERR_CSIDH_FIELD:
        return "CSIDH needs a field of degree 1, over a prime that is 3 mod 4";
    case VELU8_ERR_CSIDH_ELLS:
        return "the ells of a CSIDH set must be odd, divide p + 1, and be in ascending order";
    case VELU8_ERR_CSIDH_BOUNDS:
        return "each bound must be at most 127 and cover one ell or more, and together they must "
               "cover each ell once";
    case VELU8_ERR_NOT_CTIDH:
        return "highctidh has only ctidh511, ctidh512, ctidh1024 and ctidh2048: for this set, use "
               "velu8_csidh_keygen_from";
    case VELU8_STATUS_MAX:
        break;
    }
    return "unknown status";
}
