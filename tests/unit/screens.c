// The screens only pick candidates: a surface answers with the same bits when every triangle is
// solved, in another order, with no screen and no tree.
#include "support/fixtures.h"

#include "core/shape/mesh.h"
#include "core/shape/surface.h"

enum { CELLS = 7, TRIANGLES = 4 * CELLS * CELLS + 1, PROBES = 7 };

static const rpb_leaf *get_leaf(const rpb_shape *shape, double share, uint32_t number,
                                rpb_leaf *room)
{
    (void)share;
    const rpb_shape *mesh = *(rpb_shape *const *)shape->data;
    return mesh->kind->surface.get_leaf(mesh, 0, number, room);
}

static void find_all(const rpb_shape *shape, rpb_surface_query *query)
{
    query->reach.has_frame = false;
    for (uint32_t i = (uint32_t)rpb_mesh_leaf_count(*(rpb_shape *const *)shape->data); i-- > 0;)
        query->take(query, get_leaf(shape, 0, i, NULL), i);
}

static rpb_shape *unscreened(rpb_shape *mesh)
{
    static const rpb_shape_class plain_class = {RPB_SHAPE_MESH, RPB_FAMILY_SURFACE,
                                                .surface = {find_all, get_leaf, NULL}};
    rpb_shape *plain;
    assert_ok(rpb_shape_create(&plain_class, NULL, sizeof(rpb_shape *), &plain));
    *(rpb_shape **)plain->data = mesh;
    plain->triangle_count = mesh->triangle_count;
    plain->bounds = mesh->bounds;
    plain->reach = mesh->reach;
    return plain;
}

// Terraces on a grid, which tie; slivers among them; and one triangle of a far backdrop.
static rpb_shape *make_ground(rng *random, float unit, rpb_vec3 centre, bool has_backdrop)
{
    rpb_vec3 corners[3 * TRIANGLES], *next = corners;
    for (int i = 0; i < CELLS * CELLS; i++) {
        int row = i / CELLS;
        float x = (float)(i % CELLS - 3), z = (float)(row - 3), y = rng_below(random, 4) ? 0 : 0.5f;
        rpb_vec3 tip = rng_vec3(random, -4, 4), near = rng_vec3(random, -4, 4);
        const rpb_vec3 cell[12] = {
            {x, y, z},     {x, y, z + 1}, {x + 1, y, z},
            {x + 1, y, z}, {x, y, z + 1}, {x + 1, y, z + 1},
            {x, y, z},     {x, y, z + 1}, {x, -1, z},
            tip,           near,          vec3_along(near, rng_direction(random), 1e-5f)};
        for (size_t k = 0; k < 12; k++)
            *next++ = vec3_along(centre, k < 9 || i % 8 == 0 ? cell[k] : tip, unit);
    }
    float far = has_backdrop ? 1e6f : 9;
    const rpb_vec3 backdrop[3] = {{-far, -2, -far}, {0, -2, far}, {far, -2, -far}};
    for (size_t k = 0; k < 3; k++)
        *next++ = vec3_along(centre, backdrop[k], unit);
    return make_mesh(corners, TRIANGLES);
}

static rpb_probe make_probe(int kind, float unit, rng *random)
{
    rpb_shape *shape = kind == 0   ? make_sphere(unit / 2)
                       : kind == 1 ? make_capsule(unit / 4, unit / 2)
                       : kind == 2 ? make_capsule(unit / 32, 6 * unit)
                       : kind == 3 ? make_cylinder(unit / 2, unit / 2, unit)
                       : kind == 4 ? make_box(5 * unit, unit / 16, unit / 4)
                                   : make_box(unit, unit, 1.5f * unit);
    rpb_probe probe = rpb_probe_from(shape);
    if (rng_below(random, 2)) probe.transform = placed(V(0, 0, 0), rng_bits(random), V(1, 1, 1));
    if (rng_below(random, 8) == 0) probe.transform.x.y += 0.5f;
    if (rng_below(random, 8) == 0) probe.gap = unit / 64;
    return probe;
}

typedef struct answers {
    size_t counts[5];
    rpb_hit swept, skipping, closest, contacts[RPB_MAX_CONTACTS];
} answers;

static answers ask(const rpb_world *world, rpb_probe probe, const rpb_ray *ray, float margin)
{
    answers a = {0};
    a.counts[0] = rpb_sweep(world, &probe, ray, NULL, &a.swept);
    a.counts[1] = rpb_find_closest(world, ray->origin, INFINITY, 1, NULL, &a.closest);
    a.counts[4] =
        rpb_sweep(world, &probe, ray, &(rpb_cast_options){.skip_overlaps = true}, &a.skipping);
    probe.transform.position = ray->origin;
    a.counts[2] = rpb_overlap_any(world, &probe, 1, NULL);
    if (margin > 0)
        a.counts[3] =
            rpb_find_contacts(world, &probe, margin, 1, NULL, a.contacts, RPB_MAX_CONTACTS);
    return a;
}

static rpb_vec3 on_grid(rng *random, float low, float high)
{
    rpb_vec3 v = rng_vec3(random, 4 * low, 4 * high);
    return V(roundf(v.x) / 4, roundf(v.y) / 4, roundf(v.z) / 4);
}

static size_t compare(rng *random, rpb_isa isa, int round)
{
    static const float units[] = {1, 1, 1, 0x1p-20f, 0x1p20f, 0x1p45f};
    float unit = units[round % 6];
    rpb_vec3 centre = vec3_scale(V(4096, -512, 1024), round % 4 ? 0 : unit);
    rpb_vec3 scale = round % 5 == 4 ? V(3, 0.25f, -1) : V(1, 1, 1);
    rpb_collider_desc ground = rpb_collider(1, make_ground(random, unit, centre, round % 7 < 2));
    if (round % 5 > 1)
        ground.transform = placed(vec3_scale(V(3, 1, -80), unit), round % 5 > 2 ? 9 : 0, scale);
    rpb_world *screened, *plain = world_of(unscreened(ground.shape), ground.transform);
    assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &screened));
    assert_ok(rpb_world_add(screened, &ground));
    size_t hits = 0;
    for (int i = 0; i < 4 * PROBES; i++) {
        rpb_probe probe = make_probe(i % PROBES, unit, random);
        rpb_vec3 from = on_grid(random, -3, 3), way = on_grid(random, -1, 1);
        from.y = i % 4 ? 1 : fabsf(from.y) + 0.5f;
        way.y -= 0.625f;
        from = rpb_transform_point(&ground.transform, vec3_along(centre, from, unit));
        rpb_ray ray = ray_within(from, way, 0, i % 3 ? INFINITY : unit);
        float margin = i % 8 ? 0 : unit / 2;
        answers given = ask(screened, probe, &ray, margin),
                expected = ask(plain, probe, &ray, margin);
        assert_same_hit(&ray, given.swept, expected.swept);
        assert_memory_equal(&given, &expected, sizeof given);
        hits += given.counts[0] && given.swept.depth == 0;
        rpb_shape_release((rpb_shape *)probe.shape);
    }
    rpb_world_destroy(screened);
    rpb_world_destroy(plain);
    rpb_shape_release(ground.shape);
    return hits;
}

static void screens_and_trees_change_no_bit(void **state)
{
    (void)state;
    rng random = {26};
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        size_t hits = 0;
        for (int round = 0; round < 60; round++)
            hits += compare(&random, isa, round);
        assert_true(hits > 300);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(screens_and_trees_change_no_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
