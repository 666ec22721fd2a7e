// The mock loader and its models.
#include "shelf.h"

#include "support/support.h"

#include <stdio.h>
#include <string.h>

#define NONE RPB_MODEL_NONE
#define NODE(label, above, shape, number, x, z, width)                                             \
    .name = (label), .parent = (above), .mesh = (shape), .part = (number),                         \
    .transform = {{width, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, 0, z}}, .position = {x, 0, z},          \
    .rotation = {0, 0, 0, 1}, .scale = {width, 1, 1}
#define MODEL(list)                                                                                \
    .meshes = meshes, .mesh_count = COUNT_OF(meshes), .nodes = (list), .node_count = COUNT_OF(list)

static const rpb_vec3 corners[] = {{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0},  {0.5f, 0.5f, 0},
                                   {-0.5f, 0.5f, 0},  {-0.5f, -0.5f, 1}, {0.5f, -0.5f, 1},
                                   {0.5f, 0.5f, 1},   {-0.5f, 0.5f, 1}};
static const uint32_t indices[] = {0, 2, 1, 0, 3, 2, 4, 6, 5, 4, 7, 6};
static const rpb_model_surface surfaces[] = {{0, 2, {1, 1, 1, 1}, ""}, {2, 2, {1, 0, 0, 1}, ""}};
static const rpb_model_mesh meshes[] = {
    {"square", corners, 4, indices, 2, surfaces, .surface_count = 1},
    {"mesh_collider", corners, 8, indices, 4, surfaces, .surface_count = 2},
};

static const rpb_model_node wall[] = {{NODE("wall_collider", NONE, 0, 0, 2, 0, 1)}};
static const rpb_model_node mirrored[] = {{NODE("wall_collider", NONE, 0, 0, 2, 0, -1)}};
static const rpb_model_node folded[] = {{NODE("folded", NONE, 1, 0, 0, 0, 1)}};
static const rpb_model_node unsound[] = {{NODE("lost_collider", NONE, 9, 0, 0, 0, 1)}};
static const rpb_model_node names[] = {
    {NODE("door_collider", NONE, 0, 0, 0, 1, 1)},
    {NODE("Lift_COLLIDER.001", NONE, 0, 1, 0, 2, 1)},
    {NODE("group_collider", NONE, NONE, NONE, 0, 2, 1)},
    {NODE("child", 2, 0, 2, 0, 1, 1)},
    {NODE("grandchild", 3, 0, 3, 0, 1, 1)},
    {NODE("collider", NONE, 0, 4, 0, 5, 1)},
    {NODE("statue", NONE, 0, 5, 0, 6, 1)},
};

static const rpb_model_node skinned[] = {
    {NODE("body_collider", NONE, 0, 0, 0, 0, 1), .is_skinned = true}};

static const rpb_model_node lift[] = {{NODE("frame", NONE, NONE, NONE, 0, 0, 1)},
                                      {NODE("lift_collider", 0, 0, 0, 0, 0, 1)}};
static const float times[] = {0, 2}, away[] = {0, 0, 0, 0, 0, 8}, aside[] = {0, 0, 0, 8, 0, 0};
static const rpb_model_channel channels[] = {
    {0, RPB_MODEL_POSITION, RPB_MODEL_LINEAR, 2, times, away},
    {0, RPB_MODEL_POSITION, RPB_MODEL_LINEAR, 2, times, aside},
};
static const rpb_model_clip clips[] = {{"away", 2, &channels[0], 1, NULL, 0},
                                       {"aside", 2, &channels[1], 1, NULL, 0}};

static const struct {
    const char *path;
    rpb_model model;
} catalogue[] = {
    {"wall.glb", {MODEL(wall)}},
    {"a/wall.glb", {MODEL(wall)}},
    {"slow.glb", {MODEL(wall)}},
    {"mirrored.glb", {MODEL(mirrored)}},
    {"names.glb", {MODEL(names)}},
    {"folded.glb", {MODEL(folded)}},
    {"unsound.glb", {MODEL(unsound)}},
    {"skinned.glb", {MODEL(skinned)}},
    {"lift.glb", {MODEL(lift), .clips = clips, .clip_count = COUNT_OF(clips)}},
};

static void check_path(const char *path)
{
    assert_null(strpbrk(path, "\\ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    for (const char *part = path;; part++) {
        size_t length = strcspn(part, "/");
        assert_true(length > 2 || strspn(part, ".") < length);
        part += length;
        if (!*part) return;
    }
}

static rpb_dcl_loading load(void *context, const char *path, const rpb_model **model)
{
    shelf *models = context;
    check_path(path);
    models->requests++;
    snprintf(models->last_path, sizeof models->last_path, "%s", path);
    if (strcmp(path, "broken.glb") == 0) return RPB_DCL_FAILED;
    if (strcmp(path, "slow.glb") == 0 && !models->is_slow_ready) return RPB_DCL_LOADING;
    for (size_t i = 0; i < COUNT_OF(catalogue); i++) {
        if (strcmp(path, catalogue[i].path) != 0) continue;
        *model = &catalogue[i].model;
        models->on_loan++;
        return RPB_DCL_LOADED;
    }
    return RPB_DCL_NOT_FOUND;
}

static void release(void *context, const rpb_model *model)
{
    shelf *models = context;
    assert_true(model && models->on_loan > 0);
    models->on_loan--;
}

rpb_dcl_loader shelf_loader(shelf *models)
{
    return (rpb_dcl_loader){load, release, models};
}
