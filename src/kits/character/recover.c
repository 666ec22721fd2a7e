// The core finds a way out of everything, but where there is little room that may be a long one, or
// lead through a wall. This decides whether to take it.
#include "kits/character/recover.h"

#include "kits/character/slide.h"

// A way out of a wedge is longer than any one depth: by this much at 14 degrees.
static const double MOST_LEVERAGE = 4;

static bool is_not_own(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    const rpb_body *body = context;
    const rpb_cast_options *options = &body->options;
    return !((body->ray.flags & RPB_RAY_IGNORE_ID) && id == body->ray.ignore_id) &&
           (!options->predicate || options->predicate(options->context, ray_index, id, part));
}

// The colliders that the shape itself is sunk in, each with its own way out.
typedef struct crushers {
    rpb_hit hits[RPB_MOST_PLANES / 2];
    size_t count;
    double depth; // The greatest.
} crushers;

static void find_crushers(rpb_body *body, rpb_dvec at, crushers *found)
{
    rpb_cast_options options = body->options;
    options.predicate = is_not_own;
    options.context = body;
    rpb_probe bare = body->bare;
    bare.transform.position = rpb_narrow(at);
    rpb_hit hits[RPB_MAX_CONTACTS];
    size_t count =
        rpb_overlap(body->world, &bare, body->ray.mask, &options, hits, RPB_MAX_CONTACTS);
    *found = (crushers){.count = 0};
    for (size_t i = 0; i < count && i < RPB_MAX_CONTACTS; i++) {
        found->depth = rpb_max(found->depth, hits[i].depth);
        if (hits[i].depth > 0 && found->count < RPB_MOST_PLANES / 2)
            found->hits[found->count++] = hits[i];
    }
}

static void slide_bare(rpb_body *body, rpb_dvec *at, rpb_dvec move, rpb_planes *planes)
{
    float gap = body->gap;
    rpb_body_set_gap(body, 0);
    body->options.skip_overlaps = true;
    rpb_slide(body, at, move, planes);
    body->options.skip_overlaps = false;
    rpb_body_set_gap(body, gap);
}

void rpb_shove(rpb_body *body, rpb_dvec *at, rpb_dvec move)
{
    rpb_planes none = {.count = 0};
    slide_bare(body, at, move, &none);
}

// A plane holds only near its contact, so a wriggle is short.
void rpb_wriggle(rpb_body *body, rpb_dvec *at, rpb_dvec move)
{
    crushers found;
    find_crushers(body, *at, &found);
    rpb_planes planes = {.count = found.count};
    for (size_t i = 0; i < planes.count; i++) {
        planes.normals[i] = rpb_normalize(rpb_widen(found.hits[i].normal));
        found.hits[i].depth = 0;
        rpb_body_touch(body, &found.hits[i], move);
    }
    double length = rpb_length(move);
    slide_bare(body, at, length > body->girth ? rpb_scale(move, body->girth / length) : move,
               &planes);
}

// Whether the shape itself can go from a place by a move, out of what it is sunk in there.
static bool is_clear(const rpb_body *body, rpb_dvec at, rpb_dvec move)
{
    rpb_cast_options options = body->options;
    options.skip_overlaps = true;
    rpb_ray ray = rpb_body_ray(body, at, move, rpb_length(move));
    return !rpb_sweep_any(body->world, &body->bare, &ray, &options);
}

// Whether a way out is short, and leads through nothing. It may also go up a step, and then on.
static bool is_fair(const rpb_body *body, rpb_dvec at, const crushers *found, const rpb_hit *way)
{
    rpb_dvec move = rpb_scale(rpb_widen(way->normal), way->depth),
             level = rpb_level_part(body, move);
    for (size_t i = 0; i < found->count; i++)
        if (rpb_dot(rpb_widen(found->hits[i].normal), rpb_widen(way->normal)) < -0.5) return false;
    double most = MOST_LEVERAGE * found->depth + body->girth / 8 + 2 * body->gap;
    if (way->depth <= most && is_clear(body, at, move)) return true;
    double rise = rpb_height(body, move);
    rpb_dvec raised = rpb_along(at, body->up, rise);
    return found->count > 0 && rise > 0 && rise <= body->step_height + 2 * body->gap &&
           rpb_length(level) <= most && is_clear(body, at, rpb_sub(raised, at)) &&
           is_clear(body, raised, level);
}

// A body that is more than half way into the ground would leave by its underside, and fall for
// ever. It comes down on it from above instead.
static bool climb_out(rpb_body *body, rpb_dvec *at, const rpb_hit *way)
{
    rpb_dvec down = rpb_scale(body->up, -1), above = rpb_along(*at, down, -2 * body->size);
    rpb_dvec out = rpb_along(*at, rpb_widen(way->normal), way->depth);
    bool is_deep = (way->flags & RPB_HIT_BACK_FACE) || way->depth > body->size / 4;
    rpb_hit hit;
    if (!is_deep || rpb_dot(rpb_widen(way->normal), down) < 0.5 ||
        rpb_body_cast(body, out, down, INFINITY, &hit) || rpb_body_is_sunk(body, above, &hit))
        return false;
    double left;
    rpb_body_sweep(body, &above, rpb_sub(*at, above), &hit, &left);
    *at = above;
    return true;
}

bool rpb_recover(rpb_body *body, rpb_dvec *at, bool was_free)
{
    crushers found;
    rpb_hit way;
    find_crushers(body, *at, &found);
    bool goes_anywhere = found.depth > 0 && !was_free;
    const float gaps[] = {body->gap, (float)(2 * rpb_slop(body, *at)), 0};
    body->is_sunk = false;
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++) {
        rpb_body_set_gap(body, gaps[i]);
        if (!rpb_body_is_sunk(body, *at, &way)) return true;
        if (goes_anywhere && climb_out(body, at, &way)) return true;
        if (is_fair(body, *at, &found, &way) || (goes_anywhere && gaps[i] == 0)) {
            *at = rpb_along(rpb_widen(rpb_narrow(*at)), rpb_widen(way.normal), way.depth);
            rpb_body_touch(body, &way, (rpb_dvec){0, 0, 0});
            return true;
        }
    }
    return false;
}
