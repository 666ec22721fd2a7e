// Numbers in text are rounded correctly, in any locale.
#include "models.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The C library's strtof, in the C locale, is the reference. Two corners at zero keep the mesh
// about that origin.
static void assert_read_as_strtof_does(const char *number)
{
    blob file = {0};
    put_text(&file, "v %s 0 0\nv 0 0 0\nf 1 2 2", number);
    reading read = {0};
    rpb_status status = read_bytes(&read, file.data, file.size, "a.obj");
    float expected = strtof(number, NULL);
    assert_status(status, isfinite(expected) ? RPB_OK : RPB_ERROR_NOT_FINITE);
    if (read.model && memcmp(&read.model->meshes->vertices->x, &expected, sizeof expected) != 0)
        fail_msg("%s gave %a, not %a", number, read.model->meshes->vertices->x, expected);
    end_reading(&read);
    free(file.data);
}

static void extreme_numbers_are_rounded_correctly(void **state)
{
    (void)state;
    const char *numbers[] = {"0",
                             "-0.0",
                             "0e99999999999999999999",
                             "1e-99999999999999999999",
                             "1e99999999999999999999",
                             "16777217",
                             "16777219",
                             "16777217.0000000000000000000000001",
                             "7.038531e-26",
                             "1e-45",
                             "7e-46",
                             "7.1e-46",
                             "1.17549435e-38",
                             "3.4028235e38",
                             "3.4028236e38",
                             "6.123234e-17",
                             "0.000000000000000000000000000000000000000000000000001e51",
                             "123456789012345678901234567890"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_read_as_strtof_does(numbers[i]);
}

static void numbers_at_and_around_halfway_points_are_rounded_correctly(void **state)
{
    (void)state;
    rng random = {3};
    for (int round = 0; round < 10000; round++) {
        uint32_t bits = rng_below(&random, 0x7F7FFFFF);
        float low;
        memcpy(&low, &bits, sizeof low);
        double halfway = ((double)low + nextafterf(low, INFINITY)) / 2;
        char number[256];
        snprintf(number, sizeof number, "%.*e", (int)rng_below(&random, 24), halfway);
        assert_read_as_strtof_does(number);
        snprintf(number, sizeof number, "%.*f", (int)rng_below(&random, 50), -halfway);
        assert_read_as_strtof_does(number);
        snprintf(number, sizeof number, "%.150e", halfway);
        assert_read_as_strtof_does(number);
        number[140] = '1';
        assert_read_as_strtof_does(number);
    }
}

// Digits are read eight at a time, so the end of a number must be found at each of those places.
static void numbers_of_any_length_end_at_their_last_digit(void **state)
{
    (void)state;
    const char *endings[] = {"", "/7/7", ":", "\xB5", "\xFA"};
    for (int length = 1; length < 26; length++) {
        char number[64];
        snprintf(number, sizeof number, "-7.%.*s", length, "9081726354453627180912345");
        assert_read_as_strtof_does(number);
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            blob file = {0};
            put_text(&file, "v 1 0 0\nv 2 0 0\nf %0*d%s 1 1 1 1 1", length, 2, endings[i]);
            reading read = {0};
            rpb_status status = read_bytes(&read, file.data, file.size, "a.obj");
            assert_status(status, i < 2 ? RPB_OK : RPB_ERROR_FORMAT);
            if (read.model) assert_int_equal(read.model->meshes->vertex_count, 2);
            end_reading(&read);
            free(file.data);
        }
    }
}

// German has a decimal comma, and Pashto a separator of two bytes.
static void the_locale_changes_nothing(void **state)
{
    (void)state;
    const char *locales[] = {"de_DE.UTF-8", "ps_AF.UTF-8"};
    bool tried = false;
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        if (!setlocale(LC_NUMERIC, locales[i])) continue;
        tried = true;
        assert_ok(read_text(&read, "v 1.5 16777217.5 2.5e-45\nv 0 0 0\nf 1 2 2"));
        assert_vec3_near(read.model->meshes->vertices[0], 1.5, 16777218, 0x1p-148, 0);
        assert_ok(read_text(&read, "{\"asset\": {\"version\": \"2.0\"},"
                                   " \"nodes\": [{\"translation\": [1.5, 2.25, 3]}]}"));
        assert_vec3_near(read.model->nodes->position, 1.5, 2.25, 3, 0);
        assert_string_not_equal(localeconv()->decimal_point, ".");
    }
    setlocale(LC_NUMERIC, "C");
    end_reading(&read);
    if (!tried) skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extreme_numbers_are_rounded_correctly),
        cmocka_unit_test(numbers_at_and_around_halfway_points_are_rounded_correctly),
        cmocka_unit_test(numbers_of_any_length_end_at_their_last_digit),
        cmocka_unit_test(the_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
