// Builds and edits our worlds, and converts rays and hits outside the timed work.
#include "ours.h"

#include "rayprobe/scene.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

static void *counted_allocate(void *context, size_t size, size_t alignment)
{
    (void)alignment;
    *(size_t *)context += size;
    return aligned_alloc(CACHE_LINE, (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
}

static void counted_release(void *context, void *block, size_t size)
{
    *(size_t *)context -= size;
    free(block);
}

rpb_allocator our_counting_allocator(size_t *bytes)
{
    return (rpb_allocator){counted_allocate, counted_release, bytes};
}

rpb_mesh_desc our_mesh_desc(const mesh *triangles, const rpb_allocator *allocator)
{
    return (rpb_mesh_desc){.allocator = allocator,
                           .vertices = triangles->vertices,
                           .vertex_count = triangles->vertex_count,
                           .indices = triangles->indices,
                           .triangle_count = triangles->triangle_count};
}

rpb_shape *our_mesh_shape(const mesh *triangles, const rpb_allocator *allocator)
{
    rpb_mesh_desc desc = our_mesh_desc(triangles, allocator);
    rpb_shape *shape;
    require(rpb_shape_mesh(&desc, &shape), "making a mesh");
    return shape;
}

static rpb_world *empty_world(rpb_isa isa, const rpb_allocator *allocator)
{
    rpb_world *world;
    require(rpb_world_create(&(rpb_world_options){.allocator = allocator, .isa = isa}, &world),
            "making a world");
    return world;
}

rpb_world *our_shape_world(rpb_shape *shape, rpb_isa isa, const rpb_allocator *allocator)
{
    rpb_world *world = empty_world(isa, allocator);
    rpb_collider_desc collider = rpb_collider(1, shape);
    require(rpb_world_add(world, &collider), "adding a mesh");
    rpb_shape_release(shape);
    return world;
}

rpb_world *our_mesh_world(const mesh *triangles, rpb_isa isa, const rpb_allocator *allocator)
{
    return our_shape_world(our_mesh_shape(triangles, allocator), isa, allocator);
}

rpb_world *our_level_world(const level *loaded, rpb_isa isa, const rpb_allocator *allocator)
{
    rpb_world *world = empty_world(isa, allocator);
    rpb_shape **shapes = allocate(loaded->mesh_count, sizeof(rpb_shape *));
    rpb_collider_desc *colliders = allocate(loaded->part_count, sizeof *colliders);
    for (size_t i = 0; i < loaded->part_count; i++) {
        const level_part *part = &loaded->parts[i];
        rpb_shape **shape = &shapes[part->source];
        if (!*shape) *shape = our_mesh_shape(&loaded->meshes[part->source], allocator);
        colliders[i] = rpb_collider(1, *shape);
        colliders[i].part = part->number;
        colliders[i].transform = part->transform;
    }
    require(rpb_world_add_batch(world, colliders, loaded->part_count), "adding a level");
    for (size_t i = 0; i < loaded->mesh_count; i++)
        rpb_shape_release(shapes[i]);
    free(shapes);
    free(colliders);
    return world;
}

rpb_world *our_loaded_world(const level *loaded, rpb_isa isa, const rpb_allocator *allocator)
{
    if (!loaded->path) return our_level_world(loaded, isa, allocator);
    rpb_world *world = empty_world(isa, allocator);
    rpb_scene *file;
    rpb_error error;
    if (rpb_scene_read(loaded->path, &(rpb_read_options){.allocator = allocator}, &file, &error) !=
        RPB_OK)
        fail("--mesh", error.message);
    require(rpb_scene_add_to_world(file, world), "adding a level");
    rpb_scene_destroy(file);
    return world;
}

static rpb_transform transform_of(const thing *source)
{
    rpb_vec3 size = source->kind == THING_CAPSULE ? (rpb_vec3){1, 1, 1} : source->size;
    return rpb_transform_from(source->position, source->rotation, size);
}

static rpb_collider_desc collider_of(const our_world *ours, const thing *source)
{
    rpb_collider_desc collider = rpb_collider(source->id, ours->shared[source->kind]);
    collider.transform = transform_of(source);
    if (source->kind == THING_CAPSULE) {
        rpb_capsule_desc desc = {
            .allocator = ours->allocator, .radius = source->size.x, .height = 2 * source->size.y};
        require(rpb_shape_capsule(&desc, &collider.shape), "making a capsule");
    }
    return collider;
}

static void leave_capsule_to_world(const our_world *ours, rpb_shape *shape)
{
    if (shape != ours->shared[THING_BOX] && shape != ours->shared[THING_SPHERE] &&
        shape != ours->shared[THING_ROCK])
        rpb_shape_release(shape);
}

// Adds the first `count` of `ours->added`.
static void add_colliders(our_world *ours, size_t count)
{
    require(rpb_world_add_batch(ours->world, ours->added, count), "adding colliders");
    for (size_t i = 0; i < count; i++)
        leave_capsule_to_world(ours, ours->added[i].shape);
}

our_world our_world_start(const scene *state, rpb_isa isa, const rpb_allocator *allocator)
{
    our_world ours = {.world = empty_world(isa, allocator),
                      .allocator = allocator,
                      .moves = allocate(state->plan.mover_count, sizeof(rpb_move)),
                      .gone = allocate(state->plan.replaced_count, sizeof(rpb_key)),
                      .added = allocate(state->plan.count, sizeof(rpb_collider_desc))};
    require(rpb_shape_box(&(rpb_box_desc){.size = {2, 2, 2}}, &ours.shared[THING_BOX]),
            "making a box");
    require(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, &ours.shared[THING_SPHERE]),
            "making a sphere");
    ours.shared[THING_ROCK] = our_mesh_shape(&state->rock, NULL);
    return ours;
}

void our_world_add(our_world *ours, const thing *source)
{
    rpb_collider_desc collider = collider_of(ours, source);
    require(rpb_world_add(ours->world, &collider), "adding a collider");
    leave_capsule_to_world(ours, collider.shape);
}

void our_world_load(our_world *ours, const scene *state)
{
    for (size_t i = 0; i < state->plan.count; i++)
        ours->added[i] = collider_of(ours, &state->things[i]);
    add_colliders(ours, state->plan.count);
    require(rpb_world_optimize(ours->world), "optimizing a world");
}

our_world our_world_create(const scene *state, rpb_isa isa)
{
    our_world ours = our_world_start(state, isa, NULL);
    our_world_load(&ours, state);
    return ours;
}

void our_world_free(our_world *ours)
{
    rpb_world_destroy(ours->world);
    for (size_t i = 0; i < THING_KINDS; i++)
        rpb_shape_release(ours->shared[i]);
    free(ours->moves);
    free(ours->gone);
    free(ours->added);
}

static void move_colliders(our_world *ours, const scene *state)
{
    size_t count = state->plan.mover_count;
    for (size_t i = 0; i < count; i++) {
        const thing *mover = &state->things[i];
        ours->moves[i] = (rpb_move){.id = mover->id, .transform = transform_of(mover)};
    }
    require(rpb_world_move_batch(ours->world, ours->moves, count), "moving colliders");
}

static void pose_colliders(our_world *ours, const scene *state)
{
    rpb_move_arrays moves = {.count = state->plan.mover_count,
                             .ids = {&state->things->id, sizeof(thing)},
                             .positions = {&state->things->position, sizeof(thing)},
                             .rotations = {&state->things->rotation, sizeof(thing)}};
    require(rpb_world_move_arrays(ours->world, &moves), "moving colliders");
}

static void replace_colliders(our_world *ours, const scene *state)
{
    size_t count = state->plan.replaced_count;
    for (size_t i = 0; i < count; i++) {
        ours->gone[i] = (rpb_key){.id = state->replaced[i].old_id};
        ours->added[i] = collider_of(ours, &state->things[state->replaced[i].slot]);
    }
    require(rpb_world_remove_batch(ours->world, ours->gone, count), "removing colliders");
    add_colliders(ours, count);
}

void our_world_update(our_world *ours, const scene *state)
{
    // A mover may have been replaced, and then only its new id is known.
    if (state->plan.replaced_count) replace_colliders(ours, state);
    if (state->plan.has_poses)
        pose_colliders(ours, state);
    else if (state->plan.mover_count)
        move_colliders(ours, state);
}

void our_rays_from(const plain_ray *plain, size_t count, rpb_ray *rays)
{
    for (size_t i = 0; i < count; i++) {
        rays[i] = rpb_ray_from(plain[i].origin, plain[i].direction);
        rays[i].max_distance = plain[i].reach;
    }
}

void our_answers_from(const rpb_hit *hits, size_t count, bool of_triangles, answer *answers)
{
    for (size_t i = 0; i < count; i++) {
        answers[i] = (answer){.distance = hits[i].flags & RPB_HIT_MISS ? -1 : hits[i].distance,
                              .id = of_triangles ? triangle_id(hits[i].part, hits[i].triangle)
                                                 : (uint32_t)hits[i].id,
                              .normal = hits[i].normal};
    }
}
