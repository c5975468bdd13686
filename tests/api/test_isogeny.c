/* The results of velu8_isogeny, for every kind of chain and every shape of batch. */
#include "bench/model/model_tables.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/chain.h"

FIELD_TEST(short_chains_have_the_stated_model)
{
    for (uint32_t ell = 4 - field_degree; ell <= 3; ell++)
        for (uint32_t e = 0; e <= (ell == 2 ? 7u : 3u) && e <= longest_chain(ell); e++) {
            if (short_run && e > 3)
                continue;
            batch b = make_batch(ell, e, short_run ? 2 : 11, e % 4);
            const size_t firsts[] = {0, 1, 0, 0}, counts[] = {1, 1, 3, 8};
            for (size_t k = 0; k < LENGTH(counts); k++) {
                batch part = slice(&b, firsts[k], counts[k]);
                check_once(&part);
            }
        }
}

TEST(every_odd_degree_has_the_stated_model)
{
    static const struct {
        const char *prime;
        unsigned degree;
        uint32_t ell, e;
    } cases[] = {{"csidh512", 1, 5, 1},   {"csidh512", 1, 11, 1},  {"p697", 2, 5, 2},
                 {"csidh512", 1, 7, 0},   {"csidh512", 2, 7, 1},   {"csidh512", 1, 251, 1},
                 {"csidh512", 1, 257, 1}, {"csidh512", 1, 587, 1}, {"p751", 2, 149, 1},
                 {"p377", 2, 79319, 1}};
    for (size_t n = 0; n < (short_run ? 3 : LENGTH(cases)); n++) {
        choose_field(cases[n].prime, cases[n].degree);
        const bool huge = cases[n].ell > UINT16_MAX;
        batch b = make_batch(cases[n].ell, cases[n].e, huge ? 1 : short_run ? 2 : 4, huge ? 1 : 5);
        for (size_t count = 1; count <= (huge ? 1 : 8); count *= 2) {
            batch part = slice(&b, count, count);
            check_once(&part);
        }
    }
}

TEST(a_large_degree_works_in_every_layout_on_any_cpu)
{
    choose_field("csidh512", 1);
    batch all = make_batch(11, 1, 5, 11);
    for (int modelled = 0; modelled < 2; modelled++) {
        field = modelled ? model_field() : field;
        velu8_plan *plan = make_plan(&all, 1);
        for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
            memset(plan->cheapest, layout, sizeof plan->cheapest);
            if (field->layouts[layout])
                check_batch(&all, plan, NULL);
        }
        velu8_plan_destroy(plan);
    }
}

TEST_EACH_KIND(any_count_works)
{
    batch b = make_batch(ell, e, 11, 2);
    velu8_plan *plan = make_plan(&b, 1);
    for (size_t count = 0; count <= (short_run ? 17 : 300); count += count < 17 ? 1 : count / 2) {
        batch part = slice(&b, count, count);
        check_batch(&part, plan, NULL);
    }
    velu8_plan_destroy(plan);
}

TEST_EACH_KIND(any_number_of_points_works)
{
    const size_t numbers[] = {0, 1, 9, 70, 3, 4, 7, 8, 16, 17, 33, 64, 65, 129, 257, 700};
    for (size_t n = 0; n < (short_run ? 4 : LENGTH(numbers)); n++) {
        batch b = make_batch(ell, e, short_run ? 2 : 3, numbers[n]);
        const size_t counts[] = {1, 9, 2, 4};
        for (size_t k = 0; k < (short_run ? 2 : LENGTH(counts)); k++) {
            batch part = slice(&b, k, counts[k]);
            check_once(&part);
        }
    }
}

TEST_EACH_KIND(outputs_may_be_the_inputs_and_need_no_alignment)
{
    const size_t counts[] = {1, 10, 2, 3, 19}, numbers[] = {1, 300, 3};
    for (size_t n = 0; n < (short_run ? 1 : LENGTH(numbers)); n++) {
        batch all = make_batch(ell, e, 3, numbers[n]);
        velu8_plan *plan = make_plan(&all, 2);
        fake_pool fake = make_fake_pool(2);
        for (size_t k = 0; k < (short_run ? 2 : LENGTH(counts)) * 4; k++) {
            batch b = slice(&all, 0, counts[k / 4]);
            size_t size = b.count * element_bytes, offset = k % 8;
            uint8_t *inputs[] = {b.curves, b.kernels, b.xs};
            for (size_t j = 0; j < LENGTH(inputs); j++) {
                size_t bytes = j == 2 ? size * b.points : size;
                inputs[j] = memcpy((uint8_t *)buffer(bytes + 8) + offset, inputs[j], bytes);
            }
            /* With one point, all five arrays have one size. */
            size_t first = k % 2, second = b.points == 1 && k / 2 % 2 ? 1 - first : 2;
            velu8_status status =
                velu8_isogeny(plan, b.count, inputs[first], inputs[second], inputs[0], inputs[1],
                              inputs[2], NULL, k / 2 % 2 ? &fake.pool : NULL);
            assert_int_equal(status, VELU8_OK);
            assert_memory_equal(inputs[first], b.codomains, size);
            assert_memory_equal(inputs[second], b.images, size * b.points);
        }
        velu8_plan_destroy(plan);
    }
}
