// A game server judges shots at an animated runner against the world as each shooter saw it.
//
// A client draws the world a little late, and its shot takes more time to arrive. By then the
// runner has gone on, and its limbs are elsewhere. So the server records every tick, and casts at
// the time that the client names.
#include "mannequin.h"

#include <rayprobe/animation.h>
#include <rayprobe/rayprobe.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUNNER = 1, SHOOTER = 2 };
enum { TICK_RATE = 60, LAST_TICK = 120 };

// How far back the server is willing to look: 16 ticks span a quarter of a second.
enum { KEPT_TICKS = 16 };

// A client's shot, aimed straight at a joint of the runner on its screen.
typedef struct shot {
    const char *target;
    rpb_vec3 muzzle; // From the target.
    int arrival_tick;
    double claimed_time; // In seconds on the server's clock. It need not be a tick's.
    bool should_hit;
} shot;

static const shot SHOTS[] = {
    {"Head", {0, 0, -10}, 60, 0.89, true},     // 110 ms late.
    {"LeftShin", {0, 0, 10}, 90, 1.295, true}, // 205 ms late.
    {"Ribs", {0, 0, -0.05f}, 100, 1.56, true}, // Point-blank: the muzzle is within the body.
    {"Head", {0, 0, -10}, 120, 1.2, false},    // 800 ms late, more than the server forgives.
};

static void require(bool is_true, const char *what)
{
    if (is_true) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static void check(rpb_status status)
{
    require(status == RPB_OK, rpb_status_text(status));
}

// The runner crosses the shooters' view along X, at 6 m/s.
static void place_runner(const rpb_rig *rig, rpb_world *world, double time)
{
    rpb_playback run = rpb_playback_from(rpb_rig_find_clip(rig, "Run"), time);
    run.loops = true;
    rpb_transform place = rpb_transform_from((rpb_vec3){(float)(6 * time - 6), 0, 10},
                                             (rpb_quat){0, 1, 0, 1}, (rpb_vec3){1, 1, 1});
    check(rpb_rig_animate(rig, world, RUNNER, &run, 1, &place, 0));
}

static rpb_world *make_world(const rpb_rig *rig)
{
    rpb_world *world;
    rpb_figure runner = rpb_figure_from(RUNNER);
    check(rpb_world_create(NULL, &world));
    check(rpb_rig_add(rig, world, &runner));
    return world;
}

// The client has a world of its own, which it poses for each frame that it draws.
static rpb_ray aim(const rpb_rig *rig, const shot *fired)
{
    rpb_world *seen = make_world(rig);
    rpb_transform joint;
    place_runner(rig, seen, fired->claimed_time);
    check(rpb_world_get_joint(seen, RUNNER, rpb_rig_find_joint(rig, fired->target), &joint));
    rpb_world_destroy(seen);
    rpb_vec3 at = rpb_transform_point(&joint, (rpb_vec3){0, 0.03f, 0}), from = fired->muzzle;
    return rpb_ray_from((rpb_vec3){at.x + from.x, at.y + from.y, at.z + from.z},
                        (rpb_vec3){-from.x, -from.y, -from.z});
}

// A client may claim any time at all. fmin and fmax also turn a NaN into the newest time.
static double clamp_to_history(const rpb_history *history, double claimed_time)
{
    rpb_history_info info = {0};
    check(rpb_history_get_info(history, &info));
    return fmax(info.oldest_time, fmin(claimed_time, info.newest_time));
}

// A shot that starts within a skin hits it on the way out, from the back. One that starts within a
// hitbox counts only under RPB_INSIDE_START, and must then pass through the shooter's own.
static void judge(const rpb_rig *rig, const rpb_world *world, const rpb_history *history,
                  const shot *fired)
{
    const rpb_cast_options options = {.inside = RPB_INSIDE_START};
    rpb_ray ray = aim(rig, fired);
    ray.flags = RPB_RAY_IGNORE_ID;
    ray.ignore_id = SHOOTER;
    ray.time = clamp_to_history(history, fired->claimed_time);
    rpb_hit hit;
    check(rpb_history_cast(history, &ray, &options, &hit));
    bool hits = !(hit.flags & RPB_HIT_MISS) && hit.id == RUNNER;

    printf("A shot at %s, %.3f s: ", fired->target, ray.time);
    printf("%s", hits ? rpb_rig_get_info(rig)->joint_names[hit.joint] : "a miss");
    if (hit.flags & (RPB_HIT_BACK_FACE | RPB_HIT_INSIDE)) printf(", point-blank");
    if (ray.time != fired->claimed_time) printf(" (clamped from %.3f s)", fired->claimed_time);
    printf("\n");
    require(!rpb_cast_any(world, &ray, &options), "the runner has left the line of fire");
    require(hits == fired->should_hit, "a shot hits unless it comes too late");
}

static void warn_of_drop(void *context, size_t tick_count)
{
    (void)context;
    fprintf(stderr, "%zu ticks were dropped early: raise max_memory\n", tick_count);
}

int main(void)
{
    // For a file, rpb_model_read gives the model.
    rpb_model *model = mannequin_create(1);
    rpb_rig *rig;
    check(rpb_rig_create(model, NULL, &rig));
    free(model);

    rpb_world *world = make_world(rig);
    rpb_history *history;
    rpb_history_options options = {.max_ticks = KEPT_TICKS, .note_drop = warn_of_drop};
    check(rpb_history_create(&options, &history));
    for (int tick = 0; tick <= LAST_TICK; tick++) {
        double now = (double)tick / TICK_RATE;
        place_runner(rig, world, now);
        check(rpb_history_record(history, world, now));
        for (size_t i = 0; i < sizeof SHOTS / sizeof *SHOTS; i++)
            if (SHOTS[i].arrival_tick == tick) judge(rig, world, history, &SHOTS[i]);
    }

    rpb_history_destroy(history);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
    return 0;
}
