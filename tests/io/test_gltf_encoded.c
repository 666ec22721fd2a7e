// One model in every encoding, as another encoder wrote it; data/make_fixtures.mjs says how.
#include "models.h"

#include <math.h>
#include <stdlib.h>

// Compression reorders triangles and their corners, so each is found by its place on the grid.
static void assert_terrain(const rpb_model *model, uint32_t node, bool turned, double tolerance)
{
    const rpb_model_mesh *mesh = &model->meshes[model->nodes[node].mesh];
    rpb_transform transform = world_transform(model, node);
    assert_string_equal(model->nodes[node].name, "terrain");
    assert_int_equal(mesh->triangle_count, 96);
    bool seen[24][18] = {{false}};
    for (size_t triangle = 0; triangle < 96; triangle++) {
        long x[3], z[3];
        for (size_t i = 0; i < 3; i++) {
            rpb_vec3 p = rpb_transform_point(&transform, corner_of(mesh, triangle, i));
            p = turned ? (rpb_vec3){20 - p.z, p.y, p.x - 10} : (rpb_vec3){p.x - 10, p.y, p.z};
            x[i] = lroundf(p.x);
            z[i] = lroundf(p.z);
            double height = (double)((3 * x[i] + 5 * z[i]) % 7) / 4;
            assert_vec3_near(p, (double)x[i], height, (double)z[i], tolerance);
        }
        assert_int_equal((z[1] - z[0]) * (x[2] - x[0]) - (x[1] - x[0]) * (z[2] - z[0]), 1);
        long column = x[0] + x[1] + x[2], row = z[0] + z[1] + z[2];
        assert_true(column > 0 && column < 24 && row > 0 && row < 18 && column % 3 == row % 3);
        assert_false(seen[column][row]);
        seen[column][row] = true;
    }
}

static void assert_terrain_file(const char *path, bool has_instances, double tolerance)
{
    reading read = {0};
    assert_ok(read_path(&read, path));
    assert_int_equal(read.warning_count, 0);
    assert_int_equal(read.model->node_count, has_instances ? 3 : 1);
    assert_terrain(read.model, has_instances, false, tolerance);
    if (has_instances) assert_terrain(read.model, 2, true, tolerance);
    end_reading(&read);
}

// Reads a fixture with the first `from` in it overwritten by `to`, which is as long.
static rpb_status read_changed(reading *read, const char *path, const char *from, const char *to)
{
    blob file = load_file(path);
    size_t at = 0, size = strlen(from);
    while (at + size <= file.size && memcmp(file.data + at, from, size) != 0)
        at++;
    assert_true(at + size <= file.size && strlen(to) == size);
    memcpy(file.data + at, to, size);
    rpb_status status = read_bytes(read, file.data, file.size, path);
    free(file.data);
    return status;
}

static void uncompressed_encodings_give_the_terrain(void **state)
{
    (void)state;
    assert_terrain_file(FIXTURES "plain.glb", false, 0);
    assert_terrain_file(FIXTURES "sparse.glb", false, 0);
    assert_terrain_file(FIXTURES "quantized.glb", false, 1e-3);
    assert_terrain_file(FIXTURES "instanced.glb", true, 0);
}

static void draco_gives_the_terrain_or_names_its_library(void **state)
{
    (void)state;
    reading read = {0};
#ifdef RPB_HAS_DRACO
    assert_terrain_file(FIXTURES "draco.glb", false, 1e-3);
    assert_terrain_file(FIXTURES "draco_quantized.glb", false, 1e-3);
    assert_status(read_changed(&read, FIXTURES "draco.glb", "DRACO", "DRAKE"), RPB_ERROR_FORMAT);
    assert_contains(read.error.message, "mesh 0: its Draco data is broken");
#else
    assert_status(read_path(&read, FIXTURES "draco.glb"), RPB_ERROR_UNSUPPORTED);
    assert_contains(read.error.message, "needs the Draco library");
#endif
}

#ifdef RPB_HAS_DRACO
// The fixtures use Draco's other method. This is one triangle, with a byte for each coordinate.
static void sequential_draco_is_read_and_held_to_its_accessors(void **state)
{
    (void)state;
    const char *json =
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], \"accessors\": "
        "[{\"componentType\": 5121, \"type\": \"VEC3\", \"count\": 3}], \"meshes\": "
        "[{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"extensions\": "
        "{\"KHR_draco_mesh_compression\": {\"bufferView\": 0, \"attributes\": {\"POSITION\": "
        "0}}}}]}], "
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 34}], \"buffers\": [{\"byteLength\": "
        "34}]}";
    char data[] = "DRACO\2\2\1\0\0\0" // The header.
                  "\1\3\1\0\1\2"      // One triangle of three vertices, and its indices.
                  "\1\1\0\2\3\0\0\0"  // One attribute.
                  "\1\2\3\4\5\6\7\10\12";
    reading read = {0};
    blob glb = make_glb(json, data, sizeof data - 1);
    assert_ok(read_bytes(&read, glb.data, glb.size, "a.glb"));
    assert_triangle(read.model->meshes, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10);
    free(glb.data);

    data[12] = 100;
    glb = make_glb(json, data, sizeof data - 1);
    assert_status(read_bytes(&read, glb.data, glb.size, "a.glb"), RPB_ERROR_FORMAT);
    assert_contains(read.error.message, "claims more vertices or triangles than its accessors");
    free(glb.data);
}
#endif

static void meshopt_gives_the_terrain_or_names_its_library(void **state)
{
    (void)state;
    const char *path = FIXTURES "meshopt.glb";
    reading read = {0};
#ifdef RPB_HAS_MESHOPT
    assert_terrain_file(path, false, 1e-3);
    assert_terrain_file(FIXTURES "meshopt_filtered.gltf", true, 1e-3);
    assert_status(read_changed(&read, path, "2,\"count\":288", "2,\"count\":9e9"),
                  RPB_ERROR_FORMAT);
    assert_contains(read.error.message, "more than its meshopt data can hold");
    assert_status(read_changed(&read, path, "2,\"count\":288", "3,\"count\":288"),
                  RPB_ERROR_FORMAT);
    assert_contains(read.error.message, "do not agree");
    assert_status(read_changed(&read, path, "Length\":259", "Length\":159"), RPB_ERROR_FORMAT);
    assert_contains(read.error.message, "bufferView 1: its meshopt data is broken");

    // Whether version 1 can be read is up to the library.
    if (read_path(&read, FIXTURES "meshopt_version_1.gltf") == RPB_OK)
        assert_terrain(read.model, 2, true, 1e-3);
    else
        assert_contains(read.error.message, "version 1 meshopt vertex data needs a newer");
#else
    assert_status(read_path(&read, path), RPB_ERROR_UNSUPPORTED);
    assert_contains(read.error.message, "needs the meshoptimizer library");
    // Where it is not required, the view's own buffer is read, and this one's is a placeholder.
    assert_status(read_changed(&read, path, "Required", "Whatever"), RPB_ERROR_UNSUPPORTED);
#endif
    end_reading(&read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uncompressed_encodings_give_the_terrain),
        cmocka_unit_test(draco_gives_the_terrain_or_names_its_library),
#ifdef RPB_HAS_DRACO
        cmocka_unit_test(sequential_draco_is_read_and_held_to_its_accessors),
#endif
        cmocka_unit_test(meshopt_gives_the_terrain_or_names_its_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
