// Ray files as people save them: the same answers as from a clean one, or a message with the cause.
#include "cli/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every file holds two rays down at a floor: one that hits, and one that is too short.
#define HIT                                                                                        \
    "{'hits': [{'id': 1, 'part': 0, 'distance': 2.5, 'position': [1.25, 0, -3], 'normal': [0, 1, " \
    "0]}]}\n"
#define ANSWERS HIT "{'hits': []}\n"

#define HEADER "ox,oy,oz,dx,dy,dz,max_distance"
#define ROW_1 "1.25,2.5,-3,0,-1,0"
#define ROW_2 "0,2,0,0,-1,0,1.5"
#define JSON_1 "{'origin': [1.25, 2.5, -3], 'direction': [0, -1, 0]}"
#define JSON_2 "{'origin': [0, 2, 0], 'direction': [0, -1, 0], 'max_distance': 1.5}"

static const char *const ascii_forms[] = {
    JSON_1 "\n" JSON_2 "\n",
    "\r\n// aimed down\r\n" JSON_1 "\r\n \t\r\n" JSON_2,
    " { 'mask' : 1.0, 'direction':[0,-1e0,0],\t'\\u006frigin':[125E-2,2.5,-3], 'max_distance': "
    "null }\n" JSON_2,
    "{'origin': [1.25, 2.5, -3], 'direction': [0, -1, 0], 'max_distance': Infinity}\r" JSON_2 "\r",
    HEADER "\n" ROW_1 "\n" ROW_2 "\n",
    HEADER "\r\n" ROW_1 ",\r\n,,,,,,\r\n\r\n" ROW_2 ",,\r\n\x1A",
    HEADER "\r" ROW_1 ",inf\r" ROW_2,
    HEADER "\n" ROW_1 "\n" HEADER "\n" ROW_2 "\n",
    ROW_1 "\n" ROW_2 ",0xFF\n",
    "# rays for the floor\n" ROW_1 "\n# Short, and last\n" ROW_2,
    "Sight lines, level 3,,,\n2024 export\n,,,\n" HEADER "\n" ROW_1 "\n" ROW_2,
    "MAX DISTANCE, Dir Z, DY, dx, Origin Z (m), origin_y, Ox\n, 0, -1, 0, -3, 2.5, 1.25\n1.5, 0, "
    "-1, 0, 0, 2, 0",
    "'ox','oy','oz','dx','dy','dz','max_distance'\n'1.25','2.5','-3','0','-1','0',''\n" ROW_2,
    HEADER "\n'1,25','2,5',-3,0,-1,0\n0,2,0,0,-1,0,'1,5'",
    "sep=;\nox;oy;oz;dx;dy;dz;max_distance;mask\n1,250;2,500;-3;0;-1;0;;1,00\n0;2;0;0;-1;0;1,5",
    "1,25;2,5;-3;0;-1;0\n0;2;0;0;-1;0;1,5\n",
    "mask\tox\toy\toz\tdx\tdy\tdz\tmax_distance\n\t1,250\t2,5\t-3\t0\t-1\t0\t\n1\t0\t2\t0\t0\t-"
    "1\t0\t1.5\n",
    "# ox oy oz dx dy dz mask max_distance\n  1.25  2.5 -3 0 -1 0\n0 2 0 0 -1 0 1.0e+00 1.5e+00\n",
    "," HEADER "\n0," ROW_1 "\n1," ROW_2 "\n",
    "#," HEADER "\n1," ROW_1 "\n2," ROW_2 "\n",
    "'#'," HEADER "\n1," ROW_1 "\n#,,,,,,,\n2," ROW_2 "\n",
    "#;ox;oy;oz;dx;dy;dz;max_distance\n1;1,25;2,5;-3;0;-1;0\n2;0;2;0;0;-1;0;1,5\n",
    "#\tox\toy\toz\tdx\tdy\tdz\tmax_distance\n1\t1.25\t2.5\t-3\t0\t-1\t0\t9\n2\t0\t2\t0\t0\t-"
    "1\t0\t1.5\n",
    "#\tox\toy\toz\tdx\tdy\tdz\tmax_distance\n1.25\t2.5\t-3\t0\t-1\t0\t9\n0\t2\t0\t0\t-1\t0\t1.5\n",
    "# the columns are dx dy dz ox oy oz max_distance\n0,-1,0,1.25,2.5,-3\n0,-1,0,0,2,0,1.5\n",
    "# " HEADER "\n" JSON_1 "\n#, and\n" JSON_2,
    "# ox and oy are in metres\n" ROW_1 "\n" ROW_2,
    "0,1,2,3,4,5,6\n" HEADER "\n" ROW_1 "\n" ROW_2,
    HEADER ",mask,ignore_id\n" ROW_1 ",,1e0,1.234567890123456000e+15\n" ROW_2 ",,2e3\n",
};

static int write_floor(void **state)
{
    if (enter_scratch(state) != 0) return -1;
    write_text("floor.json",
               "{'colliders': [{'type': 'box', 'size': [9, 2, 9], 'position': [0, -1, 0]}]}");
    return 0;
}

static void ordinary_forms_give_the_same_answers(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(ascii_forms); i++)
        assert_text(run_quietly("cast floor.json -", ascii_forms[i]), ANSWERS);
}

static void encodings_give_the_same_answers(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(ascii_forms); i++) {
        write_utf16("rays.txt", ascii_forms[i], i & 1, i & 2);
        const char *named = i & 1 ? "cast floor.json rays.txt --encoding UTF-16BE"
                                  : "cast floor.json rays.txt --encoding UTF-16LE";
        assert_text(run_quietly(i & 2 ? "cast floor.json rays.txt" : named, NULL), ANSWERS);
    }
    static const char *const forms[] = {
        "\xEF\xBB\xBF" JSON_1 "\n\xEF\xBB\xBF" JSON_2,
        "\xEF\xBB\xBF" HEADER "\n1.25,\xC2\xA0"
        "2.5,\xE2\x88\x92"
        "3,0,-1,0\n" ROW_2,
        "Strahlen f\xFCr den Boden\n" HEADER "\n" ROW_1 "\n" ROW_2,
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_text(run_quietly("cast floor.json -", forms[i]), ANSWERS);
}

static void utf16_with_no_mark_is_read_once_it_is_named(void **state)
{
    (void)state;
    static const uint16_t rays[] = u"\u041B\u0443\u0447\u0438\r\n" HEADER "\n" ROW_1 "\n" ROW_2;
    uint8_t bytes[sizeof rays - 2];
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)(rays[i / 2] >> 8 * (i % 2 ^ big_endian));
        write_bytes("R\xC3\xA4ys.CSV", bytes, sizeof bytes);
        assert_contains(run("cast floor.json R\xC3\xA4ys.CSV", NULL).err, "with --encoding");
    }
    assert_text(run_quietly("cast floor.json R\xC3\xA4ys.CSV --encoding UTF-16BE", NULL), ANSWERS);
    assert_int_equal(run("cast floor.json R\xC3\xA4ys.CSV --encoding UTF-61", NULL).status, 2);
    write_bytes("cut.csv", bytes, sizeof bytes - 1);
    outcome result = run("cast floor.json cut.csv --encoding UTF-16BE", NULL);
    assert_contains(result.err, "cut.csv: line 4: the text ends inside a character");
    assert_text(result.out, HIT);
    assert_int_equal(result.status, 1);
}

static void utf32_is_text_and_a_workbook_is_not(void **state)
{
    (void)state;
    static const uint32_t utf32[] = U"\uFEFF" HEADER "\n" ROW_1;
    write_bytes("utf32.csv", utf32, sizeof utf32 - 4);
    write_bytes("rays.xlsx", "PK\3\4\x14\0\6\0\x08\0", 10);
    assert_text(run_quietly("cast floor.json utf32.csv", NULL), HIT);
    assert_contains(run("cast floor.json rays.xlsx", NULL).err, "line 1: not UTF-8 text");
}

static void a_file_with_no_rays_has_no_answers(void **state)
{
    (void)state;
    static const char *const forms[] = {"", "\n", "\xEF\xBB\xBF", "# none yet\n", HEADER};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_text(run_quietly("cast floor.json -", forms[i]), "");
}

static void unknown_keys_and_columns_get_one_warning_each(void **state)
{
    (void)state;
    outcome result =
        run("cast floor.json -",
            "{'tag': {'a': ['}\\u0000', 1]}, 'origin': [1.25, 2.5, -3], 'direction': [0, -1, 0]}\n"
            "{'origin': [0, 2, 0], 'tag': 7, 'direction': [0, 1, 0], 'max': 1}\n");
    assert_text(result.out, ANSWERS);
    assert_text(result.err,
                "rayprobe: warning: standard input: line 1: unknown key 'tag' is ignored\n"
                "rayprobe: warning: standard input: line 2: unknown key 'max' is ignored\n");

    result = run("cast floor.json -", "note," HEADER "\n'a, ''b'', c'," ROW_1 "\n#2," ROW_2 "\n");
    assert_text(result.out, ANSWERS);
    assert_text(result.err,
                "rayprobe: warning: standard input: line 1: unknown column 'note' is ignored\n");
}

static void assert_stops(const char *rays, const char *answers, const char *place,
                         const char *cause)
{
    outcome result = run("cast floor.json -", rays);
    assert_contains(result.err, cause);
    assert_contains(result.err, place);
    assert_text(result.out, answers);
    assert_int_equal(result.status, 1);
}

static void a_bad_ray_stops_the_run_after_the_answers_before_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'origin': [0, 0, 0]}", "'direction' is missing"},
        {"{'origin': [0, 0], 'direction': [0, 1, 0]}", "'origin' must be a list of three numbers"},
        {"{'origin': [0, 0, '0'], 'direction': [0, 1, 0]}",
         "'origin' must be a list of three numbers"},
        {"{'origin': [0, 0, 0], 'direction': [0, 0, 0]}", "the direction has no length"},
        {"{'origin': [0, 0, 1e39], 'direction': [0, 1, 0]}",
         "the origin is NaN, infinite or too large"},
        {"{'origin': [0, 0, 0], 'direction': [0, 1, 0], 'max_distance': -1}", "0 <= min_distance"},
        {"{'mask': -1}", "mask must be a whole number"},
        {"{'mask': 1, 'mask': 2}", "'mask' is given twice"},
        {"{'shape': {'type': 'sphere'}}", "shape: 'radius'"},
        {"{'origin': [0, 0,", "must be on one line"},
        {"{'tag': [1, }", "not valid JSON"},
        {JSON_1 " x", "expected the end of the line"},
        {"1,2,3,0,1", "dz is missing"},
        {"#DIV/0!,#N/A,3,0,1,0", "ox must be a number"},
        {"1,2,3,0,1,zero", "dz must be a number"},
        {"1,2,3,0,1,0,NaN", "max_distance is NaN"},
        {"1,25,2,5,3,0,1,0", "more values than the 7 columns"},
        {"1,2,3,0,1,'0", "a quote is not closed"},
        {"1,2,3,0,1,0,'1,250'", "could mark decimals or thousands"},
        {"1.250,'2,5',3,0,1,0", "both points and commas"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char rays[512];
        bool is_json = cases[i][0][0] == '{';
        snprintf(rays, sizeof rays, "%s\r\n%s\n%s\n", is_json ? "\n" JSON_1 : HEADER "\n" ROW_1,
                 cases[i][0], is_json ? JSON_2 : ROW_2);
        assert_stops(rays, HIT, "standard input: line 3: ", cases[i][1]);
    }
}

static void a_point_among_decimal_commas_could_mark_thousands(void **state)
{
    (void)state;
    assert_stops("# version 1.5\n1,25;2,5;-3;0;-1;0\n1.250;2;0;0;-1;0\n", HIT,
                 "line 3: ", "have points, and an earlier row");
    assert_stops("1.250;2.500;-3;0;-1;0\n0;2,5;0;0;-1;0\n", HIT, "line 2: ", "have commas, and");
}

static void a_first_line_that_no_header_explains_is_an_error(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"oops\n" JSON_1, "expected a ray"},
        {"oops", "expected a ray"},
        {"[" JSON_1 "]", "expected a ray"},
        {"a,b,c,d,e,f\n" ROW_1, "a CSV header such as"},
        {"ox,oy,oz,dx,dy\n" ROW_1, "the header has no column dz"},
        {HEADER ",OX\n" ROW_1, "the column ox twice"},
        {"0,1,2,3,4,5\n" ROW_1, "could number the columns"},
        {",0,1,2,3,4,5\n0," ROW_1, "could number the columns"},
        {"1;2;3;4;5;6;7\n1;2;3;0;1;0", "could number the columns"},
        {"#,x,y,z,u,v,w\n1," ROW_1, "a CSV header such as"},
        {"# id,x,y,z,dx,dy,dz\n1," ROW_1, "the header has no column ox"},
        {"x,2,3,0,1,0\n" ROW_1, "ox must be a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_stops(cases[i][0], "", "line 1: ", cases[i][1]);
}

static void an_endless_line_is_refused(void **state)
{
    (void)state;
    enum { SIZE = 3 << 20 };
    char *rays = calloc(SIZE + 1, 1);
    assert_non_null(rays);
    memset(rays, '1', SIZE);
    memcpy(rays, ROW_1 "\n1", sizeof ROW_1 + 1);
    assert_stops(rays, HIT, "line 2: ", "longer than the limit");
    free(rays);
}

static void the_limit_on_a_line_is_exact_and_can_be_changed(void **state)
{
    (void)state;
    const int limit = 1 << 20;
    for (int length = limit; length <= limit + 1; length++) {
        FILE *file = fopen("long.csv", "w");
        assert_non_null(file);
        fprintf(file, ROW_1 "\r\n%-*s\r\n", length, ROW_2);
        assert_int_equal(fclose(file), 0);
        assert_int_equal(run("cast floor.json long.csv", NULL).status, length > limit);
    }
    assert_text(run_quietly("cast floor.json long.csv --max-ray-line-bytes 1048577", NULL),
                ANSWERS);

    const char *rays = ROW_1 "\n" JSON_2 JSON_2 "\n" ROW_2 "\n";
    outcome result = run("cast floor.json - --max-ray-line-bytes 100", rays);
    assert_contains(result.err, "input: line 2: the line is longer than the limit of 100 bytes");
    assert_text(result.out, HIT);
    result = run("render floor.json -o out.png --rays - --max-ray-line-bytes 100", rays);
    assert_contains(result.err, "input: line 2: the line is longer than the limit of 100 bytes");
    assert_int_equal(result.status, 1);
}

static void deep_nesting_is_refused(void **state)
{
    (void)state;
    char opening[129] = {0}, closing[129] = {0}, rays[512];
    memset(opening, '[', 128);
    memset(closing, ']', 128);
    snprintf(rays, sizeof rays, "{'tag': %s'\\'['%s, %s", opening, closing, &JSON_1[1]);
    assert_text(run("cast floor.json -", rays).out, HIT);
    snprintf(rays, sizeof rays, "{'tag': [%s%s]}", opening, closing);
    assert_stops(rays, "", "line 1: ", "JSON nested more than 128 deep");
    snprintf(rays, sizeof rays, "{'shape': {'points': %s%s}}", opening, closing);
    assert_stops(rays, "", "line 1: shape: ", "JSON nested more than 128 deep");
}

static void a_commented_header_may_open_with_a_column_of_its_own(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "# id," HEADER "\n7," ROW_1 "\n8," ROW_2,
        "# id ox oy oz dx dy dz max_distance\n7 1.25 2.5 -3 0 -1 0 inf\n8 0 2 0 0 -1 0 1.5"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        outcome result = run("cast floor.json -", forms[i]);
        assert_text(result.out, ANSWERS);
        assert_contains(result.err, "line 1: unknown column 'id'");
    }
}

static void an_id_or_a_mask_that_was_rounded_is_refused(void **state)
{
    (void)state;
    static const char *const files[] = {
        HEADER ",ignore_id\n" ROW_1 ",,1.23457E+15",
        HEADER ",ignore_id\n" ROW_1 ",,'1,23457E+11'",
        HEADER ",ignore_id\n" ROW_1 ",,1e+06",
        HEADER ",mask\n" ROW_1 ",,4.29E+09",
        "\n{'origin': [0, 2, 0], 'direction': [0, -1, 0], 'ignore_id': 1.23457e15}",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_stops(files[i], "", "line 2: ", "has been rounded");
    assert_int_equal(run("cast floor.json - --ignore 1.23457E+15", ROW_1).status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_forms_give_the_same_answers),
        cmocka_unit_test(encodings_give_the_same_answers),
        cmocka_unit_test(utf16_with_no_mark_is_read_once_it_is_named),
        cmocka_unit_test(utf32_is_text_and_a_workbook_is_not),
        cmocka_unit_test(a_file_with_no_rays_has_no_answers),
        cmocka_unit_test(unknown_keys_and_columns_get_one_warning_each),
        cmocka_unit_test(a_bad_ray_stops_the_run_after_the_answers_before_it),
        cmocka_unit_test(a_point_among_decimal_commas_could_mark_thousands),
        cmocka_unit_test(a_first_line_that_no_header_explains_is_an_error),
        cmocka_unit_test(an_endless_line_is_refused),
        cmocka_unit_test(the_limit_on_a_line_is_exact_and_can_be_changed),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(a_commented_header_may_open_with_a_column_of_its_own),
        cmocka_unit_test(an_id_or_a_mask_that_was_rounded_is_refused),
    };
    return cmocka_run_group_tests(tests, write_floor, leave_scratch);
}
