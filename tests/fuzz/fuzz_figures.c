// Fuzzes skins and attached shapes, with two poses and a history between them.
#include "draw.h"

#include "rayprobe/history.h"
#include "rayprobe/skin.h"

enum { JOINTS = 6, TRIANGLES = 20, VERTICES = 12, WEIGHTS = 2, RAYS = 4 };

// NULL if it is refused, as are the poses.
static rpb_shape *draw_skin(source *from, uint32_t joint_count)
{
    rpb_vec3 vertices[VERTICES];
    rpb_model_influence influences[VERTICES * WEIGHTS];
    rpb_model_joint joints[JOINTS];
    uint32_t indices[3 * TRIANGLES];
    rpb_skin_desc desc = {{.vertices = vertices,
                           .vertex_count = VERTICES,
                           .indices = indices,
                           .triangle_count = draw_below(from, TRIANGLES + 1)},
                          influences,
                          WEIGHTS,
                          joints,
                          joint_count,
                          0,
                          false};
    for (size_t i = 0; i < VERTICES; i++)
        vertices[i] = draw_vec3(from);
    for (size_t i = 0; i < COUNT_OF(influences); i++) {
        influences[i].joint = draw_below(from, joint_count);
        float weight = draw_float(from);
        influences[i].weight = weight < 0 ? -weight : weight;
    }
    for (uint32_t i = 0; i < joint_count; i++)
        joints[i] = (rpb_model_joint){i, draw_transform(from)};
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        indices[i] = draw_below(from, VERTICES);
    rpb_shape *skin;
    REQUIRE((rpb_shape_skin(&desc, &skin) == RPB_OK) == (skin != NULL));
    return skin;
}

static rpb_pose *draw_pose(source *from, const uint32_t *parents, uint32_t count)
{
    rpb_transform transforms[JOINTS];
    rpb_joint joints[JOINTS];
    for (uint32_t i = 0; i < count; i++) {
        rpb_transform t = transforms[i] = draw_transform(from);
        joints[i] = (rpb_joint){t.position, {t.x.y, t.x.z, t.y.x, t.x.x}, {t.y.y, t.z.z, 1}};
    }
    bool is_local = draw_below(from, 2);
    rpb_pose *pose;
    rpb_pose_desc desc = {NULL, count, parents, is_local ? joints : NULL,
                          is_local ? NULL : transforms};
    REQUIRE((rpb_pose_create(&desc, &pose) == RPB_OK) == (pose != NULL));
    return pose;
}

static rpb_world *make_world(rpb_shape *skin, rpb_shape *attached)
{
    rpb_world *world;
    rpb_collider_desc parts[2] = {rpb_collider(1, skin), rpb_collider(1, attached)};
    parts[1].part = 1;
    REQUIRE(rpb_world_create(NULL, &world) == RPB_OK);
    REQUIRE(rpb_world_add_batch(world, parts, attached ? 2 : 1) == RPB_OK);
    return world;
}

// The world's skin gives way to a plain mesh of its triangles.
static void bake(rpb_world *world)
{
    rpb_collider_desc skin = {0};
    rpb_vec3 corners[3 * TRIANGLES];
    rpb_shape *mesh;
    REQUIRE(rpb_world_get(world, 1, 0, &skin) == RPB_OK);
    size_t count = rpb_shape_get_triangles(skin.shape, corners, TRIANGLES);
    REQUIRE(rpb_shape_mesh(&(rpb_mesh_desc){.vertices = corners, .vertex_count = 3 * count},
                           &mesh) == RPB_OK);
    REQUIRE(rpb_world_set_shape(world, 1, 0, mesh) == RPB_OK);
    rpb_shape_release(mesh);
}

static void check_rewinding(source *from, const rpb_history *history, rpb_world *expected,
                            rpb_pose *const poses[2])
{
    rpb_pose *blend;
    double share = draw_below(from, 9) / 8.0;
    bool is_posed = rpb_pose_blend(poses[0], poses[1], share, &blend) == RPB_OK &&
                    rpb_world_pose(expected, 1, blend, NULL, 0) == RPB_OK;
    rpb_pose_release(blend);
    bake(expected);
    for (int i = 0; i < RAYS; i++) {
        rpb_ray ray = draw_ray(from);
        rpb_hit then, now;
        ray.time = share;
        REQUIRE(rpb_history_cast(history, &ray, NULL, &then) == RPB_OK);
        rpb_cast_batch(expected, &ray, 1, NULL, &now);
        now.joint = then.joint;
        REQUIRE(!is_posed || from->is_extreme || is_same_bits(&then, &now, sizeof now));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    source from = {data, data + size, 1, false};
    uint32_t count = 1 + draw_below(&from, JOINTS), parents[JOINTS];
    rpb_shape *skin = draw_skin(&from, count), *loose = draw_shape(&from, NULL, NULL), *attached;
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i - 1 - draw_below(&from, i + 1);
    rpb_shape_attach(loose, count - 1, NULL, &attached);
    rpb_pose *poses[2];
    poses[0] = draw_pose(&from, parents, count);
    poses[1] = draw_pose(&from, parents, count);
    if (skin) {
        rpb_world *world = make_world(skin, attached), *expected = make_world(skin, attached);
        rpb_history *history;
        REQUIRE(rpb_history_create(NULL, &history) == RPB_OK);
        int ticks = 0;
        while (ticks < 2 && rpb_world_pose(world, 1, poses[ticks], NULL, 0) == RPB_OK)
            REQUIRE(rpb_history_record(history, world, ticks++) == RPB_OK);
        check_world(world);
        if (ticks == 2) check_rewinding(&from, history, expected, poses);
        rpb_history_destroy(history);
        rpb_world_destroy(expected);
        rpb_world_destroy(world);
    }
    rpb_pose_release(poses[0]);
    rpb_pose_release(poses[1]);
    rpb_shape_release(attached);
    rpb_shape_release(loose);
    rpb_shape_release(skin);
    return 0;
}
