#include "kem.h"

uint8_t *item_of(const array *a, size_t k)
{
    return a->bytes + k * a->each;
}

static array make_array(size_t each, size_t count)
{
    return (array){buffer(each * count), each, each * count};
}

static exchange allocate(const velu8_sike *set, size_t count)
{
    return (exchange){
        .set = set,
        .count = count,
        .keygen_coins = make_array(velu8_sike_keygen_coins_bytes(set), count),
        .encaps_coins = make_array(velu8_sike_encaps_coins_bytes(set), count),
        .pk = make_array(velu8_sike_pk_bytes(set), count),
        .sk = make_array(velu8_sike_sk_bytes(set), count),
        .ct = make_array(velu8_sike_ct_bytes(set), count),
        .sent = make_array(velu8_sike_ss_bytes(set), count),
        .received = make_array(velu8_sike_ss_bytes(set), count),
    };
}

exchange make_exchange(const char *name, size_t count)
{
    const velu8_sike *set;
    char prime[sizeof "p434"] = {0};
    choose_field(memcpy(prime, name + strlen("SIKE"), sizeof prime - 1), 2);
    assert_int_equal(velu8_sike_find(&set, name), VELU8_OK);
    exchange x = allocate(set, count);
    random_bytes(x.keygen_coins.bytes, x.keygen_coins.size);
    random_bytes(x.encaps_coins.bytes, x.encaps_coins.size);
    return x;
}

exchange same_coins(const exchange *x, size_t count)
{
    exchange y = allocate(x->set, count);
    memcpy(y.keygen_coins.bytes, x->keygen_coins.bytes, y.keygen_coins.size);
    memcpy(y.encaps_coins.bytes, x->encaps_coins.bytes, y.encaps_coins.size);
    return y;
}

velu8_status run_keygen(const exchange *x, velu8_pool *pool)
{
    return velu8_sike_keygen(x->set, x->count, x->pk.bytes, x->sk.bytes, x->keygen_coins.bytes,
                             pool);
}

velu8_status run_encaps(const exchange *x, velu8_pool *pool)
{
    return velu8_sike_encaps(x->set, x->count, x->ct.bytes, x->sent.bytes, x->pk.bytes,
                             x->encaps_coins.bytes, NULL, pool);
}

velu8_status run_decaps(const exchange *x, velu8_pool *pool)
{
    return velu8_sike_decaps(x->set, x->count, x->received.bytes, x->ct.bytes, x->sk.bytes, pool);
}

void run_exchange(const exchange *x, velu8_pool *pool)
{
    assert_int_equal(run_keygen(x, pool), VELU8_OK);
    assert_int_equal(run_encaps(x, pool), VELU8_OK);
    assert_int_equal(run_decaps(x, pool), VELU8_OK);
    assert_memory_equal(x->sent.bytes, x->received.bytes, x->sent.size);
    assert_true(x->count == 0 || !is_filled(x->sent.bytes, x->sent.size, UNTOUCHED));
}

void check_prefix(const exchange *x, const exchange *longer)
{
    assert_memory_equal(x->pk.bytes, longer->pk.bytes, x->pk.size);
    assert_memory_equal(x->sk.bytes, longer->sk.bytes, x->sk.size);
    assert_memory_equal(x->ct.bytes, longer->ct.bytes, x->ct.size);
    assert_memory_equal(x->sent.bytes, longer->sent.bytes, x->sent.size);
}

void check_encaps(const exchange *x, const exchange *good, const velu8_status *expected)
{
    velu8_status *each = buffer(x->count * sizeof *each), first = VELU8_OK;
    const velu8_status status = velu8_sike_encaps(x->set, x->count, x->ct.bytes, x->sent.bytes,
                                                  x->pk.bytes, x->encaps_coins.bytes, each, NULL);
    for (size_t k = 0; k < x->count; k++) {
        const uint8_t *ct = item_of(&x->ct, k), *ss = item_of(&x->sent, k);
        assert_int_equal(each[k], expected[k]);
        if (expected[k] == VELU8_OK) {
            assert_memory_equal(ct, item_of(&good->ct, k), x->ct.each);
            assert_memory_equal(ss, item_of(&good->sent, k), x->sent.each);
        } else {
            assert_true(is_filled(ct, x->ct.each, 0xff));
            assert_false(is_filled(ss, x->sent.each, ss[0]));
        }
        first = first ? first : expected[k];
    }
    assert_int_equal(status, first);
}
