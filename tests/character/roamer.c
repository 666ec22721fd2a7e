// The judges of roamer.h.
#include "roamer.h"

#include "convex/separation.h"

#include <stdlib.h>

// How much larger the shape is that looks for a way, and how much lower its steps.
#define MARGIN 0.02f

enum { PRINTED_FAULTS = 6, PRESSING_TICKS = 24, MOST_CORNERS = 300000 };

typedef struct soup {
    vector *corners;
    size_t count;
} soup;

typedef struct roamer {
    soup level;
    const course *where;
    figure kind;
    rng random;
    rpb_character hero;
    float fall_speed;
    double walked;
    size_t moves, fault_count;
} roamer;

static void note(roamer *r, const char *fault, const rpb_character *before, rpb_vec3 move)
{
    if (r->fault_count++ >= PRINTED_FAULTS) return;
    rpb_vec3 from = before->position, to = r->hero.position;
    print_error("%s: figure %d from %.9g %.9g %.9g by %.9g %.9g %.9g to %.9g %.9g %.9g\n", fault,
                r->kind, from.x, from.y, from.z, move.x, move.y, move.z, to.x, to.y, to.z);
}

static double distance(rpb_vec3 a, rpb_vec3 b)
{
    return length(minus(widen(a), widen(b)));
}

static void add_triangles(soup *all, const rpb_collider_desc *collider)
{
    rpb_shape_info info;
    assert_ok(rpb_shape_get_info(collider->shape, &info));
    rpb_vec3 min = info.bounds.min, max = info.bounds.max, points[8];
    for (int i = 0; i < 8; i++)
        points[i] = V(i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z);
    rpb_shape *shape =
        info.triangle_count ? rpb_shape_retain(collider->shape) : make_hull(points, 8);
    size_t count = 3 * rpb_shape_get_triangles(shape, NULL, 0);
    rpb_vec3 *corners = allocate(count, sizeof *corners);
    rpb_shape_get_triangles(shape, corners, count / 3);
    const rpb_transform *t = &collider->transform;
    const vector axes[3] = {widen(t->x), widen(t->y), widen(t->z)};
    assert_true(all->count + count <= MOST_CORNERS);
    for (size_t i = 0; i < count; i++)
        all->corners[all->count++] = along(widen(t->position), combine(axes, widen(corners[i])), 1);
    free(corners);
    rpb_shape_release(shape);
}

static soup soup_of(const rpb_world *world)
{
    soup all = {allocate(MOST_CORNERS, sizeof(vector)), 0};
    size_t count = rpb_world_list(world, NULL, 0);
    rpb_key *keys = allocate(count, sizeof *keys);
    rpb_world_list(world, keys, count);
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc collider;
        assert_ok(rpb_world_get(world, keys[i].id, keys[i].part, &collider));
        add_triangles(&all, &collider);
    }
    free(keys);
    return all;
}

// With none of the library's queries: by the ellipsoid method, for each triangle that is near.
static bool touches_any_triangle(const roamer *r)
{
    specimen form = {.type = r->kind == CAPSULE ? RPB_SHAPE_CAPSULE : RPB_SHAPE_CYLINDER,
                     .radius_top = 0.3f,
                     .radius_bottom = 0.3f,
                     .height = r->kind == CAPSULE ? 1.2f : 1.8f};
    for (size_t i = 0; r->kind == BOX && i < 8; i++)
        form.points[form.point_count++] =
            V(i & 1 ? 0.3f : -0.3f, i & 2 ? 0.9f : -0.9f, i & 4 ? 0.3f : -0.3f);
    rpb_transform t = rpb_character_transform(&r->hero);
    piece self = {.form = &form, .axes = {widen(t.x), widen(t.y), widen(t.z)}};
    for (size_t i = 0; i < r->level.count; i += 3) {
        rpb_vec3 corners[3];
        unsigned beyond = 63; // The sides of a cube about it that all three are outside.
        for (size_t k = 0; k < 3; k++) {
            vector p = minus(r->level.corners[i + k], widen(t.position));
            corners[k] = V((float)p.x, (float)p.y, (float)p.z);
            beyond &= (unsigned)((p.x > 1) | (p.x < -1) << 1 | (p.y > 1) << 2 | (p.y < -1) << 3 |
                                 (p.z > 1) << 4 | (p.z < -1) << 5);
        }
        piece triangle = {
            .form = &form, .triangle = corners, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        if (!beyond && distance_between(&self, &triangle) < 1e-4) return true;
    }
    return false;
}

// A round foot rises to an edge that it already stands on, so its ground's rise may be the less.
static bool has_leapt(const rpb_character *before, const rpb_character *after, rpb_vec3 move)
{
    float rise = after->position.y - before->position.y;
    if (before->is_grounded && after->is_grounded)
        rise = fminf(rise, after->ground.position.y - before->ground.position.y);
    return rise > fmaxf(move.y, 0) + 0.36f + 1.01f * hypotf(move.x, move.z);
}

// One move may take several steps, which shorter moves then show one by one.
static bool takes_it_in_steps(const roamer *r, rpb_character hero, rpb_vec3 move)
{
    enum { PARTS = 16 };
    rpb_vec3 part = vec3_scale(move, 1.0f / PARTS);
    for (int i = 0; i < PARTS; i++) {
        rpb_character before = hero;
        assert_ok(rpb_character_move(r->where->world, &hero, part, NULL));
        if (has_leapt(&before, &hero, part) &&
            (hypotf(part.x, part.z) < 0.001f || !takes_it_in_steps(r, before, part)))
            return false;
    }
    return true;
}

static void judge_move(roamer *r, const rpb_character *before, rpb_vec3 move)
{
    const rpb_world *world = r->where->world;
    rpb_probe probe = {r->hero.shape, rpb_character_transform(&r->hero), 0};
    if (r->hero.is_crushed || rpb_overlap_any(world, &probe, RPB_ALL_LAYERS, NULL) ||
        (r->moves++ % 2048 == 0 && touches_any_triangle(r)))
        note(r, "sunk", before, move);
    rpb_ray path = rpb_ray_between(before->position, r->hero.position);
    if (rpb_cast_any(world, &path, NULL)) note(r, "through", before, move);

    if (has_leapt(before, &r->hero, move) && !takes_it_in_steps(r, *before, move))
        note(r, "climbed", before, move);
}

static rpb_vec3 step(roamer *r, rpb_vec3 velocity)
{
    rpb_character before = r->hero;
    r->fall_speed = fminf(r->fall_speed + 20 * TICK, 30);
    rpb_vec3 move = vec3_scale(V(velocity.x, -r->fall_speed, velocity.z), TICK);
    assert_ok(rpb_character_move(r->where->world, &r->hero, move, NULL));
    if (r->hero.is_grounded || r->hero.is_at_ceiling) r->fall_speed = 0;
    judge_move(r, &before, move);
    r->walked +=
        hypotf(r->hero.position.x - before.position.x, r->hero.position.z - before.position.z);
    return move;
}

// Carries the larger shape, and returns whether nothing stopped it.
static bool carry(const roamer *r, rpb_vec3 *at, rpb_vec3 by, rpb_hit *hit)
{
    rpb_probe probe = {r->hero.shape, rpb_character_transform(&r->hero), MARGIN};
    probe.transform.position = V(0, 0, 0);
    rpb_ray ray = rpb_ray_between(V(0, 0, 0), by);
    ray.origin = *at;
    bool is_stopped = rpb_sweep(r->where->world, &probe, &ray, NULL, hit);
    *at = vec3_along(*at, by, is_stopped ? hit->distance / ray.max_distance : 1);
    return !is_stopped;
}

// Whether it could back off a little, go up by some height, on for half a metre, and down on to
// gentle ground within a step.
static bool has_way(const roamer *r, rpb_vec3 heading)
{
    // A ledge that it would fall from by backing off is no place to step from.
    rpb_vec3 back = vec3_along(r->hero.position, V(heading.x, -0.6f, heading.z), -2 * MARGIN);
    rpb_hit floor;
    if (r->kind != CAPSULE && carry(r, &back, V(0, -0.1f, 0), &floor)) return false;
    float feet = r->hero.position.y - 0.9f + fminf(r->hero.memory.footing, 0);
    for (int i = 0; i < 7; i++) {
        rpb_vec3 at = vec3_along(r->hero.position, heading, -2 * MARGIN);
        float height = MARGIN + 0.05f * (float)i + 0.01f;
        rpb_hit hit;
        at.y += height;
        if (!carry(r, &at, vec3_scale(heading, 0.5f), &hit)) continue;
        if (carry(r, &at, V(0, -height, 0), &hit)) return true;
        if (hit.normal.y > 0.75f && hit.position.y < feet + 0.33f) return true;
    }
    return false;
}

// It has all but stopped, so it presses on until it comes to rest or gets away.
static void judge_halt(roamer *r, rpb_vec3 velocity)
{
    rpb_character before = r->hero;
    rpb_vec3 move = V(0, 0, 0);
    for (int round = 0; round < 4; round++) {
        double path = 0;
        before = r->hero;
        for (int i = 0; i < PRESSING_TICKS; i++) {
            rpb_vec3 from = r->hero.position;
            move = step(r, velocity);
            path += distance(from, r->hero.position);
        }
        if (path == 0) {
            rpb_vec3 heading = vec3_scale(velocity, 1 / hypotf(velocity.x, velocity.z));
            if (!r->hero.is_grounded || has_way(r, heading))
                note(r, r->hero.is_grounded ? "stuck" : "hung", &before, move);
            return;
        }
        if (distance(before.position, r->hero.position) > path / 4) return;
    }
    note(r, "jitter", &before, move);
}

static void judge_rest(roamer *r)
{
    step(r, V(0, 0, 0));
    rpb_character before = r->hero;
    for (int i = 0; i < 3 && r->hero.is_grounded; i++) {
        before = r->hero;
        step(r, V(0, 0, 0));
    }
    if (before.is_grounded && distance(before.position, r->hero.position) > 0)
        note(r, "creep", &before, V(0, 0, 0));
}

static void spawn(roamer *r, rpb_shape *shape)
{
    const rpb_bounds *b = &r->where->bounds;
    for (;;) {
        float x = rng_float(&r->random, b->min.x, b->max.x),
              y = rng_float(&r->random, b->min.y, b->max.y);
        rpb_vec3 at = V(x, y, rng_float(&r->random, b->min.z, b->max.z));
        rpb_hit floor = cast(r->where->world, at, V(0, -1, 0));
        r->hero = rpb_character_from(shape, vec3_along(floor.position, V(0, 1.3f, 0), 1));
        r->hero.rotation.y = rng_below(&r->random, 2) ? 0 : rng_float(&r->random, -1, 1);
        r->fall_speed = 0;
        rpb_probe probe = {shape, rpb_character_transform(&r->hero), MARGIN};
        if (!is_miss(floor) && !(floor.flags & RPB_HIT_BACK_FACE) &&
            !rpb_overlap_any(r->where->world, &probe, RPB_ALL_LAYERS, NULL))
            return;
    }
}

static void take_leg(roamer *r)
{
    const float speeds[] = {0.7f, 4, 6, 9, 9, 18};
    float angle = rng_float(&r->random, 0, 6.2831853f), speed = speeds[rng_below(&r->random, 6)];
    if (rng_below(&r->random, 4) == 0) angle = 0.78539816f * (float)rng_below(&r->random, 8);
    rpb_vec3 velocity = V(speed * cosf(angle), 0, speed * sinf(angle));
    if (r->hero.is_grounded && rng_below(&r->random, 4) == 0) r->fall_speed = -7;
    for (uint32_t ticks = 10 + rng_below(&r->random, 80); ticks > 0; ticks--) {
        rpb_vec3 from = r->hero.position;
        step(r, velocity);
        if (r->hero.position.y < r->where->bounds.min.y - 2) return;
        if (distance(from, r->hero.position) > speed * TICK / 20) continue;
        judge_halt(r, velocity);
        break;
    }
    if (r->hero.is_grounded) judge_rest(r);
}

void roam(const course *where, figure kind, double metres, uint64_t seed)
{
    rpb_shape *shape = make_figure(kind);
    roamer r = {.level = soup_of(where->world), .where = where, .kind = kind, .random = {seed}};
    while (r.walked < metres) {
        spawn(&r, shape);
        for (int leg = 0; leg < 30 && r.hero.position.y >= where->bounds.min.y - 2; leg++)
            take_leg(&r);
    }
    rpb_shape_release(shape);
    free(r.level.corners);
    if (r.fault_count > 0) fail_msg("%zu faults in %zu moves", r.fault_count, r.moves);
}
