// The rows of a shooter's server: 64 runners of 10,000 triangles and 50 joints, and 200 shots a
// tick.
#include "rayprobe/animation.h"

#include "mannequin.h"
#include "ours.h"
#include "peer_skins.h"
#include "rows.h"

#include <stdlib.h>

enum { PLAYERS = 64, SHOTS = 200, TICKS_A_ROUND = 8, KEPT_TICKS = 64, TICK_RATE = 60 };

typedef enum variant { SKINS, HITBOXES } variant;

typedef struct match {
    rpb_model *model;
    rpb_rig *rig;
    rpb_world *world;
    rpb_history *history;
    size_t bytes;
    rpb_allocator allocator;
    rng random;
    int tick;
    rpb_playback playbacks[PLAYERS];
    rpb_transform places[PLAYERS];
    plain_ray plain[SHOTS];
    rpb_ray rays[SHOTS];
    rpb_hit hits[SHOTS];
} match;

// Each runs at 6 m/s around a circle of its own, in a field 80 m wide.
static rpb_transform place_at(size_t player, double seconds)
{
    rng random = {player + 1};
    rpb_vec3 centre = rng_point(&random, (rpb_vec3){-35, 0, -35}, (rpb_vec3){35, 0, 35});
    float angle = rng_float(&random, 0, 6.28f) + (float)seconds * 6 / 5;
    return rpb_transform_from(along(centre, (rpb_vec3){-cosf(angle), 0, sinf(angle)}, 5),
                              (rpb_quat){0, sinf(angle / 2), 0, cosf(angle / 2)},
                              (rpb_vec3){1, 1, 1});
}

// From beside one player to within 30 cm of another's middle line, some ticks ago.
static void aim_shots(match *m, float ticks_ago)
{
    for (size_t i = 0; i < SHOTS; i++) {
        size_t target = rng_below(&m->random, PLAYERS),
               shooter = (target + 1 + rng_below(&m->random, PLAYERS - 1)) % PLAYERS;
        double time = (m->tick - (double)rng_float(&m->random, 0, ticks_ago)) / TICK_RATE;
        rpb_vec3 from = add(place_at(shooter, time).position, (rpb_vec3){0.6f, 1.6f, 0.6f});
        rpb_vec3 at = add(
            place_at(target, time).position,
            rng_point(&m->random, (rpb_vec3){-0.3f, 0.2f, -0.3f}, (rpb_vec3){0.3f, 1.8f, 0.3f}));
        m->plain[i] =
            (plain_ray){.origin = from, .reach = 200, .direction = normalize(subtract(at, from))};
        our_rays_from(&m->plain[i], 1, &m->rays[i]);
        m->rays[i].time = time;
    }
}

static void plan_tick(match *m)
{
    double seconds = (double)++m->tick / TICK_RATE;
    for (size_t i = 0; i < PLAYERS; i++) {
        m->playbacks[i] =
            (rpb_playback){.weight = 1, .time = seconds + 0.013 * (double)i, .loops = true};
        m->places[i] = place_at(i, seconds);
    }
    aim_shots(m, 0);
}

static void pose_players(match *m)
{
    for (size_t i = 0; i < PLAYERS; i++)
        require(rpb_rig_animate(m->rig, m->world, i, &m->playbacks[i], 1, &m->places[i], 0),
                "posing");
}

static void record(match *m)
{
    require(rpb_history_record(m->history, m->world, (double)m->tick / TICK_RATE), "recording");
}

static match *match_create(const settings *chosen, variant kind)
{
    match *m = allocate(1, sizeof *m);
    m->allocator = our_counting_allocator(&m->bytes);
    m->random = (rng){1};
    m->model = mannequin_create(1);
    require(rpb_rig_create(m->model, &(rpb_rig_options){.allocator = &m->allocator}, &m->rig),
            "a rig");
    require(rpb_world_create(&(rpb_world_options){&m->allocator, chosen->isa}, &m->world),
            "a world");
    require(rpb_history_create(&(rpb_history_options){.allocator = &m->allocator}, &m->history),
            "a history");
    for (size_t i = 0; i < PLAYERS; i++)
        require(rpb_rig_add(m->rig, m->world,
                            &(rpb_figure){i, kind == SKINS, kind == HITBOXES, place_at(i, 0)}),
                "adding a player");
    return m;
}

static void match_free(match *m)
{
    rpb_history_destroy(m->history);
    rpb_world_destroy(m->world);
    rpb_rig_destroy(m->rig);
    free(m->model);
    free(m);
}

static void fill_history(match *m)
{
    for (int i = 0; i < KEPT_TICKS; i++) {
        plan_tick(m);
        pose_players(m);
        record(m);
    }
}

// Both sides sample the clips with our sampler.
static double time_peer(match *m, peer_skins *skins, answer *answers)
{
    double start = seconds_now();
    for (size_t i = 0; i < PLAYERS; i++) {
        rpb_joint joints[MANNEQUIN_JOINTS];
        require(rpb_rig_sample(m->rig, &m->playbacks[i], 1, joints), "sampling");
        peer_skins_pose(skins, i, joints, &m->places[i]);
    }
    peer_cast(peer_skins_commit(skins), m->plain, SHOTS, answers);
    return seconds_now() - start;
}

// The sides take turns at each tick, so each finds the caches cold, as it would after a game's
// work.
static result run_tick(const settings *chosen, int kind)
{
    match *m = match_create(chosen, (variant)kind);
    peer_skins *skins = peer_skins_create(m->model, PLAYERS);
    answer ours[SHOTS], theirs[SHOTS];
    samples costs = {.count = chosen->rounds};
    size_t disagreements = 0, hit_count = 0;
    double posing = 0, ticks = TICKS_A_ROUND * chosen->rounds;
    plan_tick(m);
    time_peer(m, skins, theirs);
    for (int tick = 0; tick < TICKS_A_ROUND * chosen->rounds; tick++) {
        plan_tick(m);
        double start = seconds_now();
        pose_players(m);
        posing += seconds_now() - start;
        hit_count += rpb_cast_batch(m->world, m->rays, SHOTS, NULL, m->hits);
        costs.ours[tick / TICKS_A_ROUND] += 1e6 * (seconds_now() - start) / TICKS_A_ROUND;
        costs.peer[tick / TICKS_A_ROUND] += 1e6 * time_peer(m, skins, theirs) / TICKS_A_ROUND;
        for (size_t i = 0; i < SHOTS; i++) {
            const rpb_hit *hit = &m->hits[i];
            ours[i] = (answer){hit->flags & RPB_HIT_MISS ? -1 : hit->distance,
                               triangle_id((uint32_t)hit->id, hit->triangle), hit->normal};
        }
        disagreements += count_disagreements(ours, theirs, SHOTS, 0.002f);
    }
    result figures = result_of_costs(&costs);
    figures.disagreements = disagreements;
    result_add_detail(&figures, "posing_us", 1e6 * posing / ticks);
    result_add_detail(&figures, "hit_share", (double)hit_count / SHOTS / ticks);
    peer_skins_free(skins);
    match_free(m);
    return figures;
}

static double time_shots(match *m, bool is_rewound)
{
    aim_shots(m, is_rewound ? KEPT_TICKS - 1 : 0);
    double start = seconds_now();
    if (is_rewound)
        require(rpb_history_cast_batch(m->history, m->rays, SHOTS, NULL, m->hits), "rewinding");
    if (!is_rewound) rpb_cast_batch(m->world, m->rays, SHOTS, NULL, m->hits);
    return 1e6 * (seconds_now() - start) / SHOTS;
}

// Each tick is posed and recorded, and then has one kind of shot.
static result run_rewind(const settings *chosen, int kind)
{
    match *m = match_create(chosen, (variant)kind);
    size_t bytes = m->bytes;
    samples costs = {.count = chosen->rounds};
    double recording = 0;
    fill_history(m);
    for (int tick = 0; tick < 2 * TICKS_A_ROUND * chosen->rounds; tick++) {
        plan_tick(m);
        pose_players(m);
        double start = seconds_now();
        record(m);
        recording += seconds_now() - start;
        (tick % 2 ? costs.ours : costs.peer)[tick / TICKS_A_ROUND / 2] +=
            time_shots(m, tick % 2) / TICKS_A_ROUND;
    }
    rpb_history_info info;
    require(rpb_history_get_info(m->history, &info), "measuring a history");
    result figures = result_of_costs(&costs);
    figures.peer_name = "shots now";
    result_add_detail(&figures, "ticks", (double)info.tick_count);
    result_add_detail(&figures, "history_megabytes", (double)(m->bytes - bytes) / 1e6);
    result_add_detail(&figures, "recording_us",
                      1e6 * recording / (2 * TICKS_A_ROUND * chosen->rounds));
    match_free(m);
    return figures;
}

const row animation_rows[] = {{"skin_tick", "us/tick", run_tick, SKINS},
                              {"skin_rewind", "us/shot", run_rewind, SKINS},
                              {"hitbox_rewind", "us/shot", run_rewind, HITBOXES},
                              {0}};
