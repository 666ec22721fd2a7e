// Casts at every model in the data folder, which holds other people's work and may be absent.
#include "cli/program.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { RAY_COUNT = 2000 };

static char data_folder[4096];
static size_t model_count;

static float size_of(rpb_bounds box)
{
    return (box.max.x - box.min.x) + (box.max.y - box.min.y) + (box.max.z - box.min.z);
}

static rpb_bounds bounds_of(const json_t *object)
{
    const json_t *bounds = json_object_get(object, "bounds");
    return (rpb_bounds){vec3_from_json(json_object_get(bounds, "min")),
                        vec3_from_json(json_object_get(bounds, "max"))};
}

// From outside the model at points in the boxes of its parts.
static void write_rays(const json_t *info)
{
    const json_t *parts = json_object_get(info, "parts");
    float reach = size_of(bounds_of(info));
    FILE *file = fopen("rays.csv", "w");
    assert_non_null(file);
    rng random = {1};
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rpb_bounds box = bounds_of(json_array_get(parts, i % json_array_size(parts)));
        rpb_vec3 way = rng_direction(&random);
        fprintf(file, "%.9g,", rng_float(&random, box.min.x, box.max.x) - way.x * reach);
        fprintf(file, "%.9g,", rng_float(&random, box.min.y, box.max.y) - way.y * reach);
        fprintf(file, "%.9g,", rng_float(&random, box.min.z, box.max.z) - way.z * reach);
        fprintf(file, "%.9g,%.9g,%.9g\n", way.x, way.y, way.z);
    }
    assert_int_equal(fclose(file), 0);
}

static void check_hit(json_t *hit, const json_t *info)
{
    int id, part, triangle;
    assert_int_equal(
        json_unpack(hit, "{si si si}", "id", &id, "part", &part, "triangle", &triangle), 0);
    const json_t *listed = json_array_get(json_object_get(info, "parts"), (size_t)part);
    assert_int_equal(id, 1);
    assert_true(triangle < json_integer_value(json_object_get(listed, "triangles")));

    rpb_bounds box = bounds_of(listed);
    rpb_vec3 at = vec3_from_json(json_object_get(hit, "position"));
    rpb_vec3 normal = vec3_from_json(json_object_get(hit, "normal"));
    float slack = 1e-5f * size_of(bounds_of(info));
    assert_vec3_near(at, fminf(fmaxf(at.x, box.min.x), box.max.x),
                     fminf(fmaxf(at.y, box.min.y), box.max.y),
                     fminf(fmaxf(at.z, box.min.z), box.max.z), slack);
    assert_near(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z, 1, 1e-5);
}

// The link has no extension, so the format is also being told by content.
static void check_model(const char *path)
{
    print_message("%s\n", path + strlen(data_folder));
    unlink("model");
    assert_int_equal(symlink(path, "model"), 0);
    outcome result = run("info model --json", NULL);
    assert_int_equal(result.status, 0);
    json_t *info = take_json_line(&result.out);
    write_rays(info);

    result = run("cast model rays.csv", NULL);
    assert_int_equal(result.status, 0);
    assert_int_equal(count_lines(result.out), RAY_COUNT);
    size_t hit_count = 0;
    while (*result.out) {
        json_t *answer = take_json_line(&result.out);
        json_t *hit = json_array_get(json_object_get(answer, "hits"), 0);
        if (hit) check_hit(hit, info);
        hit_count += hit != NULL;
        json_decref(answer);
    }
    assert_true(hit_count > RAY_COUNT / 4);
    json_decref(info);
}

static int visit(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about;
    static const char *const extensions[] = {".glb", ".obj", ".stl", ".ply"};
    const char *extension = strrchr(path + walk->base, '.');
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (kind != FTW_F || !extension || strcasecmp(extension, extensions[i]) != 0) continue;
        check_model(path);
        model_count++;
    }
    return 0;
}

static void every_model_answers_within_its_bounds(void **state)
{
    (void)state;
    assert_int_equal(nftw(data_folder, visit, 8, 0), 0);
    assert_true(model_count > 0);
}

int main(void)
{
    char path[sizeof data_folder];
    if (!find_data(".", path, sizeof path) || !realpath(path, data_folder)) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_model_answers_within_its_bounds)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
