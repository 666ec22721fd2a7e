// A game server judges shots at a running target against the world as each shooter saw it.
//
// A client draws the world a little late, and its shot takes more time to arrive. By then the
// target has run on. So the server records every tick, and casts at the time that the client names.
#include <rayprobe/rayprobe.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUNNER = 1 };
enum { TICK_RATE = 60, LAST_TICK = 120 };

// How far back the server is willing to look: 16 ticks span a quarter of a second.
enum { KEPT_TICKS = 16 };

// A message from a client, who aimed straight at the runner on its screen.
typedef struct shot {
    const char *shooter;
    int arrival_tick;
    double claimed_time; // In seconds on the server's clock. It need not be a tick's.
    bool should_hit;
} shot;

static const shot SHOTS[] = {
    {"Ada", 60, 0.89, true}, // 110 ms late.
    {"Bo", 90, 1.295, true}, // 205 ms late.
    {"Cy", 120, 1.2, false}, // 800 ms late, which is more than the server forgives.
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

// The runner crosses the shooters' view at 6 m/s, 10 m away.
static rpb_transform runner_at(double time)
{
    return rpb_translation((float)(6 * time - 6), 0, 10);
}

static void add_runner(rpb_world *world)
{
    rpb_shape *body;
    check(rpb_shape_capsule(&(rpb_capsule_desc){.radius = 0.3f, .height = 1.2f}, &body));
    rpb_collider_desc runner = rpb_collider(RUNNER, body);
    check(rpb_world_add(world, &runner));
    rpb_shape_release(body);
}

// A client may claim any time at all. fmin and fmax also turn a NaN into the newest time.
static double clamp_to_history(const rpb_history *history, double claimed_time)
{
    rpb_history_info info = {0};
    check(rpb_history_get_info(history, &info));
    return fmax(info.oldest_time, fmin(claimed_time, info.newest_time));
}

static void judge(const rpb_world *world, const rpb_history *history, const shot *fired, double now)
{
    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 0, 0}, runner_at(fired->claimed_time).position);
    bool hits_now = rpb_cast_any(world, &ray, NULL);

    rpb_hit hit;
    ray.time = clamp_to_history(history, fired->claimed_time);
    check(rpb_history_cast(history, &ray, NULL, &hit));
    bool hits_then = !(hit.flags & RPB_HIT_MISS) && hit.id == RUNNER;

    printf("%.3f s: %s's shot %s now, and %s at %.3f s", now, fired->shooter,
           hits_now ? "hits" : "misses", hits_then ? "hits" : "misses", ray.time);
    if (ray.time != fired->claimed_time) printf(" (clamped from %.3f s)", fired->claimed_time);
    printf("\n");
    require(!hits_now, "the runner has left the line of fire");
    require(hits_then == fired->should_hit, "a shot hits unless it comes too late");
}

int main(void)
{
    rpb_world *world;
    rpb_history *history;
    check(rpb_world_create(NULL, &world));
    check(rpb_history_create(&(rpb_history_options){.max_ticks = KEPT_TICKS}, &history));
    add_runner(world);

    for (int tick = 0; tick <= LAST_TICK; tick++) {
        double now = (double)tick / TICK_RATE;
        rpb_transform place = runner_at(now);
        check(rpb_world_move(world, RUNNER, 0, &place));
        check(rpb_history_record(history, world, now));

        for (size_t i = 0; i < sizeof SHOTS / sizeof *SHOTS; i++)
            if (SHOTS[i].arrival_tick == tick) judge(world, history, &SHOTS[i], now);
    }

    rpb_history_destroy(history);
    rpb_world_destroy(world);
    return 0;
}
