// Builds yards, and drives their characters.
#include "yard.h"

enum { PLACES = 3 };

rpb_shape *make_figure(figure kind)
{
    const rpb_vec3 pebble[] = {{0, -0.9f, 0},      {0.3f, -0.6f, 0.1f}, {-0.3f, -0.6f, 0.2f},
                               {0, -0.6f, -0.3f},  {0.3f, 0.5f, -0.2f}, {-0.3f, 0.5f, -0.2f},
                               {0.1f, 0.5f, 0.3f}, {0, 0.9f, 0}};
    if (kind == CAPSULE) return make_capsule(0.3f, 1.2f);
    if (kind == BOX) return make_box(0.6f, 1.8f, 0.6f);
    if (kind == CYLINDER) return make_cylinder(0.3f, 0.3f, 1.8f);
    return kind == PEBBLE ? make_hull(pebble, COUNT_OF(pebble)) : make_sphere(0.9f);
}

bool next_yard(yard *y, int *index)
{
    rpb_world_destroy(y->world);
    rpb_shape_release((rpb_shape *)y->hero.shape);
    int i = (*index)++, place = i / (2 * FIGURES);
    if (place == PLACES) return false;
    *y = (yard){.world = make_world(), .is_meshed = i % 2, .kind = (figure)(i / 2 % FIGURES)};
    y->place = place == 1 ? rpb_translation(4100, 30, -4200) : rpb_identity();
    if (place == 2)
        y->place = rpb_transform_from(V(1, 2, 3), (rpb_quat){0.6f, 0, -0.3f, 0.5f}, V(1, 1, 1));
    y->tolerance = place == 1 ? 0.006f : 0.003f;
    y->hero.shape = make_figure(y->kind);
    add_block(y, V(-60, -1, -60), V(60, 0, 60));
    put_hero(y, V(-2, 0, 0));
    return true;
}

static rpb_transform block_transform(const yard *y, rpb_vec3 centre, float z_degrees,
                                     float y_degrees)
{
    float z = z_degrees * 0.008726646f, half = y_degrees * 0.008726646f;
    rpb_quat turn = {sinf(half) * sinf(z), sinf(half) * cosf(z), cosf(half) * sinf(z),
                     cosf(half) * cosf(z)};
    rpb_transform local = rpb_transform_from(centre, turn, V(1, 1, 1));
    return rpb_transform_multiply(&y->place, &local);
}

uint64_t add_turned_block(yard *y, rpb_vec3 centre, rpb_vec3 size, float z_degrees, float y_degrees)
{
    rpb_shape *shape = make_box(size.x, size.y, size.z);
    if (y->is_meshed) {
        rpb_vec3 points[8], corners[36];
        for (int i = 0; i < 8; i++)
            points[i] = V((i & 1 ? 0.5f : -0.5f) * size.x, (i & 2 ? 0.5f : -0.5f) * size.y,
                          (i & 4 ? 0.5f : -0.5f) * size.z);
        rpb_shape *hull = make_hull(points, 8);
        rpb_shape_release(shape);
        shape = make_mesh(corners, rpb_shape_get_triangles(hull, corners, 12));
        rpb_shape_release(hull);
    }
    give_shape(y->world, ++y->block_count, 0, shape,
               block_transform(y, centre, z_degrees, y_degrees));
    return y->block_count;
}

uint64_t add_block(yard *y, rpb_vec3 min, rpb_vec3 max)
{
    return add_turned_block(y, vec3_scale(vec3_along(min, max, 1), 0.5f), vec3_along(max, min, -1),
                            0, 0);
}

void move_block(yard *y, uint64_t id, rpb_vec3 centre, float z_degrees, float y_degrees)
{
    rpb_transform place = block_transform(y, centre, z_degrees, y_degrees);
    assert_ok(rpb_world_move(y->world, id, 0, &place));
}

uint64_t add_ramp(yard *y, float degrees, float length)
{
    float c = cosf(degrees * 0.017453293f), s = sinf(degrees * 0.017453293f),
          along = length / 2 - 1;
    return add_turned_block(y, V(along * c + s / 2, along * s - c / 2, 0), V(length + 2, 1, 40),
                            degrees, 0);
}

rpb_vec3 to_world(const yard *y, rpb_vec3 direction)
{
    rpb_transform turn = y->place;
    turn.position = V(0, 0, 0);
    return rpb_transform_point(&turn, direction);
}

static float dot(rpb_vec3 a, rpb_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

rpb_vec3 from_world(const yard *y, rpb_vec3 direction)
{
    return V(dot(direction, y->place.x), dot(direction, y->place.y), dot(direction, y->place.z));
}

void put_hero(yard *y, rpb_vec3 feet)
{
    y->hero = rpb_character_from(y->hero.shape,
                                 rpb_transform_point(&y->place, V(feet.x, feet.y + 0.9f, feet.z)));
    y->hero.up = y->place.y;
    y->fall_speed = 0;
}

rpb_vec3 feet_of(const yard *y)
{
    rpb_vec3 centre = from_world(y, vec3_along(y->hero.position, y->place.position, -1));
    return V(centre.x, centre.y - 0.9f, centre.z);
}

void move_hero(yard *y, rpb_vec3 displacement)
{
    assert_ok(rpb_character_move(y->world, &y->hero, to_world(y, displacement), NULL));
    rpb_probe probe = {y->hero.shape, rpb_character_transform(&y->hero), 0};
    rpb_hit hits[8];
    size_t count = rpb_overlap(y->world, &probe, RPB_ALL_LAYERS, NULL, hits, COUNT_OF(hits));
    for (size_t i = 0; i < count && !y->hero.is_crushed; i++)
        assert_that(y, hits[i].depth == 0);
}

int walk(yard *y, float x_speed, float z_speed, int ticks)
{
    int airborne = 0;
    for (int i = 0; i < ticks; i++) {
        y->fall_speed += 9.81f * TICK;
        move_hero(y, V(x_speed * TICK, -y->fall_speed * TICK, z_speed * TICK));
        if (y->hero.is_grounded || y->hero.is_at_ceiling) y->fall_speed = 0;
        airborne += !y->hero.is_grounded;
    }
    return airborne;
}

void check_stays(yard *y, float x_speed, float z_speed, const char *file, int line)
{
    rpb_vec3 before = y->hero.position;
    for (int i = 0; i < 30; i++) {
        walk(y, x_speed, z_speed, 1);
        rpb_vec3 now = y->hero.position;
        check_that(
            y, now.x == before.x && now.y == before.y && now.z == before.z && y->hero.is_grounded,
            "it stays where it is, on the ground", file, line);
    }
}

void check_that(const yard *y, bool holds, const char *text, const char *file, int line)
{
    if (holds) return;
    rpb_vec3 feet = feet_of(y);
    print_error("not so: %s\nfigure %d, meshed %d, at x = %g; feet %g %g %g, grounded %d\n", text,
                y->kind, y->is_meshed, y->place.position.x, feet.x, feet.y, feet.z,
                y->hero.is_grounded);
    _fail(file, line);
}
