// The row that prices the Decentraland host: a tick from bytes to bytes, against the same moves
// and rays on the core API.
//
// Writing the scene's batch and reading the reply are the scene's work, and are not timed.
#include "crdt.h"
#include "ours.h"
#include "rows.h"

#include "rayprobe/dcl.h"

#include <stdlib.h>
#include <string.h>

enum { COLLIDER_COUNT = 10000, MOVER_COUNT = 1000, RAY_COUNT = 1000, ROUND_TICKS = 128 };
enum { FIRST_COLLIDER = 512, FIRST_CASTER = FIRST_COLLIDER + COLLIDER_COUNT };
enum { BUFFER_SIZE = 2 * (COLLIDER_COUNT + RAY_COUNT) * CRDT_LONGEST_MESSAGE };

static const scene_plan plan = {.count = COLLIDER_COUNT, .mover_count = MOVER_COUNT};

// The MeshCollider that stands for each kind of thing.
static const crdt_shape collider_shapes[THING_KINDS] = {[THING_BOX] = CRDT_BOX,
                                                        [THING_SPHERE] = CRDT_SPHERE,
                                                        [THING_CAPSULE] = CRDT_CYLINDER,
                                                        [THING_ROCK] = CRDT_BOX};

// The sides take turns a round at a time, so each has its own copy of the game.
typedef struct host_side {
    scene game;
    rpb_dcl_host *host;
    rpb_dcl_scene *hosted;
    uint8_t *batch, *reply;
    size_t reply_size;
} host_side;

typedef struct core_side {
    scene game;
    rpb_world *world;
    rpb_move *moves;
    rpb_ray *rays;
    rpb_hit *hits;
} core_side;

static void keep_reply(void *context, const void *batch, size_t size)
{
    host_side *side = context;
    if (size > BUFFER_SIZE) fail("the host", "its reply is too long");
    memcpy(side->reply, batch, size);
    side->reply_size = size;
}

static void fail_on_warning(void *context, const char *message)
{
    (void)context;
    fail("the host", message);
}

static uint8_t *put_transforms(uint8_t *to, const scene *game, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const thing *each = &game->things[i];
        to = crdt_put_transform(to, FIRST_COLLIDER + i, game->tick + 1, each->position,
                                each->rotation, scale(each->size, 2));
    }
    return to;
}

static void start_host(host_side *side, const plain_ray *rays, rpb_isa isa)
{
    *side = (host_side){.game = scene_create(plan),
                        .batch = allocate(BUFFER_SIZE, 1),
                        .reply = allocate(BUFFER_SIZE, 1)};
    uint8_t *end = put_transforms(side->batch, &side->game, COLLIDER_COUNT);
    for (uint32_t i = 0; i < COLLIDER_COUNT; i++)
        end =
            crdt_put_collider(end, FIRST_COLLIDER + i, collider_shapes[side->game.things[i].kind]);
    for (uint32_t i = 0; i < RAY_COUNT; i++) {
        end = crdt_put_transform(end, FIRST_CASTER + i, 1, rays[i].origin, (rpb_quat){0, 0, 0, 1},
                                 (rpb_vec3){1, 1, 1});
        end = crdt_put_continuous_ray(end, FIRST_CASTER + i, &rays[i]);
    }

    rpb_dcl_scene_options options = {
        .reply = keep_reply, .warn = fail_on_warning, .context = side, .quota = UINT64_MAX};
    require(rpb_dcl_host_create(&(rpb_dcl_host_options){.isa = isa}, &side->host), "the host");
    require(rpb_dcl_scene_create(side->host, &options, &side->hosted), "the scene");
    require(rpb_dcl_scene_receive(side->hosted, side->batch, (size_t)(end - side->batch)),
            "the first batch");
    while (rpb_dcl_scene_pending(side->hosted))
        require(rpb_dcl_host_frame(side->host, 0), "a frame");
}

static void end_host(host_side *side)
{
    rpb_dcl_host_destroy(side->host);
    scene_free(&side->game);
    free(side->batch);
    free(side->reply);
}

// Returns the seconds that the tick took.
static double play_host_tick(host_side *side, answer *answers)
{
    scene_advance(&side->game);
    size_t size = (size_t)(put_transforms(side->batch, &side->game, MOVER_COUNT) - side->batch);
    side->reply_size = 0;
    double start = seconds_now();
    require(rpb_dcl_scene_receive(side->hosted, side->batch, size), "a batch");
    require(rpb_dcl_host_frame(side->host, 1.0 / 60), "a frame");
    double seconds = seconds_now() - start;
    crdt_read_answers(side->reply, side->reply_size, FIRST_CASTER, answers, RAY_COUNT);
    return seconds;
}

static rpb_transform transform_of(const thing *each)
{
    return rpb_transform_from(each->position, each->rotation, scale(each->size, 2));
}

static void add_colliders(const core_side *side)
{
    rpb_shape *shapes[CRDT_CYLINDER + 1];
    rpb_cylinder_desc cylinder = {.radius_top = 0.5f, .radius_bottom = 0.5f, .height = 1};
    require(rpb_shape_box(&(rpb_box_desc){.size = {1, 1, 1}}, &shapes[CRDT_BOX]), "a box");
    require(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 0.5f}, &shapes[CRDT_SPHERE]), "a sphere");
    require(rpb_shape_cylinder(&cylinder, &shapes[CRDT_CYLINDER]), "a cylinder");

    rpb_collider_desc *colliders = allocate(COLLIDER_COUNT, sizeof *colliders);
    for (uint32_t i = 0; i < COLLIDER_COUNT; i++) {
        const thing *each = &side->game.things[i];
        colliders[i] = rpb_collider(FIRST_COLLIDER + i, shapes[collider_shapes[each->kind]]);
        colliders[i].transform = transform_of(each);
    }
    require(rpb_world_add_batch(side->world, colliders, COLLIDER_COUNT), "the colliders");
    free(colliders);
    for (int i = CRDT_BOX; i <= CRDT_CYLINDER; i++)
        rpb_shape_release(shapes[i]);
}

static void start_core(core_side *side, const plain_ray *rays, rpb_isa isa)
{
    *side = (core_side){.game = scene_create(plan),
                        .moves = allocate(MOVER_COUNT, sizeof(rpb_move)),
                        .rays = allocate(RAY_COUNT, sizeof(rpb_ray)),
                        .hits = allocate(RAY_COUNT, sizeof(rpb_hit))};
    require(rpb_world_create(&(rpb_world_options){.isa = isa}, &side->world), "the world");
    add_colliders(side);
    our_rays_from(rays, RAY_COUNT, side->rays);
}

static void end_core(core_side *side)
{
    rpb_world_destroy(side->world);
    scene_free(&side->game);
    free(side->moves);
    free(side->rays);
    free(side->hits);
}

static double play_core_tick(core_side *side, answer *answers)
{
    scene_advance(&side->game);
    double start = seconds_now();
    for (uint32_t i = 0; i < MOVER_COUNT; i++)
        side->moves[i] =
            (rpb_move){.id = FIRST_COLLIDER + i, .transform = transform_of(&side->game.things[i])};
    require(rpb_world_move_batch(side->world, side->moves, MOVER_COUNT), "the moves");
    rpb_cast_batch(side->world, side->rays, RAY_COUNT, NULL, side->hits);
    double seconds = seconds_now() - start;
    our_answers_from(side->hits, RAY_COUNT, false, answers);
    return seconds;
}

static result race_sides(host_side *host, core_side *core, int rounds)
{
    enum { ANSWER_COUNT = ROUND_TICKS * RAY_COUNT };
    answer *ours = allocate(ANSWER_COUNT, sizeof *ours);
    answer *theirs = allocate(ANSWER_COUNT, sizeof *theirs);
    samples mean = {.count = rounds};
    size_t disagreements = 0, hits = 0;
    for (int round = 0; round < rounds; round++) {
        for (size_t tick = 0; tick < ROUND_TICKS; tick++)
            mean.ours[round] += 1e6 / ROUND_TICKS * play_host_tick(host, ours + tick * RAY_COUNT);
        for (size_t tick = 0; tick < ROUND_TICKS; tick++)
            mean.peer[round] += 1e6 / ROUND_TICKS * play_core_tick(core, theirs + tick * RAY_COUNT);
        disagreements += count_disagreements(ours, theirs, ANSWER_COUNT, SCENE_TOLERANCE);
        for (size_t i = 0; i < ANSWER_COUNT; i++)
            hits += ours[i].distance >= 0;
    }
    free(ours);
    free(theirs);

    result figures = result_of_costs(&mean);
    figures.peer_name = "core API";
    figures.disagreements = disagreements;
    result_add_detail(&figures, "hit_share", (double)hits / ANSWER_COUNT / rounds);
    return figures;
}

static result run_tick(const settings *chosen, int variant)
{
    (void)variant;
    plain_ray *rays = allocate(RAY_COUNT, sizeof *rays);
    scene aiming = scene_create(plan);
    scene_rays(&aiming, &(rng){1}, rays, RAY_COUNT);
    scene_free(&aiming);

    host_side host;
    core_side core;
    start_host(&host, rays, chosen->isa);
    start_core(&core, rays, chosen->isa);
    free(rays);
    result figures = race_sides(&host, &core, chosen->rounds);
    end_host(&host);
    end_core(&core);
    return figures;
}

const row dcl_rows[] = {
    {"dcl_tick", "us/tick", run_tick, 0},
    {0},
};
