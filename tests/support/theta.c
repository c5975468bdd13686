#include "theta.h"

#include "c/theta/plan.h"

/* A Kani diagram of sage/oracle/kani.py, as re and im.  The points are T1, T2 and a pushed one. */
static const char *const sage_product[][2] = {
    {"13f92c54437d2d6820aee0b32d399292b1fbdf740e386ffd85cc9210f487f14",
     "3035262ffc62bf2d5fae22bbc4f6718cab85b3250c5c47c5539381fcc0a4148"},
    {"204199ec14cd8f733f13e9b174350ea69597352a35d997ccb554a986ce19901",
     "2d4cd2dc86e3754db1435e9d093ad173168ec14a9a984a424d3cae2db753d50"},
};
static const char *const sage_points[][2] = {
    {"47ccbc87f2ec52ec3bf4864144fb52ad2701f6842e74470ed16d4a8759b5343",
     "4948867b99db1ea545a3a066965b949b60e5776185628ce246cea4aff9004cf"},
    {"4f920c6e8ae6343cd529905a4e368484df0ce01d73458f94be2bf44bba9c65d",
     "c1e5fd0f96a1133ff3ae7864100013741f33eac70a8ada7039065237665aa9"},
    {"3064929e6c54479790a004856cdd90d7a8f7bff15954881bb1d307e39defd06",
     "d4688d2c46875954241ccd5809c691aa9d6059502526a571ebe621bc88d504"},
    {"76b2a9dd4a89c04c8a2c52520df38d45fe71a045e7f4f464bdc158120ddb80",
     "3f4b298595a248e9a76a35cee82f2a4199ad72a155a11ebdb13bf3b46d6a14f"},
    {"16b0d514d77ee7a66dc24004561f10a08933c0ad808ed3d2862befd123325a8",
     "1fa16798f92c4aeb4ce46855b609f581b94b64ee21217726f1d7a6595eaf700"},
    {"4e1c0894d863cee43b36f475b6427b6eba13dc13ba0a0816cc05bd1cf764fa3",
     "ff213632db257fb5fbee09de673309e51eaa2974301a55426dfb38b8aa26b8"},
    {"4d260c7d26452f6c6a3219b0401d2af9997d5d532a49808590859a35b78c3f3",
     "2d84abc2244b81e286b2e543ead183bf9a581457b24c81b7b796d6d90000d5e"},
    {"76642751a9fb1e4d2eb7dcb97cd4191887ad0a378a9c87dee223139c0bc650",
     "4c99bed1d8f0b859dc77f70e17809ed5ec7f8d53571a58adddc5469acf28164"},
    {"2f154c71f912d1427c665eaa038bcfb2dd0ab49e5a91d17c894d4c56baba6b1",
     "2dffbb670c5ff034a084bb63a2f5d1862b3ff8f6dba51ce92785a1edc6effcb"},
    {"257d4f7dc2ab55d931418c99570c9648c705878e5fdedafd47ded2c4c2364ff",
     "33391b9ab628c2adbd218a065fcce7e7e6b45de7bbaea0479b9aa527476b028"},
    {"355d97ca5d87eea31d37124a72e534b65bc8f5b19059b3fc0a19d2bf9a6f666",
     "88fb261abafc70e5eaad576e62280d396424c7923be956d7b973c5048475d5"},
    {"2f6bda8fa2b0925f5e0947c11e7b560287142e6571165de51790ed1b3180c6f",
     "4b2de66f51a204b5c6b5a85cb912ac8339a5eab9763dce40da9a889d8e31344"},
};
static const char *const sage_codomain[][2] = {
    {"1156ac3239adeb96b8847aa768c6cf9884d6a4821aa10e2c2f9062f133df35a",
     "3b62d6b7f84bc2d9cb6430da00365000ec8ba2388c21efabd211651c9a81d7d"},
    {"e26feda4acad2390b75b98881626a00e50d3a40c1e980f34f73fee48bf692b",
     "3875628028e5c336b6351ca29d5a0f6050ee9c2aef01048ba0117e0c84caa2e"},
};
static const char *const sage_image[][2] = {
    {"2e570c45f6c176fb5060484fb47c6ca6c91d3e3cfdb1442b291490352e4cba6",
     "2abc6649d310e2e2506adb23bdbb8a7679363acd61ec7e5fd106312ed08534d"},
    {"1a100141a4558d3c09734751c616d9d3efc8930da043074d3d673c0e4dd211d",
     "196b356f25820ebf0e1fbcb9b0829d01ed29957962c32e9c2979c8287d66d2a"},
};

static number from_hex(const char *const parts[2])
{
    number a = {0};
    mpz_t value;
    mpz_init(value);
    for (unsigned part = 0; part < 2; part++) {
        mpz_set_str(value, parts[part], 16);
        set_part(&a, part, value);
    }
    mpz_clear(value);
    return a;
}

static point sage_half(size_t which, size_t factor)
{
    const size_t x = 4 * which + 2 * factor;
    return (point){.x = from_hex(sage_points[x]), .y = from_hex(sage_points[x + 1])};
}

/* (x, y) -> (-x, iy) leads to the curve -A. */
static void encode_half(uint8_t *bytes, point p, bool negated)
{
    encode(bytes, negated ? neg(p.x) : p.x);
    encode(element(bytes, 1), negated ? mul(gaussian_integer(0, 1), p.y) : p.y);
}

uint8_t *theta_item(const theta_batch *b, unsigned array, size_t item)
{
    return b->arrays[array] + item * b->sizes[array];
}

theta_batch allocate_theta_batch(size_t count, size_t points)
{
    const size_t elements[THETA_ARRAYS] = {2, 2 * points, 2, 8, 4 * points};
    theta_batch b = {count, points, .each = buffer(count * sizeof *b.each)};
    memset(b.each, 0, count * sizeof *b.each);
    for (unsigned array = 0; array < THETA_ARRAYS; array++) {
        b.sizes[array] = elements[array] * element_bytes;
        b.arrays[array] = memset(buffer(count * b.sizes[array]), 0, count * b.sizes[array]);
    }
    return b;
}

/* Item k has the generators T1 + [k]T2 and T2.  Point m of the whole batch is T1 + [m]P. */
static void write_inputs(const theta_batch *b, size_t factor)
{
    const affine_curve e = {from_hex(sage_product[factor]), small(1)};
    const point t2 = sage_half(1, factor), step = sage_half(2, factor);
    point t1 = sage_half(0, factor), pushed = t1;
    for (size_t item = 0; item < b->count; item++, t1 = chord(e, t1, t2)) {
        const size_t place = factor ^ item % 2;
        const bool negated = item >> (1 + factor) & 1;
        encode(element(theta_item(b, PRODUCTS, item), place), negated ? neg(e.a) : e.a);
        encode_half(element(theta_item(b, GENERATORS, item), 2 * place), t1, negated);
        encode_half(element(theta_item(b, GENERATORS, item), 4 + 2 * place), t2, negated);
        for (size_t k = 0; k < b->points; k++, pushed = chord(e, pushed, step))
            encode_half(element(theta_item(b, PUSHED, item), 4 * k + 2 * place), pushed, negated);
    }
}

static void write_results(const theta_batch *b, size_t factor)
{
    affine_curve e;
    const point step =
        lift(&e, from_hex(sage_codomain[factor]), whole(from_hex(sage_image[factor])));
    for (size_t item = 0; item < b->count; item++)
        encode(element(theta_item(b, CODOMAINS, item), factor), e.a);
    point sum = {.infinite = true};
    for (size_t k = 0; k < b->count * b->points; k++, sum = chord(e, sum, step))
        encode_x(element(b->arrays[IMAGES], 2 * k + factor), x_of(sum));
}

theta_batch make_theta_batch(size_t count, size_t points)
{
    const theta_batch b = allocate_theta_batch(count, points);
    for (size_t factor = 0; factor < 2; factor++) {
        write_inputs(&b, factor);
        write_results(&b, factor);
    }
    return b;
}

void expect_theta_failure(const theta_batch *b, size_t item, velu8_status status)
{
    b->each[item] = status;
    for (unsigned array = CODOMAINS; array <= IMAGES; array++)
        memset(theta_item(b, array, item), 0xff, b->sizes[array]);
}

theta_batch theta_outputs(const theta_batch *b)
{
    theta_batch room = *b;
    room.each = buffer(b->count * sizeof *b->each);
    for (unsigned array = CODOMAINS; array <= IMAGES; array++)
        room.arrays[array] = buffer(b->count * b->sizes[array]);
    return room;
}

velu8_status run_theta(const theta_batch *b, const velu8_theta_plan *plan, velu8_pool *pool)
{
    uint8_t *const *a = b->arrays;
    return velu8_theta_isogeny(plan, b->count, a[CODOMAINS], a[IMAGES], a[PRODUCTS], a[GENERATORS],
                               a[PUSHED], b->each, pool);
}

bool same_theta_results(const theta_batch *a, const theta_batch *b)
{
    bool same = memcmp(a->each, b->each, a->count * sizeof *a->each) == 0;
    for (unsigned array = CODOMAINS; array <= IMAGES; array++)
        same &= memcmp(a->arrays[array], b->arrays[array], a->count * a->sizes[array]) == 0;
    return same;
}

bool force_theta_way(velu8_theta_plan *plan, unsigned layout)
{
    if (plan->ways[layout].home)
        memset(plan->cheapest, (int)layout, sizeof plan->cheapest);
    return plan->ways[layout].home != NULL;
}
