// Makes the things of a scene, plays its ticks and aims rays through it.
#include "scene.h"

#include <stdlib.h>

#define TICK_SECONDS (1.0f / 60)
#define RAY_METRES 50.0f

// No point of a thing, with its clearance, is this far from its centre.
#define CELL_METRES 4.0f
#define CLEARANCE_METRES 0.05f

static thing random_thing(scene *state)
{
    rng *random = &state->random;
    thing made = {.id = state->next_id++, .kind = (thing_kind)rng_below(random, THING_KINDS)};
    made.position = rng_point(random, (rpb_vec3){0, 0, 0}, state->extent);
    made.rotation = rng_rotation(random);

    rpb_vec3 powers = rng_point(random, (rpb_vec3){-2, -2, -2}, (rpb_vec3){1, 1, 1});
    made.size = (rpb_vec3){exp2f(powers.x), exp2f(powers.y), exp2f(powers.z)};
    if (made.kind == THING_SPHERE) made.size.y = made.size.z = made.size.x;
    if (made.kind == THING_CAPSULE) made.size.x = made.size.z = made.size.x / 2;

    float heading = rng_float(random, 0, 6.2831853f);
    float speed = rng_float(random, 1, 6);
    made.step = scale((rpb_vec3){cosf(heading), 0, sinf(heading)}, speed * TICK_SECONDS);
    return made;
}

scene scene_create(scene_plan plan)
{
    float side = 2.5f * sqrtf((float)plan.count);
    scene state = {.plan = plan,
                   .things = allocate(plan.count, sizeof(thing)),
                   .replaced = allocate(plan.replaced_count, sizeof(replacement)),
                   .rock = mesh_rock(5, 0.3f),
                   .extent = {side, 20, side},
                   .random = {plan.count}};
    for (size_t i = 0; i < plan.count; i++)
        state.things[i] = random_thing(&state);
    return state;
}

void scene_free(scene *state)
{
    free(state->things);
    free(state->replaced);
    mesh_free(&state->rock);
}

// Goes on, turning back at the scene's edges, and yaws at a radian a second.
static void move_thing(thing *mover, rpb_vec3 extent)
{
    rpb_vec3 next = add(mover->position, mover->step);
    if (next.x < 0 || next.x > extent.x) mover->step.x = -mover->step.x;
    if (next.z < 0 || next.z > extent.z) mover->step.z = -mover->step.z;
    mover->position = add(mover->position, mover->step);

    const float half_angle = TICK_SECONDS / 2;
    rpb_quat q = mover->rotation;
    q = (rpb_quat){q.x + half_angle * q.z, q.y + half_angle * q.w, q.z - half_angle * q.x,
                   q.w - half_angle * q.y};
    float size = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    mover->rotation = (rpb_quat){q.x / size, q.y / size, q.z / size, q.w / size};
}

void scene_advance(scene *state)
{
    state->tick++;
    for (size_t i = 0; i < state->plan.mover_count; i++)
        move_thing(&state->things[i], state->extent);

    uint32_t first_new_id = state->next_id;
    for (size_t i = 0; i < state->plan.replaced_count;) {
        uint32_t slot = rng_below(&state->random, state->plan.count);
        if (state->things[slot].id >= first_new_id) continue;
        state->replaced[i++] = (replacement){state->things[slot].id, slot};
        state->things[slot] = random_thing(state);
    }
}

// The things whose centres lie over each square of the ground, as lists of slots counted from 1.
// A border of empty squares surrounds the scene.
typedef struct grid {
    size_t side;
    uint32_t *first;
    uint32_t *next;
} grid;

static size_t grid_cell(const grid *cells, rpb_vec3 point)
{
    return (size_t)(point.x / CELL_METRES + 1) * cells->side + (size_t)(point.z / CELL_METRES + 1);
}

static grid grid_create(const scene *state)
{
    grid cells = {.side = (size_t)(state->extent.x / CELL_METRES) + 4};
    cells.first = allocate(cells.side * cells.side, sizeof(uint32_t));
    cells.next = allocate(state->plan.count, sizeof(uint32_t));
    for (uint32_t slot = 0; slot < state->plan.count; slot++) {
        uint32_t *first = &cells.first[grid_cell(&cells, state->things[slot].position)];
        cells.next[slot] = *first;
        *first = slot + 1;
    }
    return cells;
}

static bool is_near(const thing *obstacle, rpb_vec3 point)
{
    rpb_vec3 offset = subtract(point, obstacle->position);
    if (dot(offset, offset) > CELL_METRES * CELL_METRES) return false;
    rpb_vec3 axes[3], half = obstacle->size;
    rotation_axes(obstacle->rotation, axes);
    if (obstacle->kind == THING_CAPSULE) half.y += half.x;
    rpb_vec3 local = onto_axes(axes, offset);
    return fabsf(local.x) < half.x + CLEARANCE_METRES &&
           fabsf(local.y) < half.y + CLEARANCE_METRES && fabsf(local.z) < half.z + CLEARANCE_METRES;
}

static bool is_clear(const scene *state, const grid *cells, rpb_vec3 point)
{
    size_t corner = grid_cell(cells, point) - cells->side - 1;
    for (size_t i = 0; i < 9; i++) {
        uint32_t link = cells->first[corner + i / 3 * cells->side + i % 3];
        for (; link; link = cells->next[link - 1])
            if (is_near(&state->things[link - 1], point)) return false;
    }
    return true;
}

void scene_rays(const scene *state, rng *random, plain_ray *rays, size_t count)
{
    grid cells = grid_create(state);
    for (size_t i = 0; i < count;) {
        rpb_vec3 origin = rng_point(random, (rpb_vec3){0, 0, 0}, state->extent);
        if (!is_clear(state, &cells, origin)) continue;
        rpb_vec3 direction = normalize(multiply(rng_direction(random), (rpb_vec3){1, 0.25f, 1}));
        rays[i++] = (plain_ray){.origin = origin, .direction = direction, .reach = RAY_METRES};
    }
    free(cells.first);
    free(cells.next);
}
