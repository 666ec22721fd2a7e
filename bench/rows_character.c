// The rows that time a character's moves against its own short sweeps: one for each move, from the
// same place by the same displacement.
#include "rayprobe/character.h"

#include "ours.h"
#include "rows.h"
#include "terrain.h"

#include <stdlib.h>

enum { WALKERS = 64, TICKS = 256, MOVES = WALKERS * TICKS, TICKS_A_LEG = 64, TERRAIN_SIDE = 257 };

typedef enum variant { CAPSULE, BOX, CYLINDER, ON_TERRAIN } variant;

typedef struct walks {
    rpb_world *world;
    rpb_character starts[WALKERS];
    rpb_vec3 velocities[MOVES / TICKS_A_LEG];
    rpb_ray paths[MOVES];
    size_t hindered;
} walks;

// At 60 Hz, under gravity.
static double time_moves(walks *w)
{
    double start = seconds_now();
    w->hindered = 0;
    for (size_t i = 0; i < WALKERS; i++) {
        rpb_character hero = w->starts[i];
        float fall_speed = 0;
        for (size_t move = i * TICKS; move < (i + 1) * TICKS; move++) {
            rpb_vec3 velocity = w->velocities[move / TICKS_A_LEG];
            velocity.y = -(fall_speed += 9.81f / 60);
            w->paths[move].origin = hero.position;
            w->paths[move].direction = scale(velocity, 1.0f / 60);
            rpb_character_move(w->world, &hero, w->paths[move].direction, NULL);
            if (hero.is_grounded) fall_speed = 0;
            w->hindered += hero.touch_count > 0;
        }
    }
    return 1e6 * (seconds_now() - start) / MOVES;
}

static double time_sweeps(walks *w)
{
    rpb_probe probe = rpb_probe_from(w->starts->shape);
    for (rpb_ray *path = w->paths; path < w->paths + MOVES; path++) {
        path->mask = RPB_ALL_LAYERS;
        path->max_distance = length(path->direction);
    }
    double start = seconds_now();
    for (size_t i = 0; i < MOVES; i++)
        rpb_sweep(w->world, &probe, &w->paths[i], NULL, &(rpb_hit){0});
    return 1e6 * (seconds_now() - start) / MOVES;
}

// Each starts on level ground, with room, and changes its heading every second at 5 m/s.
static void plan_walks(walks *w, const rpb_shape *shape, rpb_bounds bounds)
{
    rng random = {1};
    for (size_t count = 0, attempts = 0; count < WALKERS; attempts++) {
        if (attempts == 10000 * (size_t)WALKERS) fail("a character", "there is nowhere to stand");
        rpb_ray down =
            rpb_ray_from(rng_point(&random, bounds.min, bounds.max), (rpb_vec3){0, -1, 0});
        rpb_hit floor;
        if (!rpb_cast(w->world, &down, NULL, &floor) || floor.normal.y < 0.8f) continue;
        w->starts[count] = rpb_character_from(shape, add(floor.position, (rpb_vec3){0, 1.2f, 0}));
        count += rpb_character_has_room(w->world, &w->starts[count], shape, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(w->velocities); i++) {
        float angle = rng_float(&random, 0, 6.2831853f);
        w->velocities[i] = (rpb_vec3){5 * cosf(angle), 0, 5 * sinf(angle)};
    }
}

static rpb_world *make_ground(const settings *chosen, variant kind, rpb_bounds *bounds)
{
    rpb_world *world;
    if (kind == ON_TERRAIN) {
        terrain land = terrain_generate(TERRAIN_SIDE);
        rpb_collider_desc ground = rpb_collider(1, terrain_field(&land));
        require(rpb_world_create(&(rpb_world_options){.isa = chosen->isa}, &world), "a world");
        require(rpb_world_add(world, &ground), "adding terrain");
        rpb_shape_release(ground.shape);
        free(land.heights);
        *bounds = (rpb_bounds){{30, 99, 30}, {TERRAIN_SIDE - 30, 99, TERRAIN_SIDE - 30}};
        return world;
    }
    mesh ground = mesh_sized(&chosen->level.whole, LEVEL_DIAGONAL);
    *bounds = (rpb_bounds){ground.vertices[0], ground.vertices[0]};
    for (const rpb_vec3 *p = ground.vertices; p < ground.vertices + ground.vertex_count; p++) {
        rpb_vec3 min = bounds->min, max = bounds->max;
        *bounds = (rpb_bounds){{fminf(min.x, p->x), fminf(min.y, p->y), fminf(min.z, p->z)},
                               {fmaxf(max.x, p->x), fmaxf(max.y, p->y), fmaxf(max.z, p->z)}};
    }
    world = our_mesh_world(&ground, chosen->isa, NULL);
    free(ground.vertices);
    return world;
}

static rpb_shape *make_figure(variant kind)
{
    rpb_shape *shape;
    rpb_box_desc box = {.size = {0.6f, 1.8f, 0.6f}};
    rpb_cylinder_desc cylinder = {.radius_top = 0.3f, .radius_bottom = 0.3f, .height = 1.8f};
    rpb_capsule_desc capsule = {.radius = 0.3f, .height = 1.2f};
    require(kind == BOX        ? rpb_shape_box(&box, &shape)
            : kind == CYLINDER ? rpb_shape_cylinder(&cylinder, &shape)
                               : rpb_shape_capsule(&capsule, &shape),
            "making a character");
    return shape;
}

static result run_walks(const settings *chosen, int kind)
{
    rpb_shape *shape = make_figure((variant)kind);
    walks *w = allocate(1, sizeof *w);
    rpb_bounds bounds;
    w->world = make_ground(chosen, (variant)kind, &bounds);
    plan_walks(w, shape, bounds);
    samples costs = {.count = chosen->rounds};
    for (int round = 0; round < chosen->rounds; round++) {
        costs.ours[round] = time_moves(w);
        costs.peer[round] = time_sweeps(w);
    }
    result figures = result_of_costs(&costs);
    figures.peer_name = "one sweep";
    result_add_detail(&figures, "sweeps_a_move", 1 / figures.ratio);
    result_add_detail(&figures, "hindered_share", (double)w->hindered / MOVES);
    rpb_world_destroy(w->world);
    rpb_shape_release(shape);
    free(w);
    return figures;
}

const row character_rows[] = {{"walk_capsule", "us/move", run_walks, CAPSULE},
                              {"walk_box", "us/move", run_walks, BOX},
                              {"walk_cylinder", "us/move", run_walks, CYLINDER},
                              {"walk_terrain", "us/move", run_walks, ON_TERRAIN},
                              {0}};
