// The rows that sweep a character through a world or a level, or overlap it there, against Bullet.
#include "bullet.h"
#include "ours.h"
#include "rows.h"

#include <stdlib.h>

enum { SWEEP_COUNT = 2048, MAX_ATTEMPTS = 200 * SWEEP_COUNT, COLLIDER_COUNT = 10000 };

// In metres.
#define LEVEL_REACH 10.0f
#define START_CLEARANCE 0.01f

// An upright capsule, or a sphere if its axis has no length; or the box around that.
typedef struct figure {
    float radius, axis_length;
    bool is_box;
} figure;

enum { SPHERE, CAPSULE, BOX };
static const figure characters[] = {
    [SPHERE] = {0.4f, 0, false}, [CAPSULE] = {0.3f, 1.2f, false}, [BOX] = {0.4f, 1, true}};

static const rpb_vec3 unscaled = {1, 1, 1};

// What both sides sweep, and where.
typedef struct course {
    const rpb_world *world;
    figure character;
    bool overlaps;     // It is asked whether it overlaps at the end of each path, and not swept.
    bool of_triangles; // Answers name triangles, not colliders.
    plain_ray paths[SWEEP_COUNT];
} course;

// A race under way: each side's inputs and outputs, in its own form.
typedef struct sweepers {
    const course *track;
    rpb_probe probe;
    rpb_ray our_rays[SWEEP_COUNT];
    rpb_hit our_hits[SWEEP_COUNT];
    bullet_world *bullet;
    bullet_shape *solid;
    bullet_hit peer_hits[SWEEP_COUNT]; // A miss has a negative fraction.
    bool our_overlaps[SWEEP_COUNT], peer_overlaps[SWEEP_COUNT];
} sweepers;

static rpb_vec3 half_extents(figure size)
{
    return (rpb_vec3){size.radius, size.radius + size.axis_length / 2, size.radius};
}

static rpb_shape *our_figure(figure size)
{
    rpb_shape *shape;
    rpb_sphere_desc sphere = {.radius = size.radius};
    rpb_capsule_desc capsule = {.radius = size.radius, .height = size.axis_length};
    rpb_box_desc box = {.size = scale(half_extents(size), 2)};
    require(size.is_box            ? rpb_shape_box(&box, &shape)
            : size.axis_length > 0 ? rpb_shape_capsule(&capsule, &shape)
                                   : rpb_shape_sphere(&sphere, &shape),
            "making a character");
    return shape;
}

static bullet_shape *peer_figure(bullet_world *bullet, figure size)
{
    if (size.is_box) return bullet_box(bullet, half_extents(size));
    return size.axis_length > 0 ? bullet_capsule(bullet, size.radius, size.axis_length)
                                : bullet_sphere(bullet, size.radius);
}

static rpb_vec3 end_of(const plain_ray *path)
{
    return along(path->origin, path->direction, path->reach);
}

static void run_ours(sweepers *state, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rpb_hit *hit = &state->our_hits[i];
        if (!rpb_sweep(state->track->world, &state->probe, &state->our_rays[i], NULL, hit))
            hit->flags = RPB_HIT_MISS;
    }
}

static void run_peer(sweepers *state, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const plain_ray *path = &state->track->paths[i];
        rpb_vec3 end = end_of(path);
        bullet_hit *hit = &state->peer_hits[i];
        if (!bullet_sweep(state->bullet, state->solid, path->origin, end, hit)) hit->fraction = -1;
    }
}

static void overlap_ours(sweepers *state, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        state->probe.transform.position = end_of(&state->track->paths[i]);
        state->our_overlaps[i] =
            rpb_overlap_any(state->track->world, &state->probe, RPB_ALL_LAYERS, NULL);
    }
}

static void overlap_peer(sweepers *state, size_t count)
{
    for (size_t i = 0; i < count; i++)
        state->peer_overlaps[i] =
            bullet_overlaps(state->bullet, state->solid, end_of(&state->track->paths[i]));
}

// Microseconds a query.
static double time_side(void (*run)(sweepers *, size_t), sweepers *state)
{
    // The other side has just had the caches.
    run(state, SWEEP_COUNT / 4);
    double start = seconds_now();
    run(state, SWEEP_COUNT);
    return 1e6 * (seconds_now() - start) / SWEEP_COUNT;
}

// Bullet stops up to a millimetre from a surface, which SCENE_TOLERANCE covers unless it grazes.
// For a box with no margin, its normals are unreliable, so only the distances are compared.
static void compare_outputs(const sweepers *state, result *figures)
{
    const course *track = state->track;
    size_t hit_count = 0;
    for (size_t i = 0; i < SWEEP_COUNT; i++) {
        const bullet_hit *hit = &state->peer_hits[i];
        answer ours, theirs = {.distance = hit->fraction * track->paths[i].reach,
                               .id = track->of_triangles ? hit->triangle : hit->id,
                               .normal = hit->normal};
        our_answers_from(&state->our_hits[i], 1, track->of_triangles, &ours);
        if (track->character.is_box) theirs.normal = ours.normal;
        figures->disagreements += count_disagreements(&ours, &theirs, 1, SCENE_TOLERANCE);
        hit_count += ours.distance >= 0;
    }
    result_add_detail(figures, "hit_share", (double)hit_count / SWEEP_COUNT);
}

static void compare_overlaps(const sweepers *state, result *figures)
{
    size_t hit_count = 0;
    for (size_t i = 0; i < SWEEP_COUNT; i++) {
        figures->disagreements += state->our_overlaps[i] != state->peer_overlaps[i];
        hit_count += state->our_overlaps[i];
    }
    result_add_detail(figures, "hit_share", (double)hit_count / SWEEP_COUNT);
}

static result race_sweeps(const course *track, bullet_world *bullet, int rounds)
{
    rpb_shape *shape = our_figure(track->character);
    sweepers *state = allocate(1, sizeof *state);
    state->track = track;
    state->probe = rpb_probe_from(shape);
    state->bullet = bullet;
    state->solid = peer_figure(bullet, track->character);
    our_rays_from(track->paths, SWEEP_COUNT, state->our_rays);

    samples costs = {.count = rounds};
    for (int round = 0; round < rounds; round++) {
        costs.ours[round] = time_side(track->overlaps ? overlap_ours : run_ours, state);
        costs.peer[round] = time_side(track->overlaps ? overlap_peer : run_peer, state);
    }
    result figures = result_of_costs(&costs);
    figures.peer_name = "Bullet";
    (track->overlaps ? compare_overlaps : compare_outputs)(state, &figures);
    free(state);
    rpb_shape_release(shape);
    return figures;
}

// Fills SWEEP_COUNT paths, from a scene or a mesh.
typedef void proposer(const void *source, rng *random, plain_ray *paths);

static void propose_in_scene(const void *source, rng *random, plain_ray *paths)
{
    scene_rays(source, random, paths, SWEEP_COUNT);
}

// Up to 2 m in front of random triangles, going any way.
static void propose_in_level(const void *source, rng *random, plain_ray *paths)
{
    const mesh *ground = source;
    for (size_t i = 0; i < SWEEP_COUNT;) {
        size_t triangle = rng_below(random, ground->triangle_count);
        rpb_vec3 normal, middle = {0, 0, 0};
        if (!mesh_normal(ground, triangle, &normal)) continue;
        for (uint32_t corner = 0; corner < 3; corner++)
            middle = along(middle, mesh_corner(ground, triangle, corner), 1.0f / 3);
        paths[i].origin = along(middle, normal, rng_float(random, 0.3f, 2));
        paths[i].direction = rng_direction(random);
        paths[i++].reach = rng_float(random, 0.1f, LEVEL_REACH);
    }
}

// Keeps the proposed paths that start clear of everything. The course is for free().
static course *lay_course(const rpb_world *world, figure character, proposer *propose,
                          const void *source)
{
    course *track = allocate(1, sizeof *track);
    track->world = world;
    track->character = character;
    character.radius += START_CLEARANCE;
    rpb_shape *padded = our_figure(character);
    rpb_probe probe = rpb_probe_from(padded);
    plain_ray *proposed = allocate(SWEEP_COUNT, sizeof *proposed);
    rng random = {1};
    for (size_t kept = 0, attempt = 0; kept < SWEEP_COUNT; attempt++) {
        if (attempt == MAX_ATTEMPTS) fail("sweeps", "there is too little room for a character");
        if (attempt % SWEEP_COUNT == 0) propose(source, &random, proposed);
        plain_ray path = proposed[attempt % SWEEP_COUNT];
        probe.transform = rpb_transform_from(path.origin, (rpb_quat){0, 0, 0, 1}, unscaled);
        if (!rpb_overlap_any(world, &probe, RPB_ALL_LAYERS, NULL)) track->paths[kept++] = path;
    }
    free(proposed);
    rpb_shape_release(padded);
    return track;
}

static bullet_shape *peer_mesh(bullet_world *bullet, const mesh *triangles, rpb_vec3 scaling)
{
    return bullet_mesh(bullet, triangles->vertices, triangles->vertex_count, triangles->indices,
                       triangles->triangle_count, scaling);
}

// Rocks are either scaled instances of one mesh, as ours are, or each baked into its own.
static result race_in_scene(const course *track, const scene *state, bool baked, int rounds)
{
    bullet_world *bullet = bullet_create();
    bullet_shape *rock = peer_mesh(bullet, &state->rock, unscaled);
    for (size_t i = 0; i < state->plan.count; i++) {
        const thing *each = &state->things[i];
        bullet_shape *shape;
        if (each->kind == THING_BOX)
            shape = bullet_box(bullet, each->size);
        else if (each->kind == THING_SPHERE)
            shape = bullet_sphere(bullet, each->size.x);
        else if (each->kind == THING_CAPSULE)
            shape = bullet_capsule(bullet, each->size.x, 2 * each->size.y);
        else if (baked)
            shape = peer_mesh(bullet, &state->rock, each->size);
        else
            shape = bullet_scaled_mesh(bullet, rock, each->size);
        bullet_add(bullet, (uint32_t)each->id, shape, each->position, each->rotation);
    }
    bullet_optimize(bullet);
    result figures = race_sweeps(track, bullet, rounds);
    bullet_free(bullet);
    return figures;
}

// Bullet walks a plain mesh's tree along the sweep, but tests all of a scaled mesh that lies in the
// box around the sweep. The row is against whichever kind of rock proves faster.
static result run_world(const settings *chosen, int character)
{
    enum { TRIAL_ROUNDS = 1 };
    scene state = scene_create((scene_plan){.count = COLLIDER_COUNT});
    our_world ours = our_world_create(&state, chosen->isa);
    course *track = lay_course(ours.world, characters[character], propose_in_scene, &state);

    double scaled = race_in_scene(track, &state, false, TRIAL_ROUNDS).peer;
    double baked = race_in_scene(track, &state, true, TRIAL_ROUNDS).peer;
    result figures = race_in_scene(track, &state, baked < scaled, chosen->rounds);
    result_add_detail(&figures, "peer_scaled_rocks", scaled);
    result_add_detail(&figures, "peer_baked_rocks", baked);
    free(track);
    our_world_free(&ours);
    scene_free(&state);
    return figures;
}

static result race_in_level(const settings *chosen, int character, bool overlaps)
{
    mesh ground = mesh_sized(&chosen->level.whole, LEVEL_DIAGONAL);
    rpb_world *world = our_mesh_world(&ground, chosen->isa, NULL);
    bullet_world *bullet = bullet_create();
    bullet_add(bullet, 1, peer_mesh(bullet, &ground, unscaled), (rpb_vec3){0, 0, 0},
               (rpb_quat){0, 0, 0, 1});
    course *track = lay_course(world, characters[character], propose_in_level, &ground);
    track->of_triangles = true;
    track->overlaps = overlaps;

    result figures = race_sweeps(track, bullet, chosen->rounds);
    free(track);
    bullet_free(bullet);
    rpb_world_destroy(world);
    free(ground.vertices);
    return figures;
}

static result run_level(const settings *chosen, int character)
{
    return race_in_level(chosen, character, false);
}

static result run_overlaps(const settings *chosen, int character)
{
    return race_in_level(chosen, character, true);
}

const row sweep_rows[] = {
    {"sweep_sphere_world", "us/sweep", run_world, SPHERE},
    {"sweep_capsule_world", "us/sweep", run_world, CAPSULE},
    {"sweep_box_world", "us/sweep", run_world, BOX},
    {"sweep_sphere_level", "us/sweep", run_level, SPHERE},
    {"sweep_capsule_level", "us/sweep", run_level, CAPSULE},
    {"sweep_box_level", "us/sweep", run_level, BOX},
    {"overlap_capsule", "us/query", run_overlaps, CAPSULE},
    {"overlap_box", "us/query", run_overlaps, BOX},
    {0},
};
