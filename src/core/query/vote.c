// Whether open meshes and skins surround a point, by a vote of rays.
//
// The mean of a ray's signed crossings over all directions is the generalized winding number
// (Jacobson, Kavan and Sorkine-Hornung 2013). A floor adds up to a half to that, so the surfaces
// are asked all together, then by id, and then one by one.
#include "core/query/vote.h"

#include "core/query/winding.h"
#include "core/shape/closure.h"

#include <stdlib.h>

enum { RAY_COUNT = 32, FIRST_RAYS = 8, FILTER_SIZE = 251 };

// Stray rays through holes cancel in the lead of one sign over the other, but add up as odd ones.
enum { LEAD_NEEDED = 22, ODD_NEEDED = 27 };

// In a shell on a floor the downward rays sum to nothing, as they do under the floor alone. But in
// the shell every ray crosses a back, and then a smaller lead will do.
enum { LEAD_NEEDED_BEHIND_BACKS = 11 };

// Each is cast both ways, so that a flat sheet never gets more than half the votes. They are the
// axes through a dodecahedron's vertices and faces, starting with the four of a cube, and turned so
// that none lies along a likely wall.
static const int8_t directions[RAY_COUNT / 2][3] = {
    {50, 45, -108},  {-49, 96, 67},   {91, -57, 68},   {-91, -84, -28},
    {10, -35, -122}, {114, 34, -44},  {-12, 102, -75}, {77, 27, 97},
    {-114, 53, 19},  {-13, -126, -9}, {85, -26, -91},  {65, 98, -48},
    {-30, 36, -118}, {122, 9, 33},    {-63, 109, -12}, {-31, -93, -81}};

typedef enum verdict {
    VERDICT_CLEAR, // The first rays all sum to nothing, as they do outside a closed surface.
    VERDICT_SHORT, // Too few votes.
    VERDICT_INSIDE,
} verdict;

typedef enum vote_scope { SCOPE_ALL, SCOPE_ID, SCOPE_COLLIDER } vote_scope;

// What the vote of all surfaces has crossed, which says which other votes could differ from it.
typedef struct census {
    bool has_any, has_several, has_several_ids;
    rpb_key first;
    bool ids[FILTER_SIZE], keys[FILTER_SIZE]; // By remainder, so some are set in vain.
} census;

typedef struct poll {
    rpb_visit visit;
    census *crossed;
    vote_scope scope;
    const rpb_record *record; // For SCOPE_COLLIDER.
    uint64_t id;              // For SCOPE_ID.
    uint64_t next_id;         // The lowest that is still to be asked,
    bool has_next_id;         // if there is one.
    int32_t crossings;        // Of the present ray.
    bool has_back;            // Likewise.
    bool is_inside;           // Once that is known without a count.
} poll;

bool rpb_takes_part_in_votes(const rpb_shape *shape)
{
    return !rpb_shape_is_solid(shape) && shape->kind->type != RPB_SHAPE_HEIGHTFIELD &&
           !rpb_shape_is_closed_mesh(shape);
}

static size_t place_of(const rpb_record *record)
{
    return (size_t)((record->id * 61 + record->part) % FILTER_SIZE);
}

static void note_crossed(census *c, const rpb_record *record)
{
    if (!c->has_any) c->first = rpb_record_key(record);
    c->has_any = c->ids[record->id % FILTER_SIZE] = c->keys[place_of(record)] = true;
    if (record->id != c->first.id) c->has_several_ids = true;
    if (!rpb_record_has_key(record, c->first)) c->has_several = true;
}

static void offer_next_id(poll *p, uint64_t id)
{
    if (!p->crossed->ids[id % FILTER_SIZE] || (p->has_next_id && p->next_id <= id)) return;
    p->next_id = id;
    p->has_next_id = true;
}

static void count_surface(rpb_visit *visit, const rpb_record *record)
{
    poll *p = (poll *)visit;
    if (!rpb_takes_part_in_votes(record->shape)) return;
    if (p->scope == SCOPE_ID && record->id != p->id) {
        if (record->id > p->id) offer_next_id(p, record->id);
        return;
    }
    rpb_winding winding = rpb_wind_along(visit, record);
    p->crossings += winding.crossings;
    if (winding.has_back) p->has_back = true;
    if (winding.is_on_surface) p->is_inside = true;
    if (p->scope != SCOPE_ALL || winding.crossings == 0) return;
    note_crossed(p->crossed, record);
    offer_next_id(p, record->id);
}

static int32_t cast_ray(poll *p, int number)
{
    const int8_t *way = directions[number / 2];
    float sign = number % 2 ? -1 : 1;
    rpb_aim_line(&p->visit.search.line,
                 (rpb_vec3){sign * (float)way[0], sign * (float)way[1], sign * (float)way[2]});
    p->crossings = 0;
    p->has_back = false;
    if (p->scope == SCOPE_COLLIDER) {
        count_surface(&p->visit, p->record);
    } else {
        rpb_visit_world(&p->visit);
    }
    return p->crossings;
}

// Rays vote by a positive sum, a negative one for a mesh that is inside out, or an odd one for a
// mesh that is wound at random.
RPB_NOINLINE verdict vote(poll *p, vote_scope scope)
{
    int lead = 0, odd = 0;
    bool is_clear = true, is_behind_backs = true;
    p->visit.collider = count_surface;
    p->scope = scope;
    p->has_next_id = false;
    for (int cast = 1;; cast++) {
        int32_t crossings = cast_ray(p, cast - 1);
        lead += (crossings > 0) - (crossings < 0);
        odd += crossings % 2 != 0;
        is_clear = is_clear && crossings == 0;
        is_behind_backs = is_behind_backs && p->has_back;
        if (p->is_inside || odd == ODD_NEEDED ||
            abs(lead) == (cast == FIRST_RAYS ? FIRST_RAYS : LEAD_NEEDED))
            return VERDICT_INSIDE;
        if (cast == FIRST_RAYS && is_clear) return VERDICT_CLEAR;
        int left = RAY_COUNT - cast;
        if (is_behind_backs && lead + left >= LEAD_NEEDED_BEHIND_BACKS) {
            if (left == 0) return VERDICT_INSIDE;
        } else if (abs(lead) + left < LEAD_NEEDED && odd + left < ODD_NEEDED) {
            return VERDICT_SHORT;
        }
    }
}

// One part of a closed cup may surround the air in it, so its id can overrule it.
static void ask_collider(rpb_visit *visit, const rpb_record *record)
{
    poll *whole = (poll *)visit;
    if (!whole->crossed->keys[place_of(record)]) return;
    poll own = *whole;
    own.record = record;
    own.id = record->id;
    if (vote(&own, SCOPE_COLLIDER) != VERDICT_INSIDE || vote(&own, SCOPE_ID) == VERDICT_CLEAR)
        return;
    whole->is_inside = true;
    rpb_visit_stop(visit);
}

bool rpb_is_surrounded(const rpb_visit *visit)
{
    census crossed = {0};
    poll p = {.visit = *visit, .crossed = &crossed};
    verdict together = vote(&p, SCOPE_ALL);
    if (together != VERDICT_SHORT || !crossed.has_several) return together == VERDICT_INSIDE;
    while (crossed.has_several_ids && p.has_next_id) {
        p.id = p.next_id;
        if (vote(&p, SCOPE_ID) == VERDICT_INSIDE) return true;
    }
    // A collider gets more than half the votes only for a point in its box.
    p.visit.collider = ask_collider;
    p.visit.search.line.max = 0;
    rpb_visit_world(&p.visit);
    return p.is_inside;
}
