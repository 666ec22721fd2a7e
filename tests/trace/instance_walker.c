// Walks an instanced scene in doubles. Solids are found by bisection, which no shader does.
#include "trace/instance_walker.h"

#include <stdlib.h>
#include <string.h>

enum { SUBTREE = 3, BOX = 4, CAPSULE = 5, CYLINDER = 6 };

typedef struct checker {
    const rpb_packed *packed;
    bool *is_read; // For each slot.
    size_t subtrees, instances;
} checker;

static void read_slots(checker *c, size_t first, size_t count)
{
    assert_true(4 * (first + count) <= c->packed->float_count);
    for (size_t i = first; i < first + count; i++) {
        assert_false(c->is_read[i]);
        c->is_read[i] = true;
    }
}

static void assert_holds(node box, rpb_vec3 point)
{
    assert_true(box.lower.x <= point.x && box.lower.y <= point.y && box.lower.z <= point.z);
    assert_true(box.upper.x >= point.x && box.upper.y >= point.y && box.upper.z >= point.z);
}

static size_t check_tree(checker *c, size_t n, bool is_top);

static void check_top_record(checker *c, size_t record)
{
    slot s[8];
    for (size_t i = 0; i < 8; i++)
        s[i] = record_slot(c->packed, record, i);
    assert_int_equal(whole(s[2].w), record);
    assert_true(record < c->packed->occluder_count &&
                c->packed->first_primitives[record] == record);
    c->instances++;
    if (s[0].w < SUBTREE) {
        record_at(c->packed, record);
        return;
    }
    assert_in_range(whole(s[0].w), SUBTREE, CYLINDER);
    assert_true(s[3].w == s[0].w && s[4].w == 0 && s[7].w == 0);
    size_t owner = whole(s[7].xyz.z);
    assert_true(owner <= record && c->packed->keys[owner].id == c->packed->keys[record].id);
    if (s[0].w != SUBTREE || c->is_read[1 + 3 * whole(s[0].xyz.x)]) return;
    c->subtrees++;
    check_tree(c, whole(s[0].xyz.x), false);
}

// Returns the node after the tree.
static size_t check_tree(checker *c, size_t n, bool is_top)
{
    assert_true(n < whole(c->packed->floats[0]));
    read_slots(c, 1 + 3 * n, 3);
    node box = node_at(c->packed, n);
    assert_holds(box, box.lower);
    assert_true(isfinite(length(minus(widen(box.upper), widen(box.lower)))));
    assert_in_range(box.count, 0, is_top ? 1 : 4);
    size_t after = n + 1;
    for (int side = 0; side < 2 && box.count == 0; side++) {
        assert_holds(box, node_at(c->packed, after).lower);
        assert_holds(box, node_at(c->packed, after).upper);
        after = check_tree(c, after, is_top);
    }
    assert_int_equal(box.escape, after);
    for (size_t r = box.start; r < box.start + box.count; r++) {
        read_slots(c, whole(c->packed->floats[2]) + 8 * r, 8);
        if (is_top) check_top_record(c, r);
        if (!is_top) assert_true(record_slot(c->packed, r, 0).w == 2);
        for (size_t k = 2; k < 5 && !is_top; k++)
            assert_holds(box, record_slot(c->packed, r, k).xyz);
    }
    return after;
}

size_t check_instanced(const rpb_packed *packed)
{
    size_t nodes = whole(packed->floats[0]), count = packed->occluder_count;
    assert_true(whole(packed->floats[2]) == 1 + 3 * nodes && packed->floats[3] == 0);
    assert_int_equal(packed->float_count,
                     count ? 4 * (1 + 3 * nodes + 8 * record_count(packed)) : 8);
    checker c = {packed, allocate(packed->float_count / 4, sizeof(bool)), 0, 0};
    if (count) check_tree(&c, 0, true);
    assert_true(c.instances == count && packed->first_primitives[count] == count);
    size_t strays = 0;
    for (size_t i = 4; i < packed->float_count; i++)
        strays += !c.is_read[i / 4] && packed->floats[i] != 0;
    assert_int_equal(strays, 0);
    free(c.is_read);
    return c.subtrees;
}

typedef struct line {
    vector origin, direction;
} line;

// Narrows a range of t to a node's box, and returns whether any remains.
static bool clip(node box, line ray, span *range)
{
    const double from[] = {ray.origin.x, ray.origin.y, ray.origin.z};
    const double way[] = {ray.direction.x, ray.direction.y, ray.direction.z};
    const double low[] = {box.lower.x, box.lower.y, box.lower.z};
    const double high[] = {box.upper.x, box.upper.y, box.upper.z};
    for (int i = 0; i < 3; i++) {
        double a = (low[i] - from[i]) / way[i], b = (high[i] - from[i]) / way[i];
        *range = (span){fmax(range->low, fmin(a, b)), fmin(range->high, fmax(a, b))};
    }
    return range->low <= range->high;
}

// A convex function of t that is at most 0 within a solid.
static double excess(slot solid, line ray, double t)
{
    vector p = along(ray.origin, ray.direction, t), size = widen(solid.xyz);
    double over = fabs(p.y) - size.y, across = hypot(p.x, p.z);
    if (solid.w == BOX) return fmax(over, fmax(fabs(p.x) - size.x, fabs(p.z) - size.z));
    if (solid.w == CAPSULE) return hypot(across, fmax(over, 0)) - size.x;
    return fmax(over, across - (size.z + (size.x - size.z) * (p.y + size.y) / (2 * size.y)));
}

static double cross_solid(slot solid, line ray, span range)
{
    span deepest = range;
    for (int i = 0; i < 90; i++) {
        double third = (deepest.high - deepest.low) / 3;
        if (excess(solid, ray, deepest.low + third) < excess(solid, ray, deepest.high - third))
            deepest.high -= third;
        else
            deepest.low += third;
    }
    double in = deepest.low, out = excess(solid, ray, range.low) > 0 ? range.low : range.high;
    if (excess(solid, ray, in) > 0 || excess(solid, ray, out) <= 0) return INFINITY;
    for (int i = 0; i < 60; i++) {
        double middle = (in + out) / 2;
        *(excess(solid, ray, middle) > 0 ? &out : &in) = middle;
    }
    return in;
}

static double cross_triangle(const rpb_packed *packed, size_t record, line ray)
{
    vector p[3];
    for (size_t k = 0; k < 3; k++)
        p[k] = minus(widen(record_slot(packed, record, 2 + k).xyz), ray.origin);
    int signs = 0;
    for (size_t k = 0; k < 3; k++)
        signs += dot(cross(p[k], p[(k + 1) % 3]), ray.direction) > 0;
    vector normal = cross(minus(p[1], p[0]), minus(p[2], p[0]));
    return signs % 3 ? INFINITY : dot(normal, p[0]) / dot(normal, ray.direction);
}

static void walk_subtree(const rpb_packed *packed, slot first, line ray, span range,
                         instance_hit *hit)
{
    rpb_vec3 albedo = hit->albedo;
    for (size_t n = whole(first.xyz.x), end = node_at(packed, n).escape; n < end;) {
        node box = node_at(packed, n);
        span within = range;
        bool is_reached = clip(box, ray, &within);
        for (size_t r = box.start; is_reached && r < box.start + box.count; r++) {
            double t = cross_triangle(packed, r, ray);
            if (!span_holds(range, t) || t >= hit->t) continue;
            hit->t = t;
            if (first.xyz.y == 0) hit->triangle = (uint32_t)whole(record_slot(packed, r, 2).w);
            hit->albedo = record_slot(packed, r, 4).w == 1 ? record_slot(packed, r, 5).xyz : albedo;
        }
        n = is_reached && !box.count ? n + 1 : box.escape;
    }
}

static instance_hit cross_record(const rpb_packed *packed, size_t record, const rpb_trace_ray *ray,
                                 uint32_t mask)
{
    slot s[8];
    for (size_t i = 0; i < 8; i++)
        s[i] = record_slot(packed, record, i);
    instance_hit hit = {INFINITY, whole(s[2].w), RPB_NO_TRIANGLE, s[5].xyz, 0};
    if (s[0].w < SUBTREE) {
        rpb_occluder plain = record_at(packed, record);
        hit.t = exact_hit_on(&plain, ray).t;
        return hit;
    }
    if (!((whole(s[7].xyz.x) | whole(s[7].xyz.y) << 16) & mask)) return hit;
    vector from = minus(widen(ray->origin), widen(s[1].xyz)), way = widen(ray->direction);
    vector x = widen(s[2].xyz), y = widen(s[3].xyz), z = widen(s[4].xyz);
    line local = {{dot(x, from), dot(y, from), dot(z, from)},
                  {dot(x, way), dot(y, way), dot(z, way)}};
    span range = {ray->t_min, ray->t_max};
    if (s[0].w == SUBTREE)
        walk_subtree(packed, s[0], local, range, &hit);
    else
        hit.t = cross_solid(s[0], local, range);
    return hit;
}

instance_hit walk_instanced(const rpb_packed *packed, const rpb_trace_ray *ray, uint32_t mask)
{
    instance_hit best = {.t = INFINITY};
    size_t boxes = 0, end = packed->floats[0] > 0 ? node_at(packed, 0).escape : 0;
    for (size_t n = 0; n < end; boxes++) {
        node box = node_at(packed, n);
        span range = {ray->t_min, ray->t_max};
        bool is_reached = clip(box, (line){widen(ray->origin), widen(ray->direction)}, &range);
        if (is_reached && box.count) {
            instance_hit hit = cross_record(packed, box.start, ray, mask);
            if (hit.t < best.t || (hit.t == best.t && hit.index < best.index)) best = hit;
        }
        n = is_reached && !box.count ? n + 1 : box.escape;
    }
    best.boxes = boxes;
    return best;
}

size_t follow_changes(mirror *copy, const rpb_packed *packed)
{
    if (copy->count != packed->float_count) {
        assert_true(packed->change_count == 1 &&
                    packed->changes->float_count == packed->float_count);
        free(copy->floats);
        *copy = (mirror){allocate(packed->float_count, sizeof(float)), packed->float_count};
    }
    assert_in_range(packed->change_count, 0, 64);
    size_t total = 0;
    for (size_t i = 0, end = 0; i < packed->change_count; i++) {
        size_t first = packed->changes[i].first_float, count = packed->changes[i].float_count;
        assert_true(first % 4 == 0 && count % 4 == 0 && count > 0 && (i == 0 || first > end));
        end = first + count;
        assert_true(end <= copy->count);
        memcpy(copy->floats + first, packed->floats + first, count * sizeof(float));
        total += count;
    }
    assert_true(memcmp(copy->floats, packed->floats, copy->count * sizeof(float)) == 0);
    return total;
}
