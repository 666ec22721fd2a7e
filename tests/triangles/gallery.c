// Makes a gallery.
#include "gallery.h"

#include "animation/creature.h"
#include "support/terrain.h"

#include <stdlib.h>

void cross(const double a[3], const double b[3], double product[3])
{
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static void find_normal(double corners[3][3], double sign, double normal[3])
{
    double ab[3], ac[3];
    for (int k = 0; k < 3; k++) {
        ab[k] = sign * (corners[1][k] - corners[0][k]);
        ac[k] = corners[2][k] - corners[0][k];
    }
    cross(ab, ac, normal);
}

// False if it has no area.
static bool place_exhibit(exhibit *e, bool is_mirrored)
{
    const rpb_transform *t = &e->place;
    double own[3][3], normal[3];
    for (int i = 0; i < 3; i++) {
        double x = own[i][0] = e->corners[i].x, y = own[i][1] = e->corners[i].y;
        double z = own[i][2] = e->corners[i].z;
        e->placed[i][0] = x * t->x.x + y * t->y.x + z * t->z.x + t->position.x;
        e->placed[i][1] = x * t->x.y + y * t->y.y + z * t->z.y + t->position.y;
        e->placed[i][2] = x * t->x.z + y * t->y.z + z * t->z.z + t->position.z;
    }
    find_normal(e->placed, is_mirrored ? -1 : 1, e->front);
    find_normal(own, 1, normal);
    return dot(normal, normal) > 0;
}

// Takes the caller's reference. `style` picks the identity, a turn, a stretch or a mirror.
static void hang(gallery *g, rpb_key key, rpb_shape *shape, uint32_t style, rng *random)
{
    const rpb_vec3 scales[] = {{1, 1, 1}, {2, 2, 2}, {3, 0.5f, 1}, {-2, 1, 2}};
    rpb_collider_desc collider = {key.part % 2 ? 2 : 1, key.id, key.part, shape, rpb_identity()};
    if (style > 0)
        collider.transform = placed(rng_vec3(random, -4, 4), rng_bits(random), scales[style]);
    assert_ok(rpb_world_add(g->world, &collider));
    size_t count;
    rpb_vec3 *corners = corners_of(shape, &count);
    for (uint32_t i = 0; i < count; i++) {
        assert_true(g->count < GALLERY_ROOM);
        const rpb_vec3 *own = corners + 3 * (size_t)i;
        exhibit *e = &g->triangles[g->count];
        *e = (exhibit){.key = {key.id, key.part, i},
                       .layers = collider.layers,
                       .place = collider.transform,
                       .corners = {own[0], own[1], own[2]}};
        g->count += place_exhibit(e, style == 3);
    }
    free(corners);
    rpb_shape_release(shape);
}

static rpb_shape *make_posed_skin(rng *random)
{
    creature *c = creature_create(random);
    rpb_joint joints[MOST_JOINTS];
    for (size_t i = 0; i < c->joint_count; i++)
        joints[i] = (rpb_joint){rng_vec3(random, -0.2f, 0.2f), rng_rotation(random), {1, 1, 1}};
    rpb_shape *bound = creature_skin(c), *posed;
    rpb_pose *pose = creature_pose(c, joints, false);
    assert_ok(rpb_skin_pose(bound, pose, &posed));
    rpb_pose_release(pose);
    rpb_shape_release(bound);
    free(c);
    return posed;
}

gallery *gallery_create(rng *random)
{
    enum { CELLS = 5, BALL = 12 * CELLS * CELLS, SHARDS = 20 };
    gallery *g = allocate(1, sizeof *g);
    g->world = make_world();
    rpb_vec3 corners[3 * BALL];
    write_ball(CELLS, corners);
    for (uint32_t part = 0; part < 4; part++)
        hang(g, (rpb_key){1, part}, make_mesh(corners, BALL), part, random);

    // These are large enough to pass beside and behind an eye.
    for (size_t i = 0; i < 3 * (size_t)SHARDS; i++)
        corners[i] = rng_vec3(random, -8, 8);
    corners[4] = corners[3];
    hang(g, (rpb_key){2, 0}, make_mesh(corners, SHARDS), 0, random);

    terrain land = terrain_random(20, 19, random);
    land.grid.first_column = land.grid.first_row = -9;
    hang(g, (rpb_key){3, 0}, terrain_field(&land, NULL), rng_below(random, 4), random);
    terrain_free(&land);
    hang(g, (rpb_key){UINT64_MAX, 0}, make_posed_skin(random), rng_below(random, 4), random);
    give_shape(g->world, 4, 0, make_hull(corners, 12), rpb_identity());
    give_shape(g->world, 5, 0, make_mesh(NULL, 0), rpb_identity());
    if (rng_below(random, 2)) assert_ok(rpb_world_optimize(g->world));
    return g;
}

void gallery_destroy(gallery *g)
{
    rpb_world_destroy(g->world);
    free(g);
}
