// Poses of models that people animated, against three.js. Skipped without RAYPROBE_DATA.
#include "decentraland/scene/animator.h"
#include "kits/animation/check.h"
#include "kits/animation/clip.h"
#include "rayprobe/io.h"
#include "support/support.h"

// Where a looping clip puts the point (1, 2, 3) of a node.
typedef struct sample {
    const char *file, *clip, *node;
    double seconds, x, y, z;
} sample;

static const sample samples[] = {
    {"decentraland/glb/platforms.glb", "RotateGearA", "rails", 1.37, -0.63196, 2, 3},
    {"decentraland/glb/POAP_button.glb", "Button_Action", "Button", 1.37, 0.26163, 1.81317,
     1.36798},
    {"decentraland/glb/Chest_Pirates.glb", "close", "ChestTop_collider", 0.2, 0.73266, 0.59500,
     -1.93803},
    {"decentraland/glb/Chest_Pirates.glb", "open", "ChestTop_collider", 0.2, 0.73266, 1.50895,
     0.84332},
    {"decentraland/glb/Chest_Pirates.glb", "open", "ChestBase_collider", 0.2, 0.73266, 0.99349,
     0.96808},
};

static void play(rpb_animator *animator, const char *clip)
{
    uint8_t bytes[64], *start = rpb_open_message(bytes, 1);
    uint8_t *end = rpb_put_bytes(start, 2, (rpb_slice){(const uint8_t *)clip, strlen(clip)});
    end = rpb_close_message(start, rpb_put_integer(end, 3, true));
    rpb_animator_set(animator, &(rpb_slice){bytes, (size_t)(end - bytes)});
}

static size_t node_called(const rpb_model *model, const char *name)
{
    size_t node = 0;
    while (node < model->node_count && strcmp(model->nodes[node].name, name) != 0)
        node++;
    assert_true(node < model->node_count);
    return node;
}

static void colliders_are_where_three_js_puts_them(void **state)
{
    (void)state;
    test_allocator memory;
    test_allocator_init(&memory);
    for (const sample *s = samples; s < samples + COUNT_OF(samples); s++) {
        char path[4096];
        rpb_model *model;
        assert_true(find_data(s->file, path, sizeof path));
        assert_ok(rpb_model_read(path, NULL, &model, NULL));
        assert_true(rpb_clips_are_valid(model) && rpb_clips_move_meshes(model));

        rpb_animator *animator = rpb_animator_create(model, &memory.allocator);
        play(animator, s->clip);
        for (int tick = 0; tick < 10; tick++)
            rpb_animator_step(animator, s->seconds / 10);
        const rpb_transform *pose = &rpb_animator_pose(animator)[node_called(model, s->node)];
        assert_vec3_near(rpb_transform_point(pose, (rpb_vec3){1, 2, 3}), s->x, s->y, s->z, 2e-5);
        rpb_animator_destroy(animator);
        rpb_model_destroy(model);
    }
}

int main(void)
{
    char path[4096];
    if (!find_data(samples->file, path, sizeof path)) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colliders_are_where_three_js_puts_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
