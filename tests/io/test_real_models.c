// Models that people made, from the folder that RAYPROBE_DATA names. Skipped without it.
#include "models.h"

static size_t collider_triangles(const rpb_model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->node_count; i++) {
        const rpb_model_node *node = &model->nodes[i];
        if (node->mesh != RPB_MODEL_NONE && strstr(node->name, "_collider"))
            count += model->meshes[node->mesh].triangle_count;
    }
    return count;
}

static rpb_vec3 mean_corner(const rpb_model *model)
{
    double x = 0, y = 0, z = 0, count = 3 * (double)placed_triangles(model);
    for (uint32_t node = 0; node < model->node_count; node++) {
        if (model->nodes[node].mesh == RPB_MODEL_NONE) continue;
        const rpb_model_mesh *mesh = &model->meshes[model->nodes[node].mesh];
        rpb_transform transform = world_transform(model, node);
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
            rpb_vec3 point = rpb_transform_point(&transform, mesh->vertices[mesh->indices[i]]);
            x += point.x;
            y += point.y;
            z += point.z;
        }
    }
    return (rpb_vec3){(float)(x / count), (float)(y / count), (float)(z / count)};
}

// The figures are glTF-Transform's for the GLB files, and a Python script's for the OBJ files.
static void every_model_has_the_triangles_that_other_readers_find(void **state)
{
    (void)state;
    const struct {
        const char *name;
        size_t triangles, in_colliders;
        double mean[3];
    } models[] = {
        {"meshes/skull.obj", 100002, 0, {-0.0565, 6.1354, 2.1413}},
        {"meshes/pandora.obj", 60810, 0, {0.3820, 298.7486, -0.0367}},
        {"meshes/zdm2.obj", 70754, 0, {-46.3344, 137.7631, 30.8224}},
        {"decentraland/glb/Chest_Pirates.glb", 580, 40, {0.0047, 0.3898, 0.0212}},
        {"decentraland/glb/LampostSmall.glb", 1430, 12, {0.0000, 2.4817, 0.0000}},
        {"decentraland/glb/POAP_button.glb", 24, 12, {0.0000, 0.9262, 0.6079}},
        {"decentraland/glb/platforms.glb", 244, 42, {-12.5115, 2.0834, 7.9947}},
        {"decentraland/glb/shooting-target.glb", 768, 480, {0.0000, 0.0000, 0.0038}},
        {"decentraland/glb/staticPlatforms.glb", 456, 228, {-7.8946, 5.2087, 5.8270}},
        {"decentraland/glb/tables.glb", 2740, 60, {-7.9970, 0.4738, 8.0000}},
        {"decentraland/scenes/bird-field/assets/scene/sand.glb",
         5188,
         2496,
         {-23.9528, 0.7838, 24.6051}},
        {"decentraland/scenes/towers/assets/models/test-glb.glb",
         520,
         44,
         {0.0000, 2.4589, 0.0353}},
    };
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        char path[4096];
        assert_true(find_data(models[i].name, path, sizeof path));
        assert_ok(read_path(&read, path));
        assert_int_equal(placed_triangles(read.model), models[i].triangles);
        assert_int_equal(collider_triangles(read.model), models[i].in_colliders);
        const double *mean = models[i].mean;
        assert_vec3_near(mean_corner(read.model), mean[0], mean[1], mean[2], 2e-4);
        assert_int_equal(read.warning_count, 0);
    }
    end_reading(&read);
}

int main(void)
{
    char path[4096];
    if (!find_data("meshes/skull.obj", path, sizeof path)) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_has_the_triangles_that_other_readers_find),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
