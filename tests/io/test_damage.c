// Every reader survives files that are cut short or changed, and allocations that fail.
#include "models.h"

#include <stdlib.h>

typedef struct sample {
    const char *name;
    blob file;
    size_t triangles;
    size_t whole_from; // Any shorter start of it must be refused; 0 if the format cannot tell.
} sample;

static sample samples[16];
static size_t sample_count;

static void add_sample(const char *name, blob file, size_t triangles, size_t spare_bytes)
{
    samples[sample_count++] = (sample){name, file, triangles, file.size - spare_bytes};
}

static blob text_in_units_of(size_t unit_size, const char *text)
{
    blob file = {0};
    if (unit_size > 1) put_integer(&file, 0xFEFF, unit_size, false);
    for (; *text; text++)
        put_integer(&file, (uint8_t)*text, unit_size, false);
    return file;
}

static int make_samples(void **state)
{
    (void)state;
    const char *obj = "o a\nv 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3.5e0 0\nf 1 2/1 \\\n3 -1\ng b\nf 1 2 3";
    const char *stl = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                      "vertex 0 1 0\nendloop\nendfacet";
    const char *ply =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
        "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
        "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    add_sample("a.obj", text_in_units_of(1, obj), 3, strlen(obj));
    add_sample("a.obj", text_in_units_of(2, obj), 3, 2 + 2 * strlen(obj));
    add_sample("a.stl", text_in_units_of(1, stl), 1, 0);
    add_sample("a.stl", make_binary_stl("solid", (const float[18]){1, 2, 3}, 2), 2, 0);
    add_sample("a.ply", text_in_units_of(1, ply), 1, 1);
    add_sample("a.ply", make_binary_ply(true, "\n"), 2, 0);
    add_sample("a.glb", load_file(FIXTURES "sparse.glb"), 96, 0);
    add_sample("a.glb", load_file(FIXTURES "instanced.glb"), 192, 0);
#ifdef RPB_HAS_MESHOPT
    add_sample("a.glb", load_file(FIXTURES "meshopt.glb"), 96, 0);
    add_sample("a.gltf", load_file(FIXTURES "meshopt_filtered.gltf"), 192, 1);
#endif
#ifdef RPB_HAS_DRACO
    add_sample("draco.glb", load_file(FIXTURES "draco.glb"), 96, 0);
#endif
    return 0;
}

static int free_samples(void **state)
{
    (void)state;
    for (size_t i = 0; i < sample_count; i++)
        free(samples[i].file.data);
    return 0;
}

static void a_file_cut_at_any_byte_is_refused(void **state)
{
    (void)state;
    reading read = {0};
    for (const sample *s = samples; s < samples + sample_count; s++) {
        for (size_t size = 0; size < s->file.size; size++) {
            rpb_status status = read_bytes(&read, s->file.data, size, s->name);
            if (status != RPB_OK)
                assert_contains(read.error.message, s->name);
            else if (size < s->whole_from)
                fail_msg("sample %d was read from %zu bytes", (int)(s - samples), size);
            else
                assert_true(placed_triangles(read.model) <= s->triangles);
        }
    }
    end_reading(&read);
}

// read_bytes checks each outcome: a sound model, or a message and no leak.
static void a_file_changed_at_any_byte_is_read_soundly_or_refused(void **state)
{
    (void)state;
    const char replacements[] = {'\0', '9', '\xFF'};
    reading read = {0};
    for (const sample *s = samples; s < samples + sample_count; s++) {
        // How Draco takes damage is not ours to promise.
        if (strcmp(s->name, "draco.glb") == 0) continue;
        size_t refused = 0;
        for (size_t at = 0; at < s->file.size; at++) {
            char before = s->file.data[at];
            for (size_t i = 0; i < sizeof replacements; i++) {
                s->file.data[at] = replacements[i];
                refused += read_bytes(&read, s->file.data, s->file.size, s->name) != RPB_OK;
            }
            s->file.data[at] = before;
        }
        assert_true(refused > 0);
    }
    end_reading(&read);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (const sample *s = samples; s < samples + sample_count; s++) {
        reading read = {0};
        assert_ok(read_bytes(&read, s->file.data, s->file.size, s->name));
        assert_int_equal(placed_triangles(read.model), s->triangles);
        for (read.fail_from = read.memory.calls; read.fail_from > 0; read.fail_from--) {
            assert_status(read_bytes(&read, s->file.data, s->file.size, s->name),
                          RPB_ERROR_OUT_OF_MEMORY);
            assert_contains(read.error.message, "out of memory");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_file_changed_at_any_byte_is_read_soundly_or_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, make_samples, free_samples);
}
