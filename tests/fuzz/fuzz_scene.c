// Fuzzes the reader of scene files, and then casts at the scene, frames it and lights it.
#include "folder.h"
#include "model.h"

#include "rayprobe/scene.h"

#include <string.h>

static void check_colliders(const rpb_scene *scene)
{
    rpb_collider_desc last = {0}, next = {0};
    REQUIRE(rpb_scene_count(scene) <= small_files.max_nodes);
    for (size_t i = 0; i < rpb_scene_count(scene); i++, last = next) {
        REQUIRE(rpb_scene_get(scene, i, &next) == RPB_OK);
        REQUIRE(i == 0 || last.id < next.id || (last.id == next.id && last.part < next.part));
        const char *name = rpb_scene_name(scene, next.id, next.part);
        REQUIRE(name && is_text(name, strlen(name), NULL));
    }
    rpb_world *world;
    REQUIRE(rpb_world_create(NULL, &world) == RPB_OK);
    REQUIRE(rpb_scene_add_to_world(scene, world) == RPB_OK);
    check_world(world);
    rpb_world_destroy(world);
}

static void check_look(const rpb_scene *scene)
{
    rpb_tracer *tracer;
    REQUIRE(rpb_scene_create_tracer(scene, NULL, &tracer) == RPB_OK);
    rpb_frame frame = {0};
    rpb_lighting lighting = {0};
    rpb_light spare[RPB_SPARE_LIGHTS];
    if (rpb_scene_frame(scene, tracer, &(rpb_shot){.width = 2, .height = 2}, &frame) == RPB_OK)
        REQUIRE(rpb_scene_lighting(scene, &frame, spare, &lighting) == RPB_OK);
    rpb_tracer_destroy(tracer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rpb_scene *scene;
    rpb_error error;
    rpb_status status = rpb_scene_read(write_in_folder("input.json", data, size).text, &small_files,
                                       &scene, &error);
    check_outcome(status, &error, path_in_folder("").text);
    REQUIRE((status == RPB_OK) == (scene != NULL));
    if (!scene) return 0;
    check_colliders(scene);
    check_look(scene);
    rpb_scene_destroy(scene);
    return 0;
}
