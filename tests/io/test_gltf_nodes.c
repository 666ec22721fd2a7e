// glTF documents: the node tree, scenes, parts and instances.
#include "gltf_samples.h"

#include <stdlib.h>

static void parents_come_first_and_parts_follow_the_file(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read,
                          "'nodes': [{'name': 'leaf', 'mesh': 0, 'translation': [1, 0, 0],"
                          "'rotation': [0, 2, 0, 2], 'scale': [1, 1, 3]},"
                          "{'name': 'caf\xC3\xA9\\u0000x', 'mesh': 0, 'children': [2]},"
                          "{'children': [0], 'matrix': [-2,0,0,0, 0,1,0,0, 0,0,1,0, 5,6,7,1]}]"));
    const rpb_model_node *nodes = read.model->nodes;
    assert_int_equal(read.model->node_count, 3);
    assert_int_equal(read.model->mesh_count, 1);
    assert_string_equal(nodes[0].name, "caf\xC3\xA9");
    assert_string_equal(nodes[1].name, "");
    assert_string_equal(nodes[2].name, "leaf");
    assert_true(nodes[0].part == 1 && nodes[2].part == 0);
    assert_vec3_near(nodes[2].scale, 1, 1, 3, 0);
    rpb_transform leaf = world_transform(read.model, 2);
    assert_vec3_near(rpb_transform_point(&leaf, (rpb_vec3){0, 0, 1}), -3, 6, 7, 0);
    end_reading(&read);
}

#define TWO_SCENES                                                                                 \
    "'nodes': [{'name': 'a', 'mesh': 0}, {'name': 'b', 'mesh': 0}],"                               \
    "'scenes': [{'nodes': [0]}, {'nodes': [1, 1]}]"

static void only_the_default_scene_is_read(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, TWO_SCENES));
    assert_int_equal(read.model->node_count, 1);
    assert_string_equal(read.model->nodes->name, "a");
    assert_ok(read_sample(&read, TWO_SCENES ", 'scene': 1"));
    assert_int_equal(read.model->node_count, 1);
    assert_string_equal(read.model->nodes->name, "b");
    assert_int_equal(read.model->nodes->part, 0);
    end_reading(&read);
}

static void a_skinned_mesh_is_placed_by_its_node_in_bind_pose(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [0, 2, 0]},"
                                 "{'scale': [9, 9, 9]}], 'skins': [{'joints': [1]}]"));
    assert_triangle(read.model->meshes, 0, 0, 0, 0, 1, 1, -1, 2, 4, -2);
    assert_vec3_near(world_transform(read.model, 0).position, 0, 2, 0, 0);
    end_reading(&read);
}

#define INSTANCES(attributes)                                                                      \
    "'nodes': [{'name': 'tree', 'mesh': 0, 'scale': [2, 2, 2], 'extensions':"                      \
    "{'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}}, {'name': 'rock', 'mesh': 0}]"

static void each_instance_is_a_part_under_its_node(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, INSTANCES("'TRANSLATION': 0, 'SCALE': 0")));
    const rpb_model_node *nodes = read.model->nodes;
    assert_int_equal(read.model->node_count, 8);
    assert_int_equal(nodes[0].mesh, RPB_MODEL_NONE);
    for (uint32_t i = 0; i < 6; i++) {
        assert_string_equal(nodes[1 + i].name, "tree");
        assert_int_equal(nodes[1 + i].part, i);
        rpb_transform transform = world_transform(read.model, 1 + i);
        assert_vec3_near(rpb_transform_point(&transform, (rpb_vec3){1, 0, 0}), 4 * i, 2 * i * i,
                         -2.0 * i, 0);
    }
    assert_string_equal(nodes[7].name, "rock");
    assert_int_equal(nodes[7].part, 6);

    read.options.max_nodes = 7;
    assert_status(read_sample(&read, INSTANCES("'TRANSLATION': 0")), RPB_ERROR_LIMIT);
    assert_contains(read.error.message, "more nodes than the limit of 7");
}

static void a_chain_of_100000_nodes_is_read(void **state)
{
    (void)state;
    blob fields = {0};
    put_text(&fields, "'nodes': [{'mesh': 0}");
    for (int i = 1; i < 100000; i++)
        put_text(&fields, ",{'children':[%d]}", i - 1);
    put_text(&fields, "]");
    reading read = {0};
    assert_ok(read_sample(&read, fields.data));
    assert_int_equal(read.model->node_count, 100000);
    assert_int_equal(read.model->nodes[99999].parent, 99998);
    assert_int_equal(read.model->nodes[99999].part, 0);
    end_reading(&read);
    free(fields.data);
}

static void broken_trees_are_refused_with_their_node(void **state)
{
    (void)state;
    const struct {
        const char *fields, *words;
    } cases[] = {
        {"'nodes': [{'children': [0]}]", "node 0: it is its own ancestor: the nodes form a cycle"},
        {"'nodes': [{'children': [1]}, {'children': [0]}], 'scenes': [{'nodes': [0]}]", "cycle"},
        {"'nodes': [{'children': [1]}, {'children': [2]}, {'children': [1]}]", "cycle"},
        {"'nodes': [{'children': [2]}, {'children': [2]}, {}]", "node 2: it has two parents"},
        {"'nodes': [{'children': [1]}, {}], 'scenes': [{'nodes': [0, 1]}]", "two parents"},
        {"'nodes': [{'children': [1]}]", "names node 1, which does not exist"},
        {"'nodes': [{'mesh': 1}]", "names mesh 1"},
        {"'nodes': [{'rotation': [0, 0, 0, 0]}]", "node 0: a rotation is all zeros"},
        {"'nodes': [{'scale': [1, 1]}]", "\"scale\" must be 3 numbers"},
        {"'nodes': [{'matrix': [1,0,0,5, 0,1,0,6, 0,0,1,7, 0,0,0,1]}]", "by columns"},
        {"'nodes': {}", "\"nodes\" must be an array"},
        {"'scenes': [{}], 'scene': 1", "names scene 1"},
        {"'asset': {}", "no asset.version"},
        {"\n\n'nodes': [,]", "line 3: not valid JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_sample_refused(cases[i].fields, RPB_ERROR_FORMAT, cases[i].words);
    assert_sample_refused("'nodes': [{'scale': [1, 1, 1e39]}]", RPB_ERROR_NOT_FINITE, "node 0");
    assert_sample_refused("'asset': {'version': '1.0'}", RPB_ERROR_UNSUPPORTED, "version 1.0");
}

static void deep_json_is_refused_before_it_is_parsed(void **state)
{
    (void)state;
    blob fields = {0};
    put_text(&fields, "'extras': ");
    for (int i = 0; i < 1000; i++)
        put_text(&fields, "[");
    assert_sample_refused(fields.data, RPB_ERROR_LIMIT, "nested more than 128 deep");
    free(fields.data);
}

static void a_later_version_is_read_unless_it_says_that_it_cannot_be(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, "'asset': {'version': '2.1', 'minVersion': '2.0'}"));
    end_reading(&read);
    assert_sample_refused("'asset': {'version': '2.1', 'minVersion': '2.1'}", RPB_ERROR_UNSUPPORTED,
                          "minVersion is 2.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parents_come_first_and_parts_follow_the_file),
        cmocka_unit_test(only_the_default_scene_is_read),
        cmocka_unit_test(a_skinned_mesh_is_placed_by_its_node_in_bind_pose),
        cmocka_unit_test(each_instance_is_a_part_under_its_node),
        cmocka_unit_test(a_chain_of_100000_nodes_is_read),
        cmocka_unit_test(broken_trees_are_refused_with_their_node),
        cmocka_unit_test(deep_json_is_refused_before_it_is_parsed),
        cmocka_unit_test(a_later_version_is_read_unless_it_says_that_it_cannot_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
