// Reads a packed scene as a shader would, by the frozen layout alone.
#include "trace/walker.h"

#include <stdlib.h>

static slot slot_at(const rpb_packed *packed, size_t index)
{
    assert_true(4 * index + 4 <= packed->float_count);
    const float *f = packed->floats + 4 * index;
    return (slot){{f[0], f[1], f[2]}, f[3]};
}

size_t whole(float value)
{
    assert_true(value >= 0 && value <= 0x1p24f && value == floorf(value));
    return (size_t)value;
}

node node_at(const rpb_packed *packed, size_t n)
{
    slot lower = slot_at(packed, 1 + 3 * n), upper = slot_at(packed, 2 + 3 * n);
    slot link = slot_at(packed, 3 + 3 * n);
    assert_true(link.xyz.y == 0 && link.xyz.z == 0 && link.w == 0);
    return (node){lower.xyz, upper.xyz, whole(lower.w), whole(upper.w), whole(link.xyz.x)};
}

size_t record_count(const rpb_packed *packed)
{
    return whole(packed->floats[1]);
}

slot record_slot(const rpb_packed *packed, size_t record, size_t number)
{
    return slot_at(packed, whole(packed->floats[2]) + 8 * record + number);
}

rpb_occluder record_at(const rpb_packed *packed, size_t record)
{
    slot s[8];
    for (size_t i = 0; i < 8; i++)
        s[i] = record_slot(packed, record, i);
    rpb_material material = {(rpb_material_kind)whole(s[1].w), s[5].xyz, s[6].xyz, s[5].w, s[6].w};
    rpb_occluder read = rpb_occluder_triangle(s[2].xyz, s[3].xyz, s[4].xyz, material);
    assert_in_range(whole(s[0].w), 0, 2);
    if (s[0].w == 0) read = rpb_occluder_sphere(s[0].xyz, s[1].xyz.x, material);
    if (s[0].w == 1) read = rpb_occluder_box(s[0].xyz, s[1].xyz, material);
    if (s[0].w == 0) assert_true(s[1].xyz.y == 0 && s[1].xyz.z == 0);
    if (s[0].w == 2) assert_true(length(widen(s[0].xyz)) + length(widen(s[1].xyz)) == 0);
    assert_true(s[3].w == 0 && s[4].w == 0 && s[7].w == 0 && length(widen(s[7].xyz)) == 0);
    read.id = whole(s[2].w);
    return read;
}

static void assert_encloses(node box, const rpb_occluder *record)
{
    double radius = record->type == RPB_OCCLUDER_SPHERE ? record->radius : 0;
    for (int i = 0; i <= (int)record->type; i++) {
        vector below = minus(widen(record->points[i]), widen(box.lower));
        vector above = minus(widen(box.upper), widen(record->points[i]));
        assert_true(below.x >= radius && below.y >= radius && below.z >= radius);
        assert_true(above.x >= radius && above.y >= radius && above.z >= radius);
    }
}

// Checks the subtree at n, whose records must begin at *next. Returns the node after it.
static size_t check_subtree(const rpb_packed *packed, size_t n, size_t *next)
{
    node box = node_at(packed, n);
    size_t first = *next, after = n + 1;
    if (box.count) {
        assert_in_range(box.count, 1, 4);
        assert_int_equal(box.start, first);
        *next += box.count;
    } else {
        after = check_subtree(packed, check_subtree(packed, n + 1, next), next);
    }
    assert_int_equal(box.escape, after);
    for (size_t r = first; r < *next; r++) {
        rpb_occluder record = record_at(packed, r);
        assert_encloses(box, &record);
    }
    return after;
}

rpb_packed checked_pack(const rpb_occluder *occluders, size_t count, float tolerance)
{
    rpb_tracer *tracer = tracer_of(occluders, count);
    rpb_packed packed;
    const char *reason = "unset";
    assert_ok(
        rpb_tracer_pack(tracer, &(rpb_pack_options){.tolerance = tolerance}, &packed, &reason));
    assert_null(reason);
    rpb_tracer_destroy(tracer);
    size_t nodes = whole(packed.floats[0]), records = record_count(&packed), next = 0;
    assert_true(whole(packed.floats[2]) == 1 + 3 * nodes && packed.floats[3] == 0);
    assert_int_equal(packed.float_count, nodes ? 4 * (1 + 3 * nodes + 8 * records) : 8);
    if (nodes) assert_int_equal(check_subtree(&packed, 0, &next), nodes);
    assert_int_equal(next, records);
    assert_int_equal(packed.occluder_count, count);
    size_t numbers = count ? packed.first_primitives[count] : 0;
    bool *seen = allocate(numbers + 1, sizeof *seen);
    for (size_t r = 0; r < records; r++) {
        size_t index = (size_t)record_at(&packed, r).id;
        assert_true(index < numbers && !seen[index]);
        seen[index] = true;
    }
    free(seen);
    return packed;
}

exact_hit walk(const rpb_packed *packed, const rpb_trace_ray *ray)
{
    exact_hit best = {.t = INFINITY};
    rpb_trace_ray onward = *ray;
    onward.t_max = INFINITY;
    for (size_t n = 0; n < whole(packed->floats[0]);) {
        node box = node_at(packed, n);
        // A node may be flat, which a box that can be hit may not.
        rpb_occluder bounds = rpb_occluder_box(box.lower, box.upper, MATTE);
        rpb_vec3 *top = &bounds.points[1];
        *top = V(nextafterf(top->x, INFINITY), nextafterf(top->y, INFINITY),
                 nextafterf(top->z, INFINITY));
        bool reached = exact_hit_on(&bounds, &onward).t < INFINITY;
        for (size_t r = box.start; reached && r < box.start + box.count; r++) {
            rpb_occluder record = record_at(packed, r);
            exact_hit hit = exact_hit_on(&record, ray);
            hit.index = (size_t)record.id;
            if (hit.t < best.t || (hit.t == best.t && hit.index < best.index)) best = hit;
        }
        n = reached && !box.count ? n + 1 : box.escape;
    }
    return best;
}
