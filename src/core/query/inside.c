// Whether a point is inside anything, by the rules of docs/sweeps.md.
//
// A ray's signed crossings of a closed mesh are its winding number, so one ray settles that. Over
// all directions their mean is the generalized winding number of an open one (Jacobson, Kavan and
// Sorkine-Hornung 2013), so there a fixed set of rays votes.
#include "core/query/inside.h"

#include "rayprobe/sweep.h"

#include "core/query/winding.h"
#include "core/shape/closure.h"

enum { RAY_COUNT = 32, FIRST_RAYS = 8, VOTES_NEEDED = 22, TALLY_ROOM = 32 };

// Looking at this many colliders takes about as long as the shortest vote.
enum { COLLIDERS_PER_VOTE = 32 };

// Each is cast both ways, so that a flat sheet never gets more than half the votes. They are the
// axes through a dodecahedron's vertices and faces, starting with the four of a cube, and turned so
// that none lies along a likely wall.
static const int8_t directions[RAY_COUNT / 2][3] = {
    {50, 45, -108},  {-49, 96, 67},   {91, -57, 68},   {-91, -84, -28},
    {10, -35, -122}, {114, 34, -44},  {-12, 102, -75}, {77, 27, 97},
    {-114, 53, 19},  {-13, -126, -9}, {85, -26, -91},  {65, 98, -48},
    {-30, 36, -118}, {122, 9, 33},    {-63, 109, -12}, {-31, -93, -81}};

// What the rays make of some surfaces.
typedef struct tally {
    uint64_t id;
    int32_t crossings;           // Of the present ray: backs less fronts.
    int positive, negative, odd; // How many of the rays before it had such a sum.
} tally;

// There is no room to tally every id, so each pass takes the lowest that are left.
typedef struct inside_search {
    rpb_visit visit;
    rpb_ray ray;
    bool is_inside;
    bool takes_new_ids;
    uint64_t first_id, last_id; // Of this pass, inclusive.
    size_t count;
    tally tallies[TALLY_ROOM]; // The first is for the open surfaces of all ids together.
} inside_search;

// A ray of no length is inside a solid, or enters it at once, just if the solid holds its origin.
bool rpb_solid_holds(const rpb_visit *visit, const rpb_record *record)
{
    rpb_line line = visit->search.line;
    rpb_crossing crossing;
    line.max = 0;
    return rpb_shape_is_solid(record->shape) &&
           rpb_cross_solid(record->shape, &record->transform, &line, RPB_INSIDE_START, &crossing);
}

static void add_crossings(inside_search *s, uint64_t id, int32_t crossings)
{
    if (crossings == 0 || id < s->first_id || id > s->last_id) return;
    tally *highest = &s->tallies[1];
    for (tally *t = highest; t < s->tallies + s->count; t++) {
        if (t->id == id) {
            t->crossings += crossings;
            return;
        }
        if (t->id > highest->id) highest = t;
    }
    if (!s->takes_new_ids) return;
    if (s->count < TALLY_ROOM) {
        highest = &s->tallies[s->count++];
    } else {
        s->last_id = (id > highest->id ? id : highest->id) - 1;
        if (id > s->last_id) return;
    }
    *highest = (tally){.id = id, .crossings = crossings};
}

static void settle_inside(inside_search *s)
{
    s->is_inside = true;
    rpb_visit_stop(&s->visit);
}

static void aim(rpb_line *line, rpb_vec3 direction)
{
    line->direction = direction;
    line->length = rpb_length(rpb_widen(direction));
    line->max = FLT_MAX;
}

// Where the winding cannot be trusted, only the parity counts.
static int32_t count_crossings(inside_search *s, const rpb_visit *along, const rpb_record *record)
{
    rpb_closure closure = rpb_shape_closure(record->shape);
    rpb_winding winding = rpb_wind(along, record);
    if (winding.is_on_surface) settle_inside(s);
    if (closure == RPB_CLOSURE_TWO_SIDED) return winding.backs & 1;
    if (closure == RPB_CLOSURE_UNORIENTED) return (winding.backs + winding.fronts) & 1;
    return winding.backs - winding.fronts;
}

static bool is_closed(const rpb_shape *shape)
{
    return rpb_shape_closure(shape) >= RPB_CLOSURE_ORIENTED;
}

static bool is_open(const rpb_shape *shape)
{
    return !rpb_shape_is_solid(shape) && shape->kind->type != RPB_SHAPE_HEIGHTFIELD &&
           !is_closed(shape);
}

// Towards the nearest side of a mesh's box, if it is not turned. Any way gives the same answer.
static rpb_vec3 way_out(const rpb_record *record, rpb_vec3 point)
{
    rpb_dmat linear = rpb_linear_part(&record->transform), sizes = rpb_abs_matrix(&linear);
    const rpb_bounds *bounds = &record->shape->bounds;
    rpb_dvec centre = rpb_bounds_centre(bounds);
    rpb_dvec offset = rpb_sub(rpb_sub(rpb_widen(point), rpb_widen(record->transform.position)),
                              rpb_apply(&linear, centre));
    rpb_dvec gap =
        rpb_sub(rpb_apply(&sizes, rpb_sub(rpb_widen(bounds->max), centre)), rpb_abs(offset));
    if (gap.x < gap.y && gap.x < gap.z) return (rpb_vec3){offset.x < 0 ? -1 : 1, 0, 0};
    return gap.y < gap.z ? (rpb_vec3){0, offset.y < 0 ? -1 : 1, 0}
                         : (rpb_vec3){0, 0, offset.z < 0 ? -1 : 1};
}

static void test_closed(rpb_visit *visit, const rpb_record *record)
{
    inside_search *s = (inside_search *)visit;
    if (rpb_solid_holds(visit, record)) settle_inside(s);
    if (!is_closed(record->shape)) return;
    rpb_visit along = *visit;
    aim(&along.search.line, way_out(record, s->ray.origin));
    add_crossings(s, record->id, count_crossings(s, &along, record));
}

static void test_open(rpb_visit *visit, const rpb_record *record)
{
    inside_search *s = (inside_search *)visit;
    if (!is_open(record->shape)) return;
    int32_t crossings = count_crossings(s, visit, record);
    s->tallies[0].crossings += crossings;
    add_crossings(s, record->id, crossings);
}

static void search_closed(inside_search *s)
{
    s->visit.collider = test_closed;
    s->visit.search.line.max = 0;
    rpb_visit_world(&s->visit);
    for (size_t i = 1; i < s->count; i++)
        s->is_inside |= s->tallies[i].crossings != 0;
}

// Counts the last of `cast` rays, and returns whether the tally can still come to say inside.
static bool count_vote(inside_search *s, tally *t, int cast)
{
    t->positive += t->crossings > 0;
    t->negative += t->crossings < 0;
    t->odd += t->crossings % 2 != 0;
    t->crossings = 0;
    int votes = t->positive > t->negative ? t->positive : t->negative;
    if (t->odd > votes) votes = t->odd;
    s->is_inside |= votes == (cast == FIRST_RAYS ? FIRST_RAYS : VOTES_NEEDED);
    return (cast < FIRST_RAYS || votes > 0) && votes + RAY_COUNT - cast >= VOTES_NEEDED;
}

static void search_open(inside_search *s)
{
    s->visit.collider = test_open;
    bool are_all_undecided = true;
    for (int ray = 0; !s->is_inside && (are_all_undecided || s->count > 1); ray++) {
        const int8_t *way = directions[ray / 2];
        float sign = ray % 2 ? -1 : 1;
        aim(&s->visit.search.line,
            (rpb_vec3){sign * (float)way[0], sign * (float)way[1], sign * (float)way[2]});
        s->takes_new_ids = ray < FIRST_RAYS;
        rpb_visit_world(&s->visit);
        are_all_undecided = are_all_undecided && count_vote(s, &s->tallies[0], ray + 1);
        for (size_t i = s->count; i-- > 1;)
            if (!count_vote(s, &s->tallies[i], ray + 1)) s->tallies[i] = s->tallies[--s->count];
    }
}

static void search_in_passes(inside_search *s, void (*search)(inside_search *s))
{
    for (s->first_id = 0; !s->is_inside; s->first_id = s->last_id + 1) {
        s->last_id = UINT64_MAX;
        s->takes_new_ids = true;
        s->count = 1;
        s->tallies[0] = (tally){0};
        search(s);
        if (s->last_id == UINT64_MAX) return;
    }
}

bool rpb_is_inside(const rpb_inside_query *query, rpb_vec3 point, size_t index)
{
    inside_search s;
    s.ray = rpb_ray_at(point, query->mask);
    s.is_inside = false;
    if (!rpb_visit_start(&s.visit, query->world, &s.ray, query->options)) return false;
    s.visit.search.index = index;
    search_in_passes(&s, search_closed);
    if (query->may_meet_open) search_in_passes(&s, search_open);
    return s.is_inside;
}

static uint32_t keep_all(const void *context, const void *planes, uint32_t lanes)
{
    (void)context;
    (void)planes;
    return lanes;
}

static void stop_if_open(rpb_visit *visit, const rpb_record *record)
{
    if (is_open(record->shape)) rpb_visit_stop(visit);
}

// A look at every collider can spare each point its vote, and is taken where it costs less.
rpb_inside_query rpb_inside_query_for(const rpb_world *world, size_t point_count, uint32_t mask,
                                      const rpb_cast_options *options)
{
    rpb_inside_query query = {world, options, mask, true};
    rpb_ray anywhere = rpb_ray_at((rpb_vec3){0, 0, 0}, mask);
    rpb_visit visit;
    if (!rpb_visit_start(&visit, world, &anywhere, NULL) ||
        rpb_world_count(world) / COLLIDERS_PER_VOTE >= point_count)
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
    rpb_inside_query query = rpb_inside_query_for(world, count, mask, options);
    size_t inside_count = 0;
    for (size_t i = 0; points && inside && i < count; i++) {
        inside[i] = rpb_is_inside(&query, points[i], i);
        inside_count += inside[i];
    }
    return inside_count;
}
