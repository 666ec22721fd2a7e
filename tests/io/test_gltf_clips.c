// glTF animations: the clips that they become, and what a broken one costs.
#include "gltf_samples.h"

#include <stdlib.h>

// 1: the times 0, 3, 4.  2: three vertices.  3: the times 0, 3.  4: the time 3.
// 5: a rotation in 16 bits.  6: the falling times 5, 0, 3.  7: three rotations with NaN in them.
// 8: three vectors in a view that does not exist.
#define KEYS                                                                                       \
    WITH_POSITIONS(                                                                                \
        "{'bufferView': 1, 'byteOffset': 1, 'componentType': 5121, 'type': 'SCALAR', 'count': 3}," \
        "{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3},"                    \
        "{'bufferView': 1, 'byteOffset': 1, 'componentType': 5121, 'type': 'SCALAR', 'count': 2}," \
        "{'bufferView': 1, 'byteOffset': 2, 'componentType': 5121, 'type': 'SCALAR', 'count': 1}," \
        "{'bufferView': 2, 'byteOffset': 4, 'componentType': 5122, 'type': 'VEC4', 'count': 1,"    \
        "'normalized': true},"                                                                     \
        "{'bufferView': 1, 'componentType': 5121, 'type': 'SCALAR', 'count': 3},"                  \
        "{'bufferView': 0, 'componentType': 5126, 'type': 'VEC4', 'count': 3},"                    \
        "{'bufferView': 9, 'componentType': 5126, 'type': 'VEC3', 'count': 3}")

#define CHANNEL(sampler, node, path)                                                               \
    "{'sampler': " #sampler ", 'target': {'node': " #node ", 'path': '" #path "'}}"

// The file's nodes 0 and 1 are the model's 1 and 0. Node 2 is outside the scene.
#define NODES                                                                                      \
    "'scenes': [{'nodes': [1, 3]}], 'nodes': [{'mesh': 0}, {'mesh': 0,"                            \
    "'children': [0]}, {}, {'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]"

// clang-format off
static const char two_clips[] = KEYS "," NODES ", 'animations': ["
    "{'name': 'walk', 'samplers': [{'input': 1, 'output': 2},"
    "    {'input': 3, 'output': 0, 'interpolation': 'CUBICSPLINE'}],"
    "  'channels': [" CHANNEL(0, 0, translation) "," CHANNEL(1, 1, scale) "]},"
    "{'samplers': [{'input': 1, 'output': 1}, {'input': 4, 'output': 5, 'interpolation': 'STEP'}],"
    "  'channels': [" CHANNEL(0, 0, weights) "," CHANNEL(1, 2, rotation) ","
                      CHANNEL(1, 0, rotation) "]}]";
// clang-format on

static void channels_keep_their_keys_and_follow_their_nodes(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, two_clips));
    assert_int_equal(read.warning_count, 0);
    assert_int_equal(read.model->clip_count, 2);
    const rpb_model_clip *walk = read.model->clips;
    assert_string_equal(walk->name, "walk");
    assert_true(walk->duration == 4 && walk->channel_count == 2);

    const rpb_model_channel *move = &walk->channels[0], *grow = &walk->channels[1];
    assert_true(move->node == 1 && move->property == RPB_MODEL_POSITION);
    assert_true(move->interpolation == RPB_MODEL_LINEAR && move->key_count == 3);
    assert_true(move->times[1] == 3 && move->values[7] == 4 && move->values[8] == -2);
    assert_true(grow->node == 0 && grow->property == RPB_MODEL_SCALE);
    assert_true(grow->interpolation == RPB_MODEL_CUBIC_SPLINE && grow->key_count == 2);
    assert_true(grow->times[1] == 3 && grow->values[16] == 25);
    end_reading(&read);
}

static void channels_that_move_no_node_only_lengthen_their_clip(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, two_clips));
    const rpb_model_clip *clip = &read.model->clips[1];
    assert_string_equal(clip->name, "");
    assert_true(clip->duration == 4 && clip->channel_count == 1);
    const rpb_model_channel *turn = clip->channels;
    assert_true(turn->interpolation == RPB_MODEL_STEP && turn->times[0] == 3);
    assert_true(turn->values[0] == 3 / 32767.0f && turn->values[2] == -1 && turn->values[3] == 1);
    end_reading(&read);
}

static void a_node_is_skinned_if_it_has_a_skin_and_its_mesh_has_joints(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(
        &read, "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]},"
               "{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 0}}]}],"
               "'nodes': [{'mesh': 1, 'skin': 0}, {'mesh': 1}, {'mesh': 0, 'skin': 0}]"));
    const rpb_model_node *nodes = read.model->nodes;
    assert_true(nodes[0].is_skinned && !nodes[1].is_skinned && !nodes[2].is_skinned);
    end_reading(&read);
}

static void a_broken_channel_is_left_out_with_a_warning(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"'input': 6, 'output': 2", CHANNEL(0, 0, scale), "its times must rise"},
        {"'input': 1, 'output': 0", CHANNEL(0, 0, scale), "it has 6 values for 3 times"},
        {"'input': 1, 'output': 7", CHANNEL(0, 0, rotation), "a key is not finite"},
        {"'input': 1, 'output': 2", CHANNEL(0, 0, rotation), "accessor 2: its type must be VEC4"},
        {"'input': 1, 'output': 8", CHANNEL(0, 0, scale), "accessor 8: \"bufferView\" names"},
        {"'input': 1, 'output': 2", CHANNEL(0, 3, scale), "node 3: a node with a \"matrix\""},
        {"'input': 1, 'output': 2", CHANNEL(0, 4, scale), "\"node\" names node 4"},
        {"'input': 1, 'output': 2", CHANNEL(2, 0, scale), "its sampler does not exist"},
        {"'input': 1, 'interpolation': 'X'", CHANNEL(0, 0, scale), "unknown interpolation X"},
    };
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blob fields = {0}, warning = {0};
        put_bytes(&fields, KEYS, strlen(KEYS));
        put_text(&fields, ", %s, 'animations': [{'channels': [%s, %s],", NODES, cases[i][1],
                 CHANNEL(1, 1, translation));
        put_text(&fields, "'samplers': [{%s}, {'input': 1, 'output': 2}]}]", cases[i][0]);
        put_text(&warning, "a.glb: animation 0: channel 0 is left out: %s", cases[i][2]);
        assert_ok(read_sample(&read, fields.data));
        assert_int_equal(read.warning_count, 1);
        assert_contains(read.warning.message, warning.data);
        const rpb_model_clip *clip = read.model->clips;
        assert_int_equal(clip->channel_count, 1);
        assert_true(clip->channels->times[2] == 4 && clip->channels->values[7] == 4);
        free(fields.data);
        free(warning.data);
    }
    end_reading(&read);
}

static void limits_and_failed_allocations_still_refuse_the_file(void **state)
{
    (void)state;
    reading read = {0};
    // The keys are counted last, so the largest limit that refuses the file stops at them.
    uint64_t largest = 0;
    for (uint64_t step = 1 << 20; step; step /= 2) {
        read.options.max_bytes = largest + step;
        if (read_sample(&read, two_clips) != RPB_OK) largest += step;
    }
    read.options.max_bytes = largest;
    assert_status(read_sample(&read, two_clips), RPB_ERROR_LIMIT);
    assert_contains(read.error.message, "animation 1: more data than the limit");

    read.options.max_bytes = 0;
    assert_ok(read_sample(&read, two_clips));
    for (read.fail_from = read.memory.calls; read.fail_from > 0; read.fail_from--) {
        assert_status(read_sample(&read, two_clips), RPB_ERROR_OUT_OF_MEMORY);
        assert_int_equal(read.warning_count, 0);
    }
}

#ifdef RPB_HAS_MESHOPT
// The fixture's instances serve as keys: view 2 ends in 0 and 20, and accessor 3 has two turns.
static void keys_may_be_packed_by_meshopt(void **state)
{
    (void)state;
    blob file = load_file(FIXTURES "meshopt_filtered.gltf"), json = {0};
    put_bytes(&file, "", 1);
    const char *rest = strstr(file.data, "],\"bufferViews\"");
    assert_non_null(rest);
    put_bytes(&json, file.data, (size_t)(rest - file.data));
    put_text(&json, ",{'bufferView':2,'byteOffset':16,'componentType':5126,'type':'SCALAR',"
                    "'count':2}],'animations':[{'samplers':[{'input':4,'output':3}],");
    put_text(&json, "'channels':[%s]}", CHANNEL(0, 0, rotation));
    put_bytes(&json, rest, file.size - 1 - (size_t)(rest - file.data));
    for (size_t i = 0; i < json.size; i++)
        if (json.data[i] == '\'') json.data[i] = '"';

    reading read = {0};
    assert_ok(read_bytes(&read, json.data, json.size, "a.gltf"));
    assert_true(read.model->clips->channel_count == 1 && read.model->clips->duration == 20);
    const float expected[] = {0, 0, 0, 1, 0, 0.70711f, 0, 0.70711f};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_near(read.model->clips->channels->values[i], expected[i], 1e-4);
    end_reading(&read);
    free(file.data);
    free(json.data);
}
#endif

// The figures are glTF-Transform's.
static void real_models_have_the_clips_that_another_reader_finds(void **state)
{
    (void)state;
    const struct {
        const char *file, *clip, *node;
        size_t index, channels, keys;
        double duration;
    } clips[] = {
        {"decentraland/glb/platforms.glb", "RotateGearA", "rails", 0, 1, 2, 1.9666667},
        {"decentraland/glb/POAP_button.glb", "Button_Action", "Button", 1, 1, 10, 0.4166667},
        {"decentraland/glb/Chest_Pirates.glb", "open", "OpenChestTop_01", 1, 2, 30, 1.25},
        {"decentraland/glb/Chest_Pirates.glb", "main", "OpenChestTop_01", 2, 2, 1, 0.0416667},
    };
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        char path[4096];
        if (!find_data(clips[i].file, path, sizeof path)) skip();
        assert_ok(read_path(&read, path));
        assert_true(clips[i].index < read.model->clip_count);
        const rpb_model_clip *clip = &read.model->clips[clips[i].index];
        assert_string_equal(clip->name, clips[i].clip);
        assert_near(clip->duration, clips[i].duration, 1e-6);
        assert_int_equal(clip->channel_count, clips[i].channels);
        assert_int_equal(clip->channels->key_count, clips[i].keys);
        assert_string_equal(read.model->nodes[clip->channels->node].name, clips[i].node);
        end_reading(&read);
    }
}

static void keys_may_start_before_zero(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(
        &read, WITH_POSITIONS("{'bufferView': 1, 'byteOffset': 4, 'componentType': 5120, 'type': "
                              "'SCALAR', 'count': 2},"
                              "{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': "
                              "2}") ", 'animations': [{'samplers': [{'input': 1, 'output': 2}], "
                                    "'channels': [" CHANNEL(0, 0, scale) "]}]"));
    assert_int_equal(read.warning_count, 0);
    assert_int_equal(read.model->clips->channel_count, 1);
    assert_near(read.model->clips->channels->times[0], -128, 0);
    assert_near(read.model->clips->duration, 127, 0);
    end_reading(&read);
}

static void a_mesh_keeps_its_morph_targets_only_where_a_clip_drives_them(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(
        &read, KEYS
        ", 'nodes': [{'mesh': 0}, {'mesh': 0, 'weights': [1]}],"
        "'scenes': [{'nodes': [0, 1]}]," PRIMITIVE(
            ", 'targets': [{'POSITION': 0}, {}, {'POSITION': 8}]") ","
                                                                   "'animations': [{'samplers': "
                                                                   "[{'input': 4, 'output': 1}, "
                                                                   "{'input': 1, 'output': 2}],"
                                                                   "'channels': [" CHANNEL(
                                                                       0, 1,
                                                                       weights) "," CHANNEL(1, 1,
                                                                                            scale) "]}]"));
    assert_int_equal(read.warning_count, 1);
    assert_contains(read.warning.message, "morph target 2 is left out");
    const rpb_model *model = read.model;
    const rpb_model_mesh *morphed = &model->meshes[model->nodes[1].mesh];
    assert_int_equal(model->meshes[model->nodes[0].mesh].morph_count, 0);
    assert_true(morphed->morph_count == 3 && morphed->morph_weights[0] == 1);
    assert_vec3_near(morphed->vertices[2], 4, 8, -4, 0);
    assert_vec3_near(morphed->morph_offsets[6], 2, 4, -2, 0);
    assert_vec3_near(morphed->morph_offsets[7], 0, 0, 0, 0);

    const rpb_model_clip *clip = model->clips;
    assert_true(clip->channel_count == 1 && clip->channels->property == RPB_MODEL_SCALE);
    assert_true(clip->morph_channel_count == 1 && clip->morph_channels->node == 1);
    assert_true(clip->morph_channels->times[0] == 3 && clip->morph_channels->values[2] == 4);
    end_reading(&read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_keep_their_keys_and_follow_their_nodes),
        cmocka_unit_test(channels_that_move_no_node_only_lengthen_their_clip),
        cmocka_unit_test(a_node_is_skinned_if_it_has_a_skin_and_its_mesh_has_joints),
        cmocka_unit_test(a_broken_channel_is_left_out_with_a_warning),
        cmocka_unit_test(limits_and_failed_allocations_still_refuse_the_file),
#ifdef RPB_HAS_MESHOPT
        cmocka_unit_test(keys_may_be_packed_by_meshopt),
#endif
        cmocka_unit_test(real_models_have_the_clips_that_another_reader_finds),
        cmocka_unit_test(keys_may_start_before_zero),
        cmocka_unit_test(a_mesh_keeps_its_morph_targets_only_where_a_clip_drives_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
