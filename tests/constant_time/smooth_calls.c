/* Chains of mixed degree, on bytes and on vectors, and isomorphisms.  The inputs are random, and so
 * refused after the same work. */
#include "operations.h"

enum { POINTS = 2 };

CALL(isogeny, velu8_isogeny(h, n, v[0], v[1], v[2], v[3], v[4], v[5], pool))
CALL(isogeny_lanes, velu8_isogeny_lanes(h, v[0], v[1], v[2], v[3], v[4], v[5], pool))
CALL(isomorphism, velu8_isomorphism(h, n, POINTS, v[0], v[1], v[2], v[3], v[4]))

static slot elements(size_t count)
{
    return with(SECRET, given(random_elements(count), count * element_bytes));
}

static slot vectors(slot_kind kind, size_t count)
{
    const size_t each = velu8_vec_size(field), size = 2 * count * each;
    uint8_t *memory = buffer(size);
    for (size_t at = 0; at < size; at += each)
        assert_int_equal(
            velu8_load(field, (void *)(memory + at), random_elements(lane_count), lane_count),
            VELU8_OK);
    return (slot){kind, READ | SECRET, size, memory};
}

void offer_smooth(const char *const *words)
{
    choose_field(words[0], number_in(words[1]));
    choose_lanes(subject_lanes);
    const velu8_factors degree = factors_in(words[2]);
    const size_t n = number_in(words[3]), size = n * element_bytes;
    if (!offered_plan)
        assert_int_equal(velu8_plan_create_smooth(&offered_plan, field, degree.at, degree.count,
                                                  POINTS, threads),
                         VELU8_OK);
    offer((operation){"isogeny",
                      call_isogeny,
                      ANY_BATCH,
                      offered_plan,
                      n,
                      VELU8_ERR_KERNEL_ORDER,
                      {output(size), output(POINTS * size), elements(n), elements(n),
                       elements(POINTS * n), statuses(n)}});

    const slot curve = vectors(CURVE, 1), points = vectors(POINT, POINTS);
    OFFER(isogeny_lanes, WIPES | ALLOCATES, offered_plan, lane_count,
          {CURVE, WRITTEN, curve.size, NULL}, {POINT, WRITTEN, points.size, NULL}, curve,
          vectors(POINT, 1), points, with(OPTIONAL, output(1)));

    const slot from = elements(n);
    OFFER(isomorphism, ANY_BATCH, field, n, output(POINTS * size), from, from, elements(POINTS * n),
          statuses(n));
}
