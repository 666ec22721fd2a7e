// Whether a point is inside anything: a solid, the closed meshes of an id, or open ones by a vote.
#include "core/query/inside.h"

#include "rayprobe/sweep.h"

#include "core/query/vote.h"
#include "core/query/winding.h"
#include "core/shape/closure.h"

// Looking at this many colliders takes about as long as the shortest vote.
enum { COLLIDERS_PER_VOTE = 32 };

// There is no room to list ids, so each pass sums the lowest that is left. Only a point in a cavity
// needs a second.
typedef struct closed_search {
    rpb_visit visit;
    uint64_t first_id; // Earlier passes have taken those below it.
    uint64_t id;
    int32_t winding; // Of its closed meshes.
    bool has_id, is_inside;
    rpb_winder *winder;
    int mesh_count; // Of those that are closed, up to 2.
} closed_search;

// A ray of no length is inside a solid, or enters it at once, just if the solid holds its origin.
bool rpb_solid_holds(const rpb_visit *visit, const rpb_record *record)
{
    rpb_line line = visit->search.line;
    rpb_crossing crossing;
    line.max = 0;
    return rpb_shape_is_solid(record->shape) &&
           rpb_cross_solid(record->shape, &record->transform, &line, RPB_INSIDE_START, &crossing);
}

static void test_collider(rpb_visit *visit, const rpb_record *record)
{
    closed_search *s = (closed_search *)visit;
    if (s->is_inside || record->id < s->first_id) return;
    s->is_inside = rpb_solid_holds(visit, record);
    if (rpb_shape_is_closed_mesh(record->shape) && !(s->has_id && record->id > s->id)) {
        rpb_winder_start(s->winder, visit, record);
        rpb_winders_run(s->winder, 1);
        rpb_winding winding = rpb_winder_result(s->winder);
        s->is_inside = winding.is_on_surface;
        if (winding.crossings != 0) {
            s->winding = (s->has_id && record->id == s->id ? s->winding : 0) + winding.crossings;
            s->id = record->id;
            s->has_id = true;
        }
    }
    if (s->is_inside) rpb_visit_stop(visit);
}

RPB_NOINLINE void search_by_id(closed_search *s)
{
    s->visit.collider = test_collider;
    s->visit.search.line.max = 0;
    for (s->first_id = 0;; s->first_id = s->id + 1) {
        s->has_id = false;
        rpb_visit_world(&s->visit);
        if (s->has_id && s->winding != 0) s->is_inside = true;
        if (s->is_inside || !s->has_id || s->id == UINT64_MAX) return;
    }
}

// Most points are in the box of one closed mesh at most, which can wait for the rest of the group.
static void start_collider(rpb_visit *visit, const rpb_record *record)
{
    closed_search *s = (closed_search *)visit;
    if (rpb_shape_is_closed_mesh(record->shape)) {
        if (s->mesh_count++ == 0) rpb_winder_start(s->winder, visit, record);
    } else if (rpb_solid_holds(visit, record)) {
        s->is_inside = true;
    }
    if (s->is_inside || s->mesh_count > 1) rpb_visit_stop(visit);
}

// False if the point is not finite.
static bool move_to(rpb_visit *visit, const rpb_inside_query *query, size_t index)
{
    rpb_vec3 point = query->points[index];
    rpb_f4_store(&visit->search.line.origin, rpb_f4_set(point.x, point.y, point.z, 0));
    visit->search.line.max = 0;
    visit->search.index = index;
    return rpb_vec3_is_finite(point);
}

uint32_t rpb_find_inside(const rpb_inside_query *query, size_t first)
{
    closed_search s;
    rpb_winder winders[RPB_INSIDE_GROUP];
    rpb_ray anywhere = rpb_ray_at((rpb_vec3){0, 0, 0}, query->mask);
    if (!rpb_visit_start(&s.visit, query->world, &anywhere, query->options)) return 0;
    uint32_t finite = 0, running = 0, inside = 0;
    for (uint32_t i = 0; i < RPB_INSIDE_GROUP && i < query->count - first; i++) {
        if (!move_to(&s.visit, query, first + i)) continue;
        s.visit.collider = start_collider;
        s.winder = &winders[i];
        s.mesh_count = 0;
        s.is_inside = false;
        rpb_visit_world(&s.visit);
        if (!s.is_inside && s.mesh_count > 1) search_by_id(&s);
        finite |= 1u << i;
        inside |= (uint32_t)s.is_inside << i;
        running |= (uint32_t)(!s.is_inside && s.mesh_count == 1) << i;
    }
    rpb_winders_run(winders, running);
    for (; running; running &= running - 1) {
        uint32_t i = rpb_lowest_bit(running);
        rpb_winding winding = rpb_winder_result(&winders[i]);
        inside |= (uint32_t)(winding.is_on_surface | (winding.crossings != 0)) << i;
    }
    for (uint32_t left = query->may_meet_open ? finite & ~inside : 0; left; left &= left - 1) {
        uint32_t i = rpb_lowest_bit(left);
        move_to(&s.visit, query, first + i);
        inside |= (uint32_t)rpb_is_surrounded(&s.visit) << i;
    }
    return inside;
}

static uint32_t keep_all(const void *context, const void *planes, uint32_t lanes)
{
    (void)context;
    (void)planes;
    return lanes;
}

static void stop_if_open(rpb_visit *visit, const rpb_record *record)
{
    if (rpb_takes_part_in_votes(record->shape)) rpb_visit_stop(visit);
}

// A look at every collider can spare each point its vote, and is taken where it costs less.
rpb_inside_query rpb_inside_query_for(const rpb_world *world, const rpb_vec3 *points, size_t count,
                                      uint32_t mask, const rpb_cast_options *options)
{
    rpb_inside_query query = {world, options, points, count, mask, true};
    rpb_ray anywhere = rpb_ray_at((rpb_vec3){0, 0, 0}, mask);
    rpb_visit visit;
    if (!rpb_visit_start(&visit, world, &anywhere, NULL) ||
        rpb_world_count(world) / COLLIDERS_PER_VOTE >= count)
        return query;
    visit.collider = stop_if_open;
    rpb_reach everywhere;
    everywhere.line = &visit.search.line;
    everywhere.kind = RPB_REACH_TEST;
    everywhere.test = (rpb_box_test){keep_all, NULL};
    rpb_visit_within(&visit, &everywhere);
    query.may_meet_open = visit.search.line.max < 0;
    return query;
}

bool rpb_contains(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                  const rpb_cast_options *options)
{
    bool is_inside;
    return rpb_contains_batch(world, &point, 1, mask, options, &is_inside);
}

size_t rpb_contains_batch(const rpb_world *world, const rpb_vec3 *points, size_t count,
                          uint32_t mask, const rpb_cast_options *options, bool *inside)
{
    if (!points || !inside) return 0;
    rpb_inside_query query = rpb_inside_query_for(world, points, count, mask, options);
    size_t inside_count = 0;
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++, bits >>= 1) {
        if (i % RPB_INSIDE_GROUP == 0) bits = rpb_find_inside(&query, i);
        inside[i] = bits & 1;
        inside_count += bits & 1;
    }
    return inside_count;
}
