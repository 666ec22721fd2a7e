// Hashes every bit of the hits on skins and hitboxes, which blended clips have posed.
#include "figures.h"

#include "../../examples/mannequin.h"
#include "dice.h"

#include "rayprobe/animation.h"
#include "rayprobe/history.h"

#include <stdlib.h>

enum { FIGURES = 4, TICKS = 12, SHOTS = 500 };

typedef struct range {
    dice dice;
    rpb_rig *rig;
    rpb_world *world;
    rpb_history *history;
    rpb_shape *ball;
    bool failed;
} range;

static void expect_ok(range *r, rpb_status status)
{
    r->failed |= status != RPB_OK;
}

// The last figure is posed as another animation system would, by its joints' transforms.
static void pose_figure(range *r, uint64_t id, int tick)
{
    rpb_playback both[] = {{0, 0.8f, 0.071 * tick + 0.3 * (double)id, true},
                           {1, 0.1f * (float)id, 0.11 * tick, true}};
    rpb_quat turn = {0, (float)tick / 5, 0, 1};
    rpb_transform place =
        rpb_transform_from((rpb_vec3){(float)id, 0, 0.1f * (float)tick}, turn, (rpb_vec3){1, 1, 1});
    expect_ok(r, rpb_rig_animate(r->rig, r->world, id, both, 2, &place, 0));
    if (id + 1 < FIGURES) return;
    rpb_transform joints[MANNEQUIN_JOINTS], identity = rpb_identity();
    for (uint32_t i = 0; i < MANNEQUIN_JOINTS; i++)
        expect_ok(r, rpb_world_get_joint(r->world, id, i, &joints[i]));
    rpb_pose *pose;
    rpb_pose_desc desc = {.joint_count = MANNEQUIN_JOINTS,
                          .parents = rpb_rig_get_info(r->rig)->parents,
                          .transforms = joints};
    expect_ok(r, rpb_pose_create(&desc, &pose));
    expect_ok(r, rpb_world_pose(r->world, id, pose, &identity, 0));
    rpb_pose_release(pose);
}

static void shoot(range *r, int tick, tally *shots)
{
    rpb_probe probe = rpb_probe_from(r->ball);
    for (uint32_t i = 0; i < SHOTS; i++) {
        rpb_vec3 at = throw_vec3(&r->dice, 0.4f), way = throw_vec3(&r->dice, 2);
        at = (rpb_vec3){at.x + (float)(i % FIGURES), 1 + 2 * at.y, at.z + 0.1f * (float)tick};
        rpb_ray ray = rpb_ray_from((rpb_vec3){at.x - way.x, at.y - way.y, at.z - way.z}, way);
        ray.mask = 1 + i / FIGURES % 2;
        ray.time = i % 3 && tick > 0 ? tick - 0.5 + throw_float(&r->dice, 0.5f) : tick;
        rpb_hit hit;
        expect_ok(r, i % 7 ? rpb_history_cast(r->history, &ray, NULL, &hit)
                           : rpb_history_sweep(r->history, &probe, &ray, NULL, &hit));
        note_bytes(shots, &hit, sizeof hit, !(hit.flags & RPB_HIT_MISS));
    }
}

bool shoot_at_figures(rpb_isa isa, tally *shots)
{
    *shots = (tally){.name = "figures"};
    range r = {.dice = {19}};
    rpb_model *model = mannequin_create(2);
    expect_ok(&r, rpb_rig_create(model, NULL, &r.rig));
    free(model);
    expect_ok(&r, rpb_world_create(&(rpb_world_options){.isa = isa}, &r.world));
    expect_ok(&r, rpb_history_create(NULL, &r.history));
    expect_ok(&r, rpb_shape_sphere(&(rpb_sphere_desc){.radius = 0.02f}, &r.ball));
    for (uint64_t id = 0; id < FIGURES; id++)
        expect_ok(&r, rpb_rig_add(r.rig, r.world, &(rpb_figure){id, 1, 2, rpb_identity()}));
    for (int tick = 0; tick < TICKS && !r.failed; tick++) {
        for (uint64_t id = 0; id < FIGURES; id++)
            pose_figure(&r, id, tick);
        expect_ok(&r, rpb_history_record(r.history, r.world, tick));
        shoot(&r, tick, shots);
    }
    rpb_shape_release(r.ball);
    rpb_history_destroy(r.history);
    rpb_world_destroy(r.world);
    rpb_rig_destroy(r.rig);
    return !r.failed;
}
