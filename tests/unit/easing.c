// The easing functions, against npm's js-easing-functions. The SDK has none of its own.
#include "decentraland/scene/easing.h"
#include "support/support.h"

static const double times[] = {0.07, 0.2, 0.45, 0.7, 0.95};

// In the order of the protocol's EasingFunction.
static const double expected[31][COUNT_OF(times)] = {
    {0.07, 0.2, 0.45, 0.7, 0.95},                          // Linear
    {0.004900, 0.040000, 0.202500, 0.490000, 0.902500},    // Quad, in
    {0.135100, 0.360000, 0.697500, 0.910000, 0.997500},    // Quad, out
    {0.009800, 0.080000, 0.405000, 0.820000, 0.995000},    // Quad, in and out
    {0.006039, 0.048943, 0.239594, 0.546010, 0.921541},    // Sine, in
    {0.109734, 0.309017, 0.649448, 0.891007, 0.996917},    // Sine, out
    {0.012042, 0.095492, 0.421783, 0.793893, 0.993844},    // Sine, in and out
    {0.001586, 0.003906, 0.022097, 0.125000, 0.707107},    // Expo, in
    {0.384428, 0.750000, 0.955806, 0.992188, 0.998619},    // Expo, out
    {0.001289, 0.007813, 0.250000, 0.968750, 0.999023},    // Expo, in and out
    {0.001283, -0.001953, 0.011049, 0.125000, 0.353553},   // Elastic, in
    {0.935655, 1.125000, 1.044194, 1.003906, 0.999309},    // Elastic, out
    {0.001093, -0.003906, 0.043412, 0.976061, 0.999023},   // Elastic, in and out
    {0.011069, 0.060000, 0.249844, 0.319375, 0.981094},    // Bounce, in
    {0.037056, 0.302500, 0.818906, 0.930625, 0.984531},    // Bounce, out
    {0.024638, 0.113750, 0.462188, 0.955000, 0.994062},    // Bounce, in and out
    {0.000343, 0.008000, 0.091125, 0.343000, 0.857375},    // Cubic, in
    {0.195643, 0.488000, 0.833625, 0.973000, 0.999875},    // Cubic, out
    {0.001372, 0.032000, 0.364500, 0.892000, 0.999500},    // Cubic, in and out
    {0.000024, 0.001600, 0.041006, 0.240100, 0.814506},    // Quart, in
    {0.251948, 0.590400, 0.908494, 0.991900, 0.999994},    // Quart, out
    {0.000192, 0.012800, 0.328050, 0.935200, 0.999950},    // Quart, in and out
    {0.000002, 0.000320, 0.018453, 0.168070, 0.773781},    // Quint, in
    {0.304312, 0.672320, 0.949672, 0.997570, 1.000000},    // Quint, out
    {0.000027, 0.005120, 0.295245, 0.961120, 0.999995},    // Quint, in and out
    {0.002453, 0.020204, 0.106971, 0.285857, 0.687750},    // Circ, in
    {0.367560, 0.600000, 0.835165, 0.953939, 0.998749},    // Circ, out
    {0.004924, 0.041742, 0.282055, 0.900000, 0.997494},    // Circ, in and out
    {-0.007411, -0.046451, -0.098388, 0.092868, 0.780591}, // Back, in
    {0.298662, 0.705802, 1.065253, 1.080200, 1.003916},    // Back, out
    {-0.020498, -0.092556, 0.259406, 1.078833, 1.011177},  // Back, in and out
};

static void every_easing_follows_its_curve_from_0_to_1(void **state)
{
    (void)state;
    for (uint32_t easing = 0; easing < COUNT_OF(expected); easing++) {
        assert_true(rpb_ease(easing, 0) == 0 && rpb_ease(easing, 1) == 1);
        for (size_t i = 0; i < COUNT_OF(times); i++)
            assert_near(rpb_ease(easing, times[i]), expected[easing][i], 1e-6);
    }
}

static void an_unknown_easing_is_linear(void **state)
{
    (void)state;
    assert_true(rpb_ease(31, 0.3) == 0.3 && rpb_ease(UINT32_MAX, 0.3) == 0.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_easing_follows_its_curve_from_0_to_1),
        cmocka_unit_test(an_unknown_easing_is_linear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
