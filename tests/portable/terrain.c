// Hashes every bit of a character after each move, at the origin and 4 km from it.
#include "terrain.h"

#include "dice.h"

#include "rayprobe/character.h"
#include "rayprobe/heightfield.h"

enum { SIDE = 33, BLOCKS = 40, TURNTABLE = BLOCKS + 1, FIGURES = 3, TICKS = 1500 };

typedef struct park {
    dice dice;
    rpb_vec3 centre;
    rpb_world *world;
    rpb_shape *figures[FIGURES];
    bool failed;
} park;

static void expect_ok(park *p, rpb_status status)
{
    p->failed |= status != RPB_OK;
}

static rpb_vec3 near_centre(const park *p, float x, float y, float z)
{
    return (rpb_vec3){p->centre.x + x, p->centre.y + y, p->centre.z + z};
}

// A rough bowl, strewn with blocks that are sunk in it to any depth.
static void lay_out(park *p)
{
    uint16_t samples[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE - SIDE / 2, z = i / SIDE - SIDE / 2;
        samples[i] = (uint16_t)((uint32_t)(25 * (x * x + z * z)) + throw_below(&p->dice, 500));
    }
    rpb_heightfield_desc bowl = {
        .grid = {SIDE, SIDE, {0.7, 0.6}, -SIDE / 2, -SIDE / 2, RPB_SAMPLE_16, 0.001, -0.3},
        .samples = samples};
    rpb_shape *ground = NULL;
    expect_ok(p, rpb_shape_heightfield(&bowl, &ground));
    for (uint64_t id = 0; id <= TURNTABLE; id++) {
        rpb_collider_desc collider = rpb_collider(id, id ? p->figures[1] : ground);
        rpb_vec3 at = throw_vec3(&p->dice, id ? 6 : 0);
        rpb_quat turn = {0, throw_float(&p->dice, id ? 1 : 0), 0, 1};
        collider.transform =
            rpb_transform_from(near_centre(p, at.x, at.y / 9, at.z), turn, (rpb_vec3){1, 1, 1});
        expect_ok(p, rpb_world_add(p->world, &collider));
    }
    rpb_shape_release(ground);
}

static void walk(park *p, const rpb_shape *figure, tally *moves, tally *rays)
{
    rpb_character hero = rpb_character_from(figure, near_centre(p, 0, 2, 0));
    rpb_vec3 step = {0, 0, 0};
    float fall = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        float phase = (float)(tick % 400 - 200) / 200;
        rpb_transform table =
            rpb_transform_from(near_centre(p, 0, 0.1f, 0),
                               (rpb_quat){0, phase, 0, 1 - phase * phase}, (rpb_vec3){5, 0.2f, 3});
        expect_ok(p, rpb_world_move(p->world, TURNTABLE, 0, &table));
        if (tick % 50 == 0) step = throw_vec3(&p->dice, 0.12f);
        if (hero.is_grounded) fall = tick % 90 ? 0 : -0.08f;
        step.y = -(fall += 0.003f);
        expect_ok(p, rpb_character_move(p->world, &hero, step, NULL));
        note_bytes(moves, &hero.id, sizeof hero - offsetof(rpb_character, id),
                   hero.touch_count > 0);

        rpb_ray ray = rpb_ray_from(hero.position, throw_vec3(&p->dice, 1));
        rpb_hit hit = {0};
        bool has_hit = rpb_cast(p->world, &ray, NULL, &hit);
        note_bytes(rays, &hit, sizeof hit, has_hit);
    }
}

bool walk_on_terrain(rpb_isa isa, tally *moves, tally *rays)
{
    *moves = (tally){.name = "walks"};
    *rays = (tally){.name = "terrain"};
    park p = {.dice = {18}};
    rpb_cylinder_desc cylinder = {.radius_top = 0.3f, .radius_bottom = 0.3f, .height = 1.8f};
    expect_ok(
        &p, rpb_shape_capsule(&(rpb_capsule_desc){.radius = 0.3f, .height = 1.2f}, &p.figures[0]));
    expect_ok(&p, rpb_shape_box(&(rpb_box_desc){.size = {0.6f, 1.8f, 0.6f}}, &p.figures[1]));
    expect_ok(&p, rpb_shape_cylinder(&cylinder, &p.figures[2]));
    for (int place = 0; place < 2 && !p.failed; place++) {
        p.centre = (rpb_vec3){4100 * (float)place, 0, -4200 * (float)place};
        expect_ok(&p, rpb_world_create(&(rpb_world_options){.isa = isa}, &p.world));
        lay_out(&p);
        for (size_t i = 0; i < FIGURES; i++)
            walk(&p, p.figures[i], moves, rays);
        rpb_world_destroy(p.world);
    }
    for (size_t i = 0; i < FIGURES; i++)
        rpb_shape_release(p.figures[i]);
    return !p.failed;
}
