// Exact arithmetic, against 64-bit integers and against identities over the whole range of floats.
#include "support/support.h"

#include "base/exact.h"

#include <float.h>

static rpb_exact exact(float value)
{
    rpb_exact result;
    rpb_exact_set(&result, value);
    return result;
}

static rpb_exact combine(void (*operation)(rpb_exact *, const rpb_exact *, const rpb_exact *),
                         rpb_exact a, rpb_exact b)
{
    rpb_exact result;
    operation(&result, &a, &b);
    return result;
}

static float any_finite_float(rng *random)
{
    uint32_t bits = (uint32_t)rng_bits(random);
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

static void every_float_comes_back_as_it_was(void **state)
{
    (void)state;
    rng random = {1};
    const float edges[] = {0, FLT_TRUE_MIN, -FLT_MIN, 1, FLT_MAX};
    for (size_t i = 0; i < 20000; i++) {
        float value = i < COUNT_OF(edges) ? edges[i] : any_finite_float(&random);
        rpb_exact copy = exact(value);
        assert_true(rpb_exact_round(&copy) == value);
    }
}

static void sums_of_products_match_integers(void **state)
{
    (void)state;
    rng random = {2};
    for (int i = 0; i < 20000; i++) {
        int64_t n[4];
        for (int k = 0; k < 4; k++)
            n[k] = (int64_t)rng_below(&random, 1 << 25) - (1 << 24);
        rpb_exact first = combine(rpb_exact_mul, exact((float)n[0]), exact((float)n[1]));
        rpb_exact second = combine(rpb_exact_mul, exact((float)n[2]), exact((float)n[3]));
        rpb_exact sum = combine(rpb_exact_add, first, second);
        rpb_exact difference = combine(rpb_exact_sub, first, second);
        assert_true(rpb_exact_round(&sum) == (double)(n[0] * n[1] + n[2] * n[3]));
        assert_true(rpb_exact_round(&difference) == (double)(n[0] * n[1] - n[2] * n[3]));
    }
}

// With a and b of the second degree, (a - b)(a^2 + ab + b^2) = a^3 - b^3 is of the sixth.
static void sixth_degree_identity_holds_across_the_range(void **state)
{
    (void)state;
    rng random = {3};
    for (int i = 0; i < 5000; i++) {
        rpb_exact x = exact(i ? any_finite_float(&random) : FLT_MAX);
        rpb_exact y = exact(i ? any_finite_float(&random) : FLT_TRUE_MIN);
        rpb_exact a = combine(rpb_exact_mul, x, x), b = combine(rpb_exact_mul, y, y);
        rpb_exact aa = combine(rpb_exact_mul, a, a), bb = combine(rpb_exact_mul, b, b);
        rpb_exact sum =
            combine(rpb_exact_add, combine(rpb_exact_add, aa, bb), combine(rpb_exact_mul, a, b));
        rpb_exact left = combine(rpb_exact_mul, combine(rpb_exact_sub, a, b), sum);
        rpb_exact right =
            combine(rpb_exact_sub, combine(rpb_exact_mul, aa, a), combine(rpb_exact_mul, bb, b));
        assert_int_equal(combine(rpb_exact_sub, left, right).sign, 0);
        assert_int_equal(left.sign, combine(rpb_exact_sub, a, b).sign);
    }
}

static void orientation_sees_the_smallest_step_off_a_plane(void **state)
{
    (void)state;
    const rpb_vec3 a = {1e7f, 0, 1e7f}, b = {-3, 1e-6f, -3}, c = {0.1f, 1e7f, 0.1f};
    int side = rpb_orientation(a, b, c, (rpb_vec3){1, 0, 0});
    assert_int_not_equal(side, 0);
    assert_int_equal(rpb_orientation(a, b, c, (rpb_vec3){0, 5, 0}), 0);
    assert_int_equal(rpb_orientation(a, b, c, (rpb_vec3){FLT_MIN, 5, 0}), side);
    assert_int_equal(rpb_orientation(a, b, c, (rpb_vec3){0, 5, FLT_MIN}), -side);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_float_comes_back_as_it_was),
        cmocka_unit_test(sums_of_products_match_integers),
        cmocka_unit_test(sixth_degree_identity_holds_across_the_range),
        cmocka_unit_test(orientation_sees_the_smallest_step_off_a_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
