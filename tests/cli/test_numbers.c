// The program's printing and parsing of numbers, against the C library's.
#include "support/support.h"

#include "rayprobe/text.h"
#include "rays/numbers.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *formatted(float value)
{
    static char digits[RPB_NUMBER_ROOM + 1];
    *rpb_print_float(digits, value) = '\0';
    return digits;
}

static void floats_print_plainly(void **state)
{
    (void)state;
    static const struct {
        float value;
        const char *text;
    } cases[] = {{4.5f, "4.5"},
                 {0.1f, "0.1"},
                 {-100, "-100"},
                 {0, "0"},
                 {-0.0f, "-0.0"},
                 {1.0f / 3, "0.33333334"},
                 {1e-5f, "0.00001"},
                 {1.5e-6f, "1.5e-6"},
                 {1e8f, "100000000"},
                 {1e9f, "1e9"},
                 {FLT_MAX, "3.4028235e38"},
                 {FLT_TRUE_MIN, "1e-45"},
                 {-INFINITY, "-1e999"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(formatted(cases[i].value), cases[i].text);
}

static void lists_mix_digits_and_words(void **state)
{
    (void)state;
    static const struct {
        float values[3];
        const char *text;
    } cases[] = {
        {{-0.0f, NAN, 1.25f}, "-0.0, null, 1.25"},
        {{-10.0000105f, 0, INFINITY}, "-10.0000105, 0, 1e999"},
        {{-1.2345678e-5f, -1234567.9f, -FLT_MIN}, "-0.000012345678, -1234567.9, -1.1754944e-38"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text out = {0};
        text_add_floats(&out, cases[i].values, 3);
        text_add_bytes(&out, "", 1);
        assert_string_equal(out.bytes, cases[i].text);
        text_free(&out);
    }
}

static void check_round_trip(uint32_t bits)
{
    float value, reads[3];
    memcpy(&value, &bits, sizeof value);
    if (isnan(value)) return;
    const char *digits = formatted(value);
    reads[0] = strtof(digits, NULL);
    reads[1] = (float)strtod(digits, NULL);
    assert_true(parse_float(span_of(digits), &reads[2]));
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        if (memcmp(&reads[i], &value, sizeof value) != 0)
            fail_msg("%a printed as %s", value, digits);
}

static void floats_read_back_to_the_same_bits(void **state)
{
    (void)state;
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 9973)
        check_round_trip((uint32_t)bits);
    for (uint32_t power = 0; power < 256; power++)
        for (uint32_t step = 0; step < 5; step++)
            check_round_trip((power << 23) + step - 2);
    // Its shortest digits, 7.038531e-26, come back wrong through a double.
    check_round_trip(0x15AE43FD);
}

static void six_digits_stay_six_digits(void **state)
{
    (void)state;
    for (int thousandths = 1; thousandths < 1000000; thousandths += 37) {
        char typed[32];
        snprintf(typed, sizeof typed, "%g", thousandths / 1000.0);
        assert_string_equal(formatted(strtof(typed, NULL)), typed);
    }
}

static void whole_numbers_are_exact_or_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint64_t value;
    } good[] = {{"0", 0},
                {"18446744073709551615", UINT64_MAX},
                {"0XfF", 255},
                {"3.00", 3},
                {"4.294967295e+09", UINT32_MAX}};
    uint64_t value;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(parse_whole(span_of(good[i].text), UINT64_MAX, &value));
        assert_int_equal(value, good[i].value);
    }
    static const char *const bad[] = {
        "", "-1", "1.5", "0x", "1f", "18446744073709551616", "inf", "nan", "9007199254740993.0"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_whole(span_of(bad[i]), UINT64_MAX, &value));

    char digits[RPB_NUMBER_ROOM] = "";
    rpb_print_unsigned(digits, UINT64_MAX);
    assert_string_equal(digits, "18446744073709551615");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_print_plainly),
        cmocka_unit_test(lists_mix_digits_and_words),
        cmocka_unit_test(floats_read_back_to_the_same_bits),
        cmocka_unit_test(six_digits_stay_six_digits),
        cmocka_unit_test(whole_numbers_are_exact_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
