// Each SIMD wrapper keeps the contracts of its plain C twin. This is compiled once for each.
#include "support/support.h"

#include "base/simd.h"
#include "base/vector.h"

static void assert_lanes(rpb_f4 v, float x, float y, float z, float w)
{
    const float expected[4] = {x, y, z, w};
    float found[4];
    rpb_f4_store(found, v);
    assert_memory_equal(found, expected, sizeof found);
}

static void min_and_max_give_the_second_on_nan(void **state)
{
    (void)state;
    volatile float nan = NAN;
    rpb_f4 a = rpb_f4_set(nan, 1, 0.0f, 3), b = rpb_f4_set(2, nan, -0.0f, 4);
    assert_lanes(rpb_f4_min(a, b), 2, nan, -0.0f, 3);
    assert_lanes(rpb_f4_max(a, b), 2, nan, -0.0f, 4);

    rpb_f8 bad = rpb_f8_splat(nan), one = rpb_f8_splat(1);
    assert_int_equal(rpb_f8_at_most(rpb_f8_min(bad, one), rpb_f8_max(bad, one)), 0xFF);
    assert_int_equal(rpb_f8_at_most(rpb_f8_min(one, bad), one), 0);
    assert_int_equal(rpb_f8_less(bad, one) | rpb_f8_less(one, bad), 0);
}

static void lanes_go_where_their_names_say(void **state)
{
    (void)state;
    rpb_f4 v = rpb_f4_set(1, -2, 3, -0.0f);
    assert_lanes(rpb_f4_yzx(v), -2, 3, 1, -0.0f);
    assert_lanes(rpb_f4_zxy(v), 3, 1, -2, -0.0f);
    assert_lanes(rpb_f4_pick(v, (const uint32_t[]){2, 2, 0, 1}), 3, 3, 1, -2);
    assert_lanes(rpb_f4_with_sign(rpb_f4_splat(5), v), 5, -5, 5, -5);
    assert_true(rpb_f4_x(rpb_f4_max3(v)) == 3 && rpb_f4_x(rpb_f4_min3(v)) == -2);
    assert_int_equal(rpb_f4_bit(v, 31), 0xA);

    const uint32_t words[8] = {0, 1, 2, 3, 4, 5, 6, 0xFFFFFFFF};
    assert_int_equal(rpb_f8_bit(rpb_f8_load(words), 0), 0xAA);
    assert_int_equal(rpb_f8_bit(rpb_f8_load(words), 2), 0xF0);
}

static rpb_d3 wide(rpb_vec3 v)
{
    return rpb_d3_widen(rpb_f4_set(v.x, v.y, v.z, NAN));
}

static void doubles_round_as_plain_c_does(void **state)
{
    (void)state;
    rng random = {1};
    for (int i = 0; i < 10000; i++) {
        rpb_vec3 a = rng_vec3(&random, -9, 9), b = rng_vec3(&random, -1e-3f, 1e-3f);
        rpb_vec3 c = rng_vec3(&random, -1e4f, 1e4f);
        rpb_dmat m = {rpb_scale(rpb_widen(a), 1 / 3.0), rpb_widen(b), rpb_widen(c)};
        const rpb_d3 columns[3] = {rpb_d3_scale(wide(a), 1 / 3.0), wide(b), wide(c)};
        rpb_dvec plain = rpb_cross(rpb_apply(&m, m.x), rpb_sub(m.x, m.y));
        rpb_d3 vector =
            rpb_d3_cross(rpb_d3_combine(columns, columns[0]), rpb_d3_sub(columns[0], columns[1]));
        assert_true(rpb_d3_dot(vector, columns[2]) == rpb_dot(plain, m.z));
    }
}

int main(void)
{
#ifdef __AVX2__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return EXIT_SKIPPED;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(min_and_max_give_the_second_on_nan),
        cmocka_unit_test(lanes_go_where_their_names_say),
        cmocka_unit_test(doubles_round_as_plain_c_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
