// The judges of roamer.h.
#include "roamer.h"

#include "convex/separation.h"

// How much larger the shape is that looks for a way, and how much lower its steps.
#define MARGIN 0.02f

enum { PRINTED_FAULTS = 6, PRESSING_TICKS = 24 };

typedef struct roamer {
    const course *where;
    figure kind;
    rng random;
    rpb_character hero;
    float fall_speed;
    double walked;
    size_t moves, printed;
    faults found;
} roamer;

static void note(roamer *r, size_t *count, const char *fault, const rpb_character *before,
                 rpb_vec3 move)
{
    ++*count;
    if (r->printed++ >= PRINTED_FAULTS) return;
    rpb_vec3 from = before->position, to = r->hero.position;
    print_error("%s: figure %d from %.9g %.9g %.9g by %.9g %.9g %.9g to %.9g %.9g %.9g\n", fault,
                r->kind, from.x, from.y, from.z, move.x, move.y, move.z, to.x, to.y, to.z);
}

static double distance(rpb_vec3 a, rpb_vec3 b)
{
    return length(minus(widen(a), widen(b)));
}

// By the ellipsoid method, against each piece that it is near.
static bool touches_any_piece(const roamer *r)
{
    const rpb_vec3 size = V(0.6f, 1.8f, 0.6f);
    const rpb_shape_type types[] = {RPB_SHAPE_CAPSULE, RPB_SHAPE_BOX, RPB_SHAPE_CYLINDER};
    body own;
    body_make(&own, NULL, types[r->kind], r->kind == CAPSULE ? V(0.6f, 1.2f, 0.6f) : size);
    own.place = rpb_character_transform(&r->hero);
    rpb_probe probe = {r->hero.shape, own.place, 0};
    rpb_hit near[RPB_MAX_CONTACTS];
    size_t count = rpb_find_contacts(r->where->world, &probe, 0.05f, RPB_ALL_LAYERS, NULL, near,
                                     COUNT_OF(near));
    bool touches = false;
    for (size_t i = 0; i < count; i++) {
        piece self = piece_of(&own, 0), point = point_piece(near[i].position);
        touches |= distance_between(&self, &point) == 0;
    }
    body_release(&own);
    return touches;
}

static void judge_move(roamer *r, const rpb_character *before, rpb_vec3 move)
{
    const rpb_world *world = r->where->world;
    rpb_probe probe = {r->hero.shape, rpb_character_transform(&r->hero), 0};
    if (r->hero.is_crushed || rpb_overlap_any(world, &probe, RPB_ALL_LAYERS, NULL) ||
        (r->moves++ % 512 == 0 && touches_any_piece(r)))
        note(r, &r->found.sunk, "sunk", before, move);
    rpb_ray path = rpb_ray_between(before->position, r->hero.position);
    if (rpb_cast_any(world, &path, NULL)) note(r, &r->found.through, "through", before, move);

    // A round foot may come off one step and on to the next in the same move.
    float level = hypotf(move.x, move.z), rise = r->hero.position.y - before->position.y;
    if (rise > fmaxf(move.y, 0) + 0.36f * ceilf(level / 0.1f) + 1.01f * level + 0.01f)
        note(r, &r->found.climbed, "climbed", before, move);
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
        hypot(r->hero.position.x - before.position.x, r->hero.position.z - before.position.z);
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
    float feet = r->hero.position.y - 0.9f;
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
                note(r, &r->found.stuck, r->hero.is_grounded ? "stuck" : "hung", &before, move);
            return;
        }
        if (distance(before.position, r->hero.position) > path / 4) return;
    }
    note(r, &r->found.restless, "jitter", &before, move);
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
        note(r, &r->found.restless, "creep", &before, V(0, 0, 0));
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
    roamer r = {.where = where, .kind = kind, .random = {seed}};
    while (r.walked < metres) {
        spawn(&r, shape);
        for (int leg = 0; leg < 30 && r.hero.position.y >= where->bounds.min.y - 2; leg++)
            take_leg(&r);
    }
    rpb_shape_release(shape);
    faults f = r.found;
    if (r.printed > 0)
        print_error("TOTAL figure %d in %zu moves: %zu sunk, %zu through, %zu stuck, %zu restless, "
                    "%zu climbed\n",
                    kind, r.moves, f.sunk, f.through, f.stuck, f.restless, f.climbed);
}
