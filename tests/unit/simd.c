// Each SIMD wrapper keeps the contracts of its plain C twin. This is compiled once for each, and
// does without cmocka so that it can be cross-compiled.
#include "unit/simd_test.h"

#include "portable/dice.h"

#include "core/base/simd.h"
#include "core/base/vector.h"

#include <stdio.h>

static int failures;

#define check(condition) check_at(condition, __LINE__)
#define check_lanes(v, ...) check(has_lanes(v, (const float[4]){__VA_ARGS__}))

static void check_at(bool holds, int line)
{
    if (!holds && failures++ < 20) printf("%s:%d: failed\n", __FILE__, line);
}

// Hides a value from the compiler, so that it is the instructions that are tested.
static float opaque(float value)
{
    volatile float kept = value;
    return kept;
}

static rpb_f4 lanes_of(float x, float y, float z, float w)
{
    return rpb_f4_set(opaque(x), opaque(y), opaque(z), opaque(w));
}

// Bit for bit, but any NaN stands for any other: processors differ in the ones that they make.
static bool has_lanes(rpb_f4 v, const float expected[4])
{
    float found[4];
    rpb_f4_store(found, v);
    for (int i = 0; i < 4; i++)
        if (isnan(expected[i]) ? !isnan(found[i]) : memcmp(found + i, expected + i, 4) != 0)
            return false;
    return true;
}

static void min_and_max_give_the_second_on_nan(void)
{
    rpb_f4 a = lanes_of(NAN, 1, 0.0f, 3), b = lanes_of(2, NAN, -0.0f, 4);
    check_lanes(rpb_f4_min(a, b), 2, NAN, -0.0f, 3);
    check_lanes(rpb_f4_max(a, b), 2, NAN, -0.0f, 4);

    rpb_f8 bad = rpb_f8_splat(opaque(NAN)), one = rpb_f8_splat(1);
    check(rpb_f8_at_most(rpb_f8_min(bad, one), rpb_f8_max(bad, one)) == 0xFF);
    check(rpb_f8_at_most(rpb_f8_min(one, bad), one) == 0);
    check(rpb_f8_at_most(rpb_f8_largest(bad, bad, bad), rpb_f8_splat(INFINITY)) == 0);
    check((rpb_f8_less(bad, one) | rpb_f8_less(one, bad)) == 0);
}

// Puts the pair in one lane, and zeros in the others.
static void check_pair(float a, float b, uint32_t lane)
{
    float left[4] = {0}, right[4] = {0};
    left[lane] = opaque(a);
    right[lane] = opaque(b);
    rpb_f4 u = rpb_f4_load(left), v = rpb_f4_load(right);
    check(rpb_f4_less(u, v) == (uint32_t)(a < b) << lane);
    check(rpb_f4_at_most(u, v) == (a <= b ? 15 : 15 ^ 1u << lane));

    float quotients[8], signed_sizes[8], roots[8], choices[8];
    rpb_f8 eight_a = rpb_f8_splat(left[lane]), eight_b = rpb_f8_splat(right[lane]);
    rpb_f8_store(quotients, rpb_f8_div(eight_a, eight_b));
    rpb_f8_store(roots, rpb_f8_sqrt(eight_a));
    rpb_f8_store(choices, rpb_f8_if_less(eight_a, eight_b, rpb_f8_splat(1), eight_b));
    rpb_f8_store(signed_sizes, rpb_f8_with_sign(rpb_f8_abs(eight_a), eight_b));

    const struct {
        rpb_f4 found;
        float expected;
    } results[] = {
        {rpb_f4_add(u, v), a + b},
        {rpb_f4_sub(u, v), a - b},
        {rpb_f4_mul(u, v), a * b},
        {rpb_f4_div(u, v), a / b},
        {rpb_f4_min(u, v), a < b ? a : b},
        {rpb_f4_max(u, v), a > b ? a : b},
        {rpb_f4_sqrt(u), sqrtf(a)},
        {rpb_f4_abs(u), fabsf(a)},
        {rpb_f4_with_sign(rpb_f4_abs(u), v), copysignf(a, b)},
        {rpb_f4_load(roots + 4 * (lane % 2)), sqrtf(a)},
        {rpb_f4_load(choices + 4 * (lane % 2)), a < b ? 1 : b},
        {rpb_f4_load(quotients + 4 * (lane % 2)), a / b},
        {rpb_f4_load(signed_sizes + 4 * (lane % 2)), copysignf(a, b)},
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        float e = results[i].expected;
        check_lanes(rpb_f4_pick(results[i].found, (const uint32_t[]){lane, lane, lane, lane}), e, e,
                    e, e);
    }
}

static void awkward_floats_behave_as_in_plain_c(void)
{
    static const float values[] = {0.0f,    -0.0f,    1,        -3,        0.1f, FLT_TRUE_MIN,
                                   FLT_MIN, -FLT_MAX, INFINITY, -INFINITY, NAN,  -NAN};
    enum { COUNT = sizeof values / sizeof *values };
    for (uint32_t lane = 0; lane < 4; lane++)
        for (int i = 0; i < COUNT * COUNT; i++)
            check_pair(values[i / COUNT], values[i % COUNT], lane);
}

static void lanes_go_where_their_names_say(void)
{
    rpb_f4 v = lanes_of(1, -2, 3, -0.0f);
    check_lanes(rpb_f4_yzx(v), -2, 3, 1, -0.0f);
    check_lanes(rpb_f4_zxy(v), 3, 1, -2, -0.0f);
    check_lanes(rpb_f4_xxxx(v), 1, 1, 1, 1);
    check_lanes(rpb_f4_yyyy(v), -2, -2, -2, -2);
    check_lanes(rpb_f4_zzzz(v), 3, 3, 3, 3);
    check_lanes(rpb_f4_wwww(v), -0.0f, -0.0f, -0.0f, -0.0f);
    check_lanes(rpb_f4_pick(v, (const uint32_t[]){2, 2, 0, 1}), 3, 3, 1, -2);
    check(rpb_f4_x(rpb_f4_max3(v)) == 3 && rpb_f4_x(rpb_f4_min3(v)) == -2);
    check(rpb_f4_bit(v, 31) == 0xA);

    const float sizes[10] = {1, -2, 0, -7, 3, 0, 0, -INFINITY, 2, 1};
    float largest[8];
    rpb_f8_store(largest, rpb_f8_largest(rpb_f8_load(sizes), rpb_f8_load(sizes + 1),
                                         rpb_f8_load(sizes + 2)));
    check_lanes(rpb_f4_load(largest), 2, 7, 7, 7);
    check_lanes(rpb_f4_load(largest + 4), 3, INFINITY, INFINITY, INFINITY);

    rpb_f4 rows[3];
    rpb_f4_transpose((const rpb_f4[]){v, lanes_of(4, 5, 6, 7), lanes_of(9, 16, 25, 0)}, rows);
    check_lanes(rows[0], 1, 4, 9, 9);
    check_lanes(rows[1], -2, 5, 16, 16);
    check_lanes(rows[2], 3, 6, 25, 25);

    rpb_f4 items[8], back[8];
    rpb_f8 fields[4];
    for (int i = 0; i < 8; i++)
        items[i] = lanes_of((float)i, (float)i + 10, (float)i + 20, (float)i + 30);
    rpb_f8_from_items(items, fields);
    rpb_f8_to_items(fields, back);
    float numbers[4][8];
    for (int k = 0; k < 4; k++)
        rpb_f8_store(numbers[k], fields[k]);
    for (int i = 0; i < 8; i++) {
        check(numbers[i % 4][i] == (float)(i + i % 4 * 10));
        check_lanes(back[i], (float)i, numbers[1][i], numbers[2][i], (float)i + 30);
    }

    const uint32_t words[8] = {0, 1, 2, 3, 4, 5, 6, 0xFFFFFFFF};
    check(rpb_f8_bit(rpb_f8_load(words), 0) == 0xAA);
    check(rpb_f8_bit(rpb_f8_load(words), 2) == 0xF0);
    check(rpb_f8_has_any(rpb_f8_load(words), 5) == 0xFA);
    check(rpb_f8_has_any(rpb_f8_load(words), 0x80000000u) == 0x80);
    check(rpb_f8_has_any(rpb_f8_load(words), 0) == 0);
}

static void conversions_round_as_casts_do(void)
{
    int32_t whole[4];
    rpb_f4_truncate(whole, lanes_of(2.9f, -2.9f, 0.5f, 2e9f));
    check(whole[0] == 2 && whole[1] == -2 && whole[2] == 0 && whole[3] == 2000000000);

    const uint8_t bytes[9] = {9, 0, 1, 128, 255, 4, 5, 6, 200};
    const uint16_t shorts[5] = {9, 0, 255, 32768, 65535};
    check_lanes(rpb_f4_from_bytes(bytes + 1), 0, 1, 128, 255);
    check_lanes(rpb_f4_from_shorts(shorts + 1), 0, 255, 32768, 65535);
    check_lanes(rpb_f4_interleave(lanes_of(1, 2, 3, 4), lanes_of(5, 6, 7, 8)), 1, 5, 2, 6);
    float eight[8];
    rpb_f8_store(eight, rpb_f8_from_bytes(bytes + 1));
    uint32_t words[8] = {0, 1, 2, 3, 4, 5, 6, UINT32_MAX};
    rpb_f8_store(words, rpb_f8_add_word(rpb_f8_load(words), 0x7FC00001));
    for (uint32_t i = 0; i < 8; i++)
        check(eight[i] == bytes[i + 1] && words[i] == (i < 7 ? 0x7FC00001 + i : 0x7FC00000));

    double one = opaque(1);
    check_lanes(rpb_f4_narrow(one / 10, one + 0x1p-24, one + 0x3p-24, -one / 3), 0.1f, 1,
                1 + 0x1p-22f, -1.0f / 3);
}

static rpb_d3 wide(rpb_vec3 v)
{
    return rpb_d3_widen(rpb_f4_set(v.x, v.y, v.z, NAN));
}

static void doubles_round_as_plain_c_does(void)
{
    dice random = {1};
    for (int i = 0; i < 10000; i++) {
        rpb_vec3 a = throw_vec3(&random, 9), b = throw_vec3(&random, 1e-3f);
        rpb_vec3 c = throw_vec3(&random, 1e4f);
        rpb_dmat m = {rpb_scale(rpb_widen(a), 1 / 3.0), rpb_widen(b), rpb_widen(c)};
        const rpb_d3 columns[3] = {rpb_d3_scale(wide(a), 1 / 3.0), wide(b), wide(c)};
        rpb_dvec plain = rpb_cross(rpb_apply(&m, m.x), rpb_sub(m.x, m.y));
        rpb_d3 vector =
            rpb_d3_cross(rpb_d3_combine(columns, columns[0]), rpb_d3_sub(columns[0], columns[1]));
        check(rpb_d3_dot(vector, columns[2]) == rpb_dot(plain, m.z));

        rpb_d3 share = rpb_d3_div(rpb_d3_mul(vector, columns[1]), rpb_d3_pack(m.z));
        rpb_dvec held = rpb_d3_unpack(rpb_d3_max(rpb_d3_min(share, columns[0]), rpb_d3_splat(-1)));
        check(held.x == rpb_max(rpb_min(plain.x * m.y.x / m.z.x, m.x.x), -1));
        check(held.y == rpb_max(rpb_min(plain.y * m.y.y / m.z.y, m.x.y), -1));
        check(held.z == rpb_max(rpb_min(plain.z * m.y.z / m.z.z, m.x.z), -1));
        check(rpb_d3_at_most(wide(a), wide(b)) ==
              (uint32_t)((a.x <= b.x) + 2 * (a.y <= b.y) + 4 * (a.z <= b.z)));
    }
}

// Lane 0 gets `a` and `b`, and each further lane a third of the one before.
static void check_lanes_of_doubles(double a, double b, uint32_t lanes)
{
    double left[RPB_DN_LANES], right[RPB_DN_LANES], found[RPB_DN_LANES];
    for (size_t i = 0; i < RPB_DN_LANES; i++) {
        left[i] = i ? left[i - 1] / 3 : a;
        right[i] = i ? right[i - 1] / 3 : b;
    }
    rpb_dn u = rpb_dn_load(left), v = rpb_dn_load(right);
    float narrowed[RPB_DN_LANES];
    rpb_dn_narrow(narrowed, u);
    const rpb_dn results[] = {rpb_dn_add(u, v), rpb_dn_sub(u, v),       rpb_dn_mul(u, v),
                              rpb_dn_div(u, v), rpb_dn_min(u, v),       rpb_dn_sqrt(u),
                              rpb_dn_round(u),  rpb_dn_widen(narrowed), rpb_dn_choose(lanes, u, v)};
    for (size_t i = 0; i < RPB_DN_LANES; i++) {
        double x = left[i], y = right[i], rounded = opaque((float)x);
        const double expected[] = {x + y,   x - y,         x * y,
                                   x / y,   x < y ? x : y, sqrt(x),
                                   rounded, rounded,       lanes >> i & 1 ? x : y};
        for (size_t k = 0; k < sizeof results / sizeof *results; k++) {
            rpb_dn_store(found, results[k]);
            check(isnan(expected[k]) ? isnan(found[i]) : !memcmp(found + i, expected + k, 8));
        }
        check((rpb_dn_less(u, v) >> i & 1) == (x < y));
        check((rpb_dn_at_most(u, v) >> i & 1) == (x <= y));
    }
}

static void lanes_of_doubles_behave_as_in_plain_c(void)
{
    static const float values[] = {0.0f, -0.0f, 1, -3, 0.1f, FLT_TRUE_MIN, INFINITY, NAN};
    enum { COUNT = sizeof values / sizeof *values };
    for (uint32_t i = 0; i < COUNT * COUNT; i++)
        check_lanes_of_doubles(opaque(values[i / COUNT]) / 7.0, opaque(values[i % COUNT]) / 7.0, i);
}

// Each root lies just below the midpoint of two doubles, where rounding twice would go wrong.
static void square_roots_are_rounded_once(void)
{
    double one = opaque(1);
    check(sqrt(one + 0x3p-52) == 1 + 0x1p-52);
    check(sqrt(one - 0x1p-53) == 1 - 0x1p-53);
}

// Kept out of main, where its instructions could run before the processor has been asked.
RPB_NOINLINE void run_tests(void)
{
    min_and_max_give_the_second_on_nan();
    awkward_floats_behave_as_in_plain_c();
    lanes_go_where_their_names_say();
    conversions_round_as_casts_do();
    doubles_round_as_plain_c_does();
    lanes_of_doubles_behave_as_in_plain_c();
    square_roots_are_rounded_once();
}

#ifndef NEEDED_ISA
#define NEEDED_ISA RPB_ISA_BEST
#endif
const rpb_isa needed_isa = NEEDED_ISA;

int count_simd_failures(void)
{
    run_tests();
    return failures;
}
