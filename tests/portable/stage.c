// Makes a stage's shapes, places them and records their motion.
#include "stage.h"

static void expect_ok(stage *s, rpb_status status)
{
    if (status != RPB_OK) s->failed = true;
}

static void support_octahedron(void *context, const double direction[3], double point[3])
{
    (void)context;
    int best = 0;
    for (int i = 0; i < 3; i++) {
        point[i] = 0;
        if (direction[i] * direction[i] > direction[best] * direction[best]) best = i;
    }
    point[best] = direction[best] < 0 ? -1 : 1;
}

// A dome, with enough faces to be searched through trees.
static void make_large_hull(stage *s, rpb_shape **shape)
{
    enum { POINTS = 1100 };
    rpb_vec3 points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        rpb_vec3 p = throw_vec3(&s->dice, 1);
        points[i] = (rpb_vec3){p.x, 1 - p.x * p.x - p.z * p.z, p.z};
    }
    expect_ok(s, rpb_shape_hull(&(rpb_hull_desc){.points = points, .point_count = POINTS}, shape));
}

static void make_solids(stage *s, rpb_shape **next)
{
    enum { HULL_POINTS = 20 };
    rpb_vec3 points[HULL_POINTS];
    for (int i = 0; i < HULL_POINTS; i++)
        points[i] = throw_vec3(&s->dice, 1);
    const rpb_box_desc box = {.size = {2, 1, 3}}, sheet = {.size = {2, 0, 2}};
    const rpb_cylinder_desc cylinder = {.radius_top = 0.5f, .radius_bottom = 1, .height = 2};
    const rpb_hull_desc hull = {.points = points, .point_count = HULL_POINTS};
    expect_ok(s, rpb_shape_box(&box, next++));
    expect_ok(s, rpb_shape_box(&sheet, next++));
    expect_ok(s, rpb_shape_wedge(&box, next++));
    expect_ok(s, rpb_shape_corner_wedge(&box, next++));
    expect_ok(s, rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, next++));
    expect_ok(s, rpb_shape_capsule(&(rpb_capsule_desc){.radius = 0.5f, .height = 2}, next++));
    expect_ok(s, rpb_shape_cylinder(&cylinder, next++));
    expect_ok(s, rpb_shape_cone(&(rpb_cone_desc){.radius = 1, .height = 2}, next++));
    expect_ok(s, rpb_shape_hull(&hull, next++));
    make_large_hull(s, next++);
    expect_ok(s, rpb_shape_convex(&(rpb_convex_desc){.support = support_octahedron}, next));
}

// A terraced terrain, the same refitted to rough heights, and a soup.
static void make_meshes(stage *s, rpb_shape **next)
{
    enum { CELLS = 8, SIDE = CELLS + 1, SOUP_VERTICES = 36 };
    rpb_vec3 vertices[SIDE * SIDE];
    uint32_t indices[6 * CELLS * CELLS], count = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t column = i % SIDE, row = i / SIDE;
        float height = (float)throw_below(&s->dice, 2) / 2;
        vertices[i] = (rpb_vec3){(float)column / 2 - 2, height, (float)row / 2 - 2};
        const uint32_t cell[6] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
        for (int k = 0; k < 6 && column < CELLS && row < CELLS; k++)
            indices[count++] = cell[k];
    }
    const rpb_mesh_desc terrain = {.vertices = vertices,
                                   .vertex_count = SIDE * SIDE,
                                   .indices = indices,
                                   .triangle_count = count / 3};
    expect_ok(s, rpb_shape_mesh(&terrain, &next[0]));
    for (int i = 0; i < SIDE * SIDE; i++)
        vertices[i].y = throw_float(&s->dice, 0.3f);
    expect_ok(s, rpb_shape_refit(next[0], &terrain, &next[1]));

    for (int i = 0; i < SOUP_VERTICES; i++)
        vertices[i] = throw_vec3(&s->dice, 1.5f);
    const rpb_mesh_desc soup = {.vertices = vertices, .vertex_count = SOUP_VERTICES};
    expect_ok(s, rpb_shape_mesh(&soup, &next[2]));
}

static rpb_vec3 along(rpb_vec3 from, rpb_vec3 step, float times)
{
    return (rpb_vec3){from.x + step.x * times, from.y + step.y * times, from.z + step.z * times};
}

rpb_vec3 stage_point_near(stage *s, rpb_vec3 centre, uint32_t reach)
{
    if (!s->plan.on_lattice) return along(centre, throw_vec3(&s->dice, (float)reach), s->plan.unit);
    return along(centre, throw_whole_vec3(&s->dice, 2 * reach), s->plan.unit / 2);
}

rpb_transform stage_transform(stage *s, uint32_t kind, rpb_vec3 position)
{
    enum { MOVED, TURNED, SCALED, STRETCHED, MIRRORED, SHEARED, FLATTENED };
    static const rpb_quat square_turns[4] = {
        {1, 0, 0, 0}, {0, 0, 1, 0}, {1, 1, 1, 1}, {1, -1, 1, 1}};
    rpb_quat turn = throw_rotation(&s->dice);
    rpb_vec3 sizes = along((rpb_vec3){1, 1, 1}, throw_vec3(&s->dice, 1), 0.7f);
    if (s->plan.on_lattice) {
        turn = square_turns[throw_below(&s->dice, 4)];
        sizes = (rpb_vec3){2, 0.5f, 1};
    }
    if (kind == MOVED) turn = (rpb_quat){0, 0, 0, 1};
    if (kind <= TURNED) sizes = (rpb_vec3){1, 1, 1};
    if (kind == SCALED) sizes.y = sizes.z = sizes.x;
    if (kind == MIRRORED) sizes.x = -sizes.x;
    if (kind == FLATTENED) sizes.y = 0;
    sizes = along((rpb_vec3){0, 0, 0}, sizes, s->plan.unit);
    rpb_transform transform = rpb_transform_from(position, turn, sizes);
    if (kind == SHEARED) transform.y = along(transform.y, transform.x, 0.5f);
    return transform;
}

// Ids come in pairs of parts, and need all 64 bits.
static void place_colliders(stage *s)
{
    for (uint32_t i = 0; i < COLLIDER_COUNT; i++) {
        rpb_collider_desc *collider = &s->colliders[i];
        *collider = rpb_collider(i / 2 * 0x9E3779B97F4A7C15u, s->shapes[i % SHAPE_COUNT]);
        collider->part = i % 2;
        collider->layers = 1 + throw_below(&s->dice, 7);
        rpb_vec3 position = stage_point_near(s, s->plan.centre, s->plan.reach);
        collider->transform = stage_transform(s, i / SHAPE_COUNT, position);
    }
    expect_ok(s, rpb_world_add_batch(s->world, s->colliders, COLLIDER_COUNT));
}

// A third of the colliders move, turn and change size; one jumps, and one is replaced.
static void play_tick(stage *s)
{
    rpb_move moves[COLLIDER_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < COLLIDER_COUNT; i += 3) {
        rpb_collider_desc *mover = &s->colliders[i];
        rpb_vec3 position = stage_point_near(s, mover->transform.position, 1);
        mover->transform = stage_transform(s, i / SHAPE_COUNT, position);
        moves[count++] = (rpb_move){mover->id, mover->part, 0, mover->transform};
    }
    moves[throw_below(&s->dice, count)].flags = RPB_MOVE_TELEPORT;
    expect_ok(s, rpb_world_move_batch(s->world, moves, count));

    const rpb_collider_desc *replaced = &s->colliders[throw_below(&s->dice, COLLIDER_COUNT)];
    expect_ok(s, rpb_world_remove(s->world, replaced->id, replaced->part));
    expect_ok(s, rpb_world_add(s->world, replaced));
}

void stage_open(stage *s, stage_plan plan, uint64_t seed, rpb_isa isa)
{
    *s = (stage){.plan = plan, .dice = {seed}};
    expect_ok(s, rpb_world_create(&(rpb_world_options){.isa = isa}, &s->world));
    expect_ok(s, rpb_history_create(NULL, &s->history));
    make_solids(s, s->shapes);
    make_meshes(s, s->shapes + SOLID_COUNT);
    place_colliders(s);
    for (int tick = 0; tick < TICK_COUNT; tick++) {
        play_tick(s);
        expect_ok(s, rpb_history_record(s->history, s->world, tick));
    }
}

void stage_close(stage *s)
{
    rpb_history_destroy(s->history);
    rpb_world_destroy(s->world);
    for (int i = 0; i < SHAPE_COUNT; i++)
        rpb_shape_release(s->shapes[i]);
}
