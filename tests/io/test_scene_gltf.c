// What a scene makes of glTF: skins at rest, morphs, shared geometry, materials and hidden nodes.
#include "io/scene_scratch.h"
#include "rayprobe/scene.h"

#include <math.h>
#include <stdio.h>

// One triangle, with its attributes. Accessors: 0 positions, 1 a morph target, 2 joints, 3 weights,
// 4 two inverse binds, 5 weights of zero, 6 positions with a NaN, 7 indices that pass it by.
static const struct {
    float positions[9], offsets[9];
    uint8_t joints[12], weights[12];
    float binds[32], with_nan[12];
    uint8_t indices[4];
} data = {{0, 0, 0, 100, 0, 0, 0, 100, 0},
          {0, 0, 100, 0, 0, 100, 0, 0, 100},
          {0, 99, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0},
          {200, 0, 0, 0, 50, 150, 0, 0, 255, 0, 0, 0},
          {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,    0, 1,
           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -100, 0, 1},
          {0, 0, 0, NAN, 0, 0, 1, 0, 0, 0, 1, 0},
          {0, 2, 3}};

#define ACCESSOR(offset, component, type, count)                                                   \
    "{'bufferView': 0, 'byteOffset': " #offset ", 'componentType': " #component                    \
    ", 'type': '" #type "', 'count': " #count "}"
#define RIGID "{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 1}]"
#define SKINNED                                                                                    \
    "{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3}, 'targets': [{'POSITION': 1}]}"
#define SKIN "'skins': [{'name': 'rig', 'joints': [1, 2], 'inverseBindMatrices': 4}]"

// An armature in centimetres, whose second joint has moved 40 along Z since it was bound.
#define ARMATURE(scale, more)                                                                      \
    "'nodes': [{'scale': [" #scale ", 0.01, 0.01], 'children': [1, 3]" more                        \
    "}, {'children': [2]},"                                                                        \
    "{'translation': [0, 100, 40]}, {'mesh': 0, 'skin': 0, 'translation': [7, 7, 7]}]"

static void write_model(const char *fields)
{
    char text[4096];
    write_bytes("a.bin", &data, sizeof data);
    snprintf(text, sizeof text,
             "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'a.bin', 'byteLength': 276}],"
             "'bufferViews': [{'buffer': 0, 'byteLength': 276}], 'accessors': [%s, %s, %s, %s, %s, "
             "%s, %s, %s],"
             "'meshes': [{'primitives': [" SKINNED "]}], " SKIN ", %s}",
             ACCESSOR(0, 5126, VEC3, 3), ACCESSOR(36, 5126, VEC3, 3), ACCESSOR(72, 5121, VEC4, 3),
             ACCESSOR(84, 5121, VEC4, 3), ACCESSOR(96, 5126, MAT4, 2),
             "{'componentType': 5126, 'type': 'VEC4', 'count': 3}", ACCESSOR(224, 5126, VEC3, 4),
             ACCESSOR(272, 5121, SCALAR, 3), fields);
    write_text("a.gltf", text);
}

static rpb_scene *read_model(const char *fields)
{
    write_model(fields);
    rpb_scene *scene;
    rpb_error error;
    if (rpb_scene_read("a.gltf", NULL, &scene, &error) != RPB_OK) fail_msg("%s", error.message);
    return scene;
}

static rpb_collider_desc part_of(const rpb_scene *scene, size_t index)
{
    rpb_collider_desc collider = {0};
    assert_ok(rpb_scene_get(scene, index, &collider));
    return collider;
}

static rpb_vec3 corner_of(const rpb_scene *scene, size_t part, size_t corner)
{
    rpb_collider_desc collider = part_of(scene, part);
    rpb_vec3 corners[6];
    assert_true(corner < 3 * rpb_shape_get_triangles(collider.shape, corners, 2));
    return rpb_transform_point(&collider.transform, corners[corner]);
}

static void joints_and_inverse_binds_place_a_skin_and_its_node_does_not(void **state)
{
    (void)state;
    rpb_scene *scene = read_model(ARMATURE(0.01, ""));
    assert_vec3_near(corner_of(scene, 0, 0), 0, 0, 0, 1e-6);
    assert_vec3_near(corner_of(scene, 0, 1), 1, 0, 0.3, 1e-6);
    assert_vec3_near(corner_of(scene, 0, 2), 0, 1, 0.4, 1e-6);
    rpb_scene_destroy(scene);
}

static void a_model_keeps_its_skin_for_posing(void **state)
{
    (void)state;
    write_model(ARMATURE(0.01, ""));
    rpb_model *model;
    assert_ok(rpb_model_read("a.gltf", NULL, &model, NULL));
    const rpb_model_skin *skin = model->nodes[3].skin;
    assert_true(model->skin_count == 1 && skin == model->skins && model->nodes[3].is_skinned);
    assert_string_equal(skin->name, "rig");
    assert_true(skin->joint_count == 2 && skin->joints[0].node == 1 && skin->joints[1].node == 2);
    assert_vec3_near(skin->joints[1].inverse_bind.position, 0, -100, 0, 0);
    assert_vec3_near(model->meshes->vertices[1], 100, 0, 0, 0);
    assert_int_equal(model->meshes->influences_per_vertex, 4);
    const rpb_model_influence expected[] = {{0, 1}, {0, 0}, {0, 0}, {0, 0}, {0, 0.25f}, {1, 0.75f}};
    assert_memory_equal(model->meshes->influences, expected, sizeof expected);
    rpb_model_destroy(model);
}

static void a_skin_may_lack_inverse_binds_and_have_joints_outside_the_scene(void **state)
{
    (void)state;
    rpb_scene *scene =
        read_model("'scenes': [{'nodes': [3]}], 'skins': [{'joints': [1, 2]}], 'nodes': ["
                   "{'translation': [5, 0, 0], 'children': [1], 'mesh': 0}, {'children': [2]},"
                   "{'translation': [0, 0, 8]}, {'mesh': 0, 'skin': 0}]");
    assert_int_equal(rpb_scene_count(scene), 1);
    assert_vec3_near(corner_of(scene, 0, 1), 105, 0, 6, 0);
    rpb_scene_destroy(scene);
}

static void every_set_of_joints_counts_and_a_primitive_with_none_is_rigid(void **state)
{
    (void)state;
    rpb_scene *scene =
        read_model(ARMATURE(0.01, "") ", 'meshes': [{'primitives': [" RIGID "},"
                                      "{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': "
                                      "5, 'JOINTS_1': 2, 'WEIGHTS_1': 3}}]}]");
    assert_vec3_near(corner_of(scene, 0, 1), 1.07, 0.07, 0.07, 1e-6);
    assert_vec3_near(corner_of(scene, 0, 4), 1, 0, 0.3, 1e-6);
    rpb_scene_destroy(scene);
}

static void a_mirrored_skin_keeps_its_front(void **state)
{
    (void)state;
    rpb_scene *scene = read_model(ARMATURE(-0.01, ""));
    rpb_world *world;
    assert_ok(rpb_world_create(NULL, &world));
    assert_ok(rpb_scene_add_to_world(scene, world));
    rpb_ray ray = rpb_ray_from((rpb_vec3){-0.25f, 0.25f, 1}, (rpb_vec3){0, 0, -1});
    rpb_hit hit;
    assert_true(rpb_cast(world, &ray, &(rpb_cast_options){.cull_back_faces = true}, &hit));
    assert_near(hit.distance, 1 - 0.175, 1e-6);
    rpb_world_destroy(world);
    rpb_scene_destroy(scene);
}

static void a_skin_far_out_keeps_its_millimetres(void **state)
{
    (void)state;
    rpb_scene *scene = read_model(ARMATURE(0.01, ", 'translation': [512000.25, 0, 5403000.24]"));
    assert_ok(rpb_scene_recenter(scene, (rpb_dvec){512000, 0, 5403000}));
    assert_vec3_near(corner_of(scene, 0, 1), 1.25, 0, 0.54, 1e-4);
    rpb_scene_destroy(scene);
}

static void a_broken_skin_is_refused_by_its_cause(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {ARMATURE(1, "") ", 'skins': [{'joints': [1]}]",
         "node 3: its mesh names joint 1, but its skin has only 1"},
        {ARMATURE(1, "") ", 'skins': [{'joints': [1, 9]}]", "names node 9"},
        {ARMATURE(1, "") ", 'skins': [{'joints': [0, 1, 2], 'inverseBindMatrices': 4}]",
         "2 inverse bind matrices for 3"},
        {ARMATURE(1, "") ", 'skins': []", "names skin 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_model(cases[i][0]);
        rpb_scene *scene;
        rpb_error error;
        assert_int_not_equal(rpb_scene_read("a.gltf", NULL, &scene, &error), RPB_OK);
        assert_contains(error.message, cases[i][1]);
    }
}

static void each_skinned_node_counts_against_the_limit_on_triangles(void **state)
{
    (void)state;
    write_model(
        "'nodes': [{'mesh': 0, 'skin': 0}, {'mesh': 0, 'skin': 0}, {'mesh': 0, 'skin': 0}]");
    rpb_scene *scene;
    assert_status(rpb_scene_read("a.gltf", &(rpb_read_options){.max_triangles = 2}, &scene, NULL),
                  RPB_ERROR_LIMIT);
    assert_ok(rpb_scene_read("a.gltf", &(rpb_read_options){.max_triangles = 3}, &scene, NULL));
    rpb_scene_destroy(scene);
}

static void the_weights_of_a_node_replace_those_of_its_mesh(void **state)
{
    (void)state;
    rpb_scene *scene =
        read_model("'meshes': [{'primitives': [" RIGID "}], 'weights': [0.5]}], 'nodes': ["
                   "{'mesh': 0, 'weights': [0.25]}, {'mesh': 0}, {'mesh': 0, 'weights': [0]}, "
                   "{'mesh': 0, 'weights': [0.25]}]");
    const double heights[] = {25, 50, 0, 25};
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        assert_vec3_near(corner_of(scene, i, 1), 100, 0, heights[i], 0);
    assert_ptr_equal(part_of(scene, 0).shape, part_of(scene, 3).shape);
    rpb_scene_destroy(scene);
}

static void meshes_with_the_same_accessors_share_a_shape_but_not_materials(void **state)
{
    (void)state;
    write_model("'materials': [{'name': 'oak'}, {'name': 'steel'}], 'meshes': ["
                "{'name': 'a', 'primitives': [" RIGID ", 'mode': 1}, " RIGID
                ", 'material': 0}, " RIGID "}]},"
                "{'name': 'b', 'primitives': [" RIGID ", 'mode': 1}, " RIGID "}, " RIGID
                ", 'material': 1}]}],"
                "'nodes': [{'mesh': 0}, {'mesh': 1}]");
    rpb_scene *scene;
    assert_ok(rpb_scene_read("a.gltf", &(rpb_read_options){.max_triangles = 2}, &scene, NULL));
    assert_ptr_equal(part_of(scene, 0).shape, part_of(scene, 1).shape);
    assert_string_equal(rpb_scene_name(scene, 1, 1), "b");
    const char *materials[] = {"oak", "", "", "steel"};
    for (uint32_t i = 0; i < COUNT_OF(materials); i++)
        assert_string_equal(rpb_scene_material(scene, 1, i / 2, i % 2), materials[i]);
    assert_string_equal(rpb_scene_material(scene, 1, 0, RPB_NO_TRIANGLE), "");
    assert_null(rpb_scene_material(scene, 1, 2, 0));
    rpb_scene_destroy(scene);

    rpb_model *model;
    assert_ok(rpb_model_read("a.gltf", NULL, &model, NULL));
    assert_ptr_equal(model->meshes[1].original, model->meshes);
    assert_ptr_equal(model->meshes[1].vertices, model->meshes[0].vertices);
    rpb_model_destroy(model);
}

static void a_vertex_that_no_triangle_uses_may_be_nan(void **state)
{
    (void)state;
    rpb_scene *scene = read_model("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': ["
                                  "{'attributes': {'POSITION': 6}, 'indices': 7}]}]");
    assert_vec3_near(corner_of(scene, 0, 1), 1, 0, 0, 0);
    rpb_scene_destroy(scene);
}

static void a_hidden_node_is_hit_but_not_traced(void **state)
{
    (void)state;
    rpb_scene *scene =
        read_model("'extensionsRequired': ['KHR_node_visibility'], 'nodes': [{'mesh': 0},"
                   "{'children': [2], 'extensions': {'KHR_node_visibility': {'visible': false}}},"
                   "{'mesh': 0, 'translation': [0, 0, 9], 'extensions': {'KHR_node_visibility': "
                   "{'visible': true}}}]");
    assert_int_equal(rpb_scene_count(scene), 2);
    rpb_tracer *tracer;
    assert_ok(rpb_scene_create_tracer(scene, NULL, &tracer));
    assert_vec3_near(rpb_tracer_bounds(tracer).max, 100, 100, 0, 1e-3);
    rpb_tracer_destroy(tracer);
    rpb_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_and_inverse_binds_place_a_skin_and_its_node_does_not),
        cmocka_unit_test(a_model_keeps_its_skin_for_posing),
        cmocka_unit_test(a_skin_may_lack_inverse_binds_and_have_joints_outside_the_scene),
        cmocka_unit_test(every_set_of_joints_counts_and_a_primitive_with_none_is_rigid),
        cmocka_unit_test(a_mirrored_skin_keeps_its_front),
        cmocka_unit_test(a_skin_far_out_keeps_its_millimetres),
        cmocka_unit_test(a_broken_skin_is_refused_by_its_cause),
        cmocka_unit_test(each_skinned_node_counts_against_the_limit_on_triangles),
        cmocka_unit_test(the_weights_of_a_node_replace_those_of_its_mesh),
        cmocka_unit_test(meshes_with_the_same_accessors_share_a_shape_but_not_materials),
        cmocka_unit_test(a_vertex_that_no_triangle_uses_may_be_nan),
        cmocka_unit_test(a_hidden_node_is_hit_but_not_traced),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
