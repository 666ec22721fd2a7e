// The exact cases of tests/data/rays.jsonl, through the program, on every kernel it has here.
#include "cli/program.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_near(const json_t *value, const json_t *expected, double tolerance)
{
    return json_is_number(value) &&
           fabs(json_number_value(value) - json_number_value(expected)) <= tolerance;
}

static bool hit_matches(const json_t *hit, const json_t *expected, double tolerance)
{
    const json_t *normal = json_object_get(expected, "normal");
    for (size_t i = 0; i < json_array_size(normal); i++)
        if (!is_near(json_array_get(json_object_get(hit, "normal"), i), json_array_get(normal, i),
                     tolerance))
            return false;
    return json_equal(json_object_get(hit, "id"), json_object_get(expected, "id")) &&
           is_near(json_object_get(hit, "distance"), json_object_get(expected, "distance"),
                   tolerance);
}

static bool answer_matches(const json_t *answer, const json_t *expect, const char *query)
{
    const json_t *expected = json_object_get(expect, "hits");
    size_t count = json_array_size(expected);
    if (strcmp(query, "any") == 0)
        return json_object_get(answer, "blocked") == json_boolean(count > 0);

    const json_t *hits = json_object_get(answer, "hits");
    double tolerance = json_number_value(json_object_get(expect, "tolerance"));
    if (!json_is_array(hits) || json_array_size(hits) != count) return false;
    for (size_t i = 0; i < count; i++)
        if (!hit_matches(json_array_get(hits, i), json_array_get(expected, i), tolerance))
            return false;
    return true;
}

// Writes the ray and, if the largest float is its limit, the same with none. Returns how many.
static size_t write_rays(json_t *ray)
{
    FILE *file = fopen("rays.jsonl", "w");
    assert_non_null(file);
    json_dumpf(ray, file, 0);
    bool is_unbounded = json_number_value(json_object_get(ray, "max_distance")) >= FLT_MAX;
    if (is_unbounded) {
        json_object_del(ray, "max_distance");
        fputc('\n', file);
        json_dumpf(ray, file, 0);
    }
    assert_int_equal(fclose(file), 0);
    return is_unbounded ? 2 : 1;
}

// Returns how many rays it checked, and adds those that failed to `*failures`.
static size_t check_case(json_t *test, size_t *failures)
{
    const char *name, *query;
    json_t *colliders, *ray, *expect;
    assert_int_equal(json_unpack(test, "{ss ss so so so}", "name", &name, "query", &query,
                                 "colliders", &colliders, "ray", &ray, "expect", &expect),
                     0);
    json_t *scene = json_pack("{sO}", "colliders", colliders);
    assert_int_equal(json_dump_file(scene, "scene.json", 0), 0);
    json_decref(scene);
    size_t ray_count = write_rays(ray);

    char arguments[64];
    snprintf(arguments, sizeof arguments, "cast scene.json rays.jsonl --query %s", query);
    const char *out = run_quietly(arguments, NULL);
    assert_int_equal(count_lines(out), ray_count);
    for (const char *rest = out; *rest;) {
        json_t *answer = take_json_line(&rest);
        if (!answer_matches(answer, expect, query)) {
            print_error("%s on %s gave %s", name, getenv("RAYPROBE_ISA"), out);
            ++*failures;
        }
        json_decref(answer);
    }
    return ray_count;
}

static size_t count_failures(void)
{
    FILE *file = fopen(SOURCE_DIR "/tests/data/rays.jsonl", "r");
    assert_non_null(file);
    size_t cases = 0, rays = 0, failures = 0, capacity = 0;
    char *line = NULL;
    for (; getline(&line, &capacity, file) > 0; cases++) {
        json_t *test = json_loads(line, 0, NULL);
        rays += check_case(test, &failures);
        json_decref(test);
    }
    free(line);
    fclose(file);
    assert_true(cases >= 37 && rays > cases);
    return failures;
}

static void every_case_passes_on_every_kernel(void **state)
{
    (void)state;
    size_t failures = 0;
    for (rpb_isa isa = RPB_ISA_SCALAR; rpb_isa_name(isa); isa++) {
        setenv("RAYPROBE_ISA", rpb_isa_name(isa), 1);
        rpb_world *world;
        if (rpb_world_create(&(rpb_world_options){.isa = isa}, &world) == RPB_OK) {
            assert_contains(run_quietly("--version", NULL), rpb_isa_name(isa));
            failures += count_failures();
        } else {
            assert_int_not_equal(isa, RPB_ISA_SCALAR);
            assert_int_equal(run("--version", NULL).status, 2);
        }
        rpb_world_destroy(world);
    }
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_passes_on_every_kernel),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
