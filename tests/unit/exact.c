// Exact arithmetic, against 64-bit integers and against identities over the whole range of floats.
#include "support/support.h"

#include "core/base/exact.h"

#include <float.h>

static rpb_exact_vec exact(rpb_dvec value)
{
    rpb_exact_vec result;
    rpb_exact_sum(&result, &value, 1);
    return result;
}

static rpb_exact_vec combine(void (*operation)(rpb_exact_vec *, const rpb_exact_vec *,
                                               const rpb_exact_vec *),
                             rpb_exact_vec a, rpb_exact_vec b)
{
    operation(&a, &a, &b);
    return a;
}

static double dot(rpb_exact_vec a, rpb_exact_vec b)
{
    return rpb_exact_dot(&a, &b);
}

static void assert_rounds_to(rpb_exact_vec value, rpb_dvec expected)
{
    rpb_dvec rounded = rpb_exact_round(&value);
    assert_true(rounded.x == expected.x && rounded.y == expected.y && rounded.z == expected.z);
}

static float any_finite_float(rng *random)
{
    uint32_t bits = (uint32_t)rng_bits(random);
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

static rpb_dvec any_floats(rng *random)
{
    return (rpb_dvec){any_finite_float(random), any_finite_float(random), any_finite_float(random)};
}

static void every_float_and_product_of_two_comes_back_as_it_was(void **state)
{
    (void)state;
    rng random = {1};
    const float edges[] = {0, FLT_TRUE_MIN, -FLT_MIN, 1, FLT_MAX};
    for (size_t i = 0; i < 20000; i++) {
        rpb_dvec value = any_floats(&random);
        value.y = i < 25 ? edges[i % 5] : value.y;
        assert_rounds_to(exact(value), value);
        value = rpb_scale(value, i < 25 ? edges[i / 5] : any_finite_float(&random));
        assert_rounds_to(exact(value), value);
    }
}

static void sums_of_products_match_integers(void **state)
{
    (void)state;
    rng random = {2};
    for (int i = 0; i < 20000; i++) {
        int64_t n[6];
        for (int k = 0; k < 6; k++)
            n[k] = (int64_t)rng_below(&random, 1 << 25) - (1 << 24);
        rpb_dvec a = {(double)n[0], (double)n[1], (double)n[2]};
        rpb_dvec b = {(double)n[3], (double)n[4], (double)n[5]};
        rpb_exact_vec sum;
        rpb_exact_sum(&sum, (const rpb_dvec[]){a, b, b}, 3);
        assert_rounds_to(combine(rpb_exact_sub, sum, exact(a)), rpb_scale(b, 2));
        assert_rounds_to(combine(rpb_exact_cross, exact(a), exact(b)),
                         (rpb_dvec){(double)(n[1] * n[5] - n[2] * n[4]),
                                    (double)(n[2] * n[3] - n[0] * n[5]),
                                    (double)(n[0] * n[4] - n[1] * n[3])});
        assert_true(dot(exact(a), exact(b)) == (double)(n[0] * n[3] + n[1] * n[4] + n[2] * n[5]));
    }
}

// A sum of five products of two floats, which may span the whole range.
static rpb_exact_vec any_second_degree(rng *random, bool is_extreme)
{
    rpb_dvec terms[5];
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        terms[i] = rpb_scale(any_floats(random), any_finite_float(random));
    if (is_extreme)
        terms[0] = terms[1] = rpb_scale((rpb_dvec){FLT_MAX, -FLT_MAX, FLT_MAX}, FLT_MAX);
    if (is_extreme) terms[2] = rpb_scale((rpb_dvec){FLT_TRUE_MIN, 0, FLT_TRUE_MIN}, FLT_TRUE_MIN);
    rpb_exact_vec sum;
    rpb_exact_sum(&sum, terms, COUNT_OF(terms));
    return sum;
}

// A volume is the same whichever edge comes first, and however the edges are sheared.
static void sixth_degree_identities_hold_across_the_range(void **state)
{
    (void)state;
    rng random = {3};
    for (int i = 0; i < 5000; i++) {
        rpb_exact_vec a = any_second_degree(&random, i < 50),
                      b = any_second_degree(&random, i < 50);
        rpb_exact_vec c = any_second_degree(&random, i < 50),
                      normal = combine(rpb_exact_cross, a, b);
        double volume = dot(normal, c);
        assert_true(volume != 0 && isfinite(volume));
        assert_true(dot(normal, a) == 0);
        assert_true(dot(combine(rpb_exact_cross, c, b), a) == -volume);
        assert_true(dot(combine(rpb_exact_cross, combine(rpb_exact_sub, b, a),
                                combine(rpb_exact_sub, c, a)),
                        a) == volume);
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
        cmocka_unit_test(every_float_and_product_of_two_comes_back_as_it_was),
        cmocka_unit_test(sums_of_products_match_integers),
        cmocka_unit_test(sixth_degree_identities_hold_across_the_range),
        cmocka_unit_test(orientation_sees_the_smallest_step_off_a_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
