// Triangles that a ray passes at one distance are a cluster, and together one crossing or two. So
// they must be taken in order, and a query may not allocate. A walk of the surface keeps the
// nearest that there is room for, on the stack or in the caller's own array, and another walk goes
// on from there if any were left out.
#include "core/query/pierce.h"

// A triangle that the ray passes, as a number that sorts by distance. From the top it holds the
// bits of the distance, IS_BACK, IS_ON_FACE, and the triangle's place: its leaf's number and its
// lane.
typedef uint64_t mark;

#define IS_BACK 0x80000000u
#define IS_ON_FACE 0x40000000u // Away from its edges.
_Static_assert(RPB_MAX_TRIANGLES <= IS_ON_FACE / RPB_LEAF_SIZE, "a place must fit");

enum { STACK_MARKS = 4096 };

typedef struct cluster {
    uint32_t counts[2];  // By side: front, then back.
    uint32_t first[2];   // The lowest triangle,
    mark first_marks[2]; // and its mark.
    bool has_face;
    mark last;
} cluster;

typedef struct piercer {
    rpb_visit visit;
    const rpb_record *surface;
    rpb_shortlist *hits;
    cluster open;   // The last that was reached, which may still grow.
    bool is_within; // Whether the crossing before it led in.

    // The present walk's marks. Once they fill their room they are a heap with the farthest on top.
    char *marks;
    size_t count, room;
    mark floor; // Earlier walks have taken those below it.
} piercer;

// Marks are read and written as bytes, since they may lie in an array of hits.
static mark mark_at(const char *marks, size_t index)
{
    mark value;
    memcpy(&value, marks + index * sizeof value, sizeof value);
    return value;
}

static void put_mark(char *marks, size_t index, mark value)
{
    memcpy(marks + index * sizeof value, &value, sizeof value);
}

static float distance_of(mark m)
{
    uint32_t bits = (uint32_t)(m >> 32);
    float distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

// A shortlist could keep the marks, but a ray with 40,000 crossings then takes twice as long.
static void sink(char *heap, size_t count, size_t hole, mark value)
{
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && mark_at(heap, child) < mark_at(heap, child + 1);
        if (value > mark_at(heap, child)) break;
        put_mark(heap, hole, mark_at(heap, child));
    }
    put_mark(heap, hole, value);
}

static void make_heap(char *marks, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sink(marks, count, i, mark_at(marks, i));
}

// A walk goes roughly from near to far, so insertion nearly always takes a few steps a mark. Where
// it takes more, a heap sort takes over.
static void sort_marks(char *marks, size_t count)
{
    size_t sorted = 1;
    for (size_t steps = 0; sorted < count && steps < 16 * sorted; sorted++) {
        mark value = mark_at(marks, sorted);
        size_t hole = sorted;
        for (; hole > 0 && mark_at(marks, hole - 1) > value; hole--, steps++)
            put_mark(marks, hole, mark_at(marks, hole - 1));
        put_mark(marks, hole, value);
    }
    if (sorted >= count) return;
    make_heap(marks, count);
    while (--count > 0) {
        mark displaced = mark_at(marks, count);
        put_mark(marks, count, mark_at(marks, 0));
        sink(marks, count, 0, displaced);
    }
}

static rpb_facet facet_of(const piercer *p, mark m, rpb_leaf *room)
{
    const rpb_shape *shape = p->surface->shape;
    uint32_t place = (uint32_t)m & (IS_ON_FACE - 1);
    const rpb_leaf *leaf =
        shape->kind->surface.get_leaf(shape, p->surface->share, place / RPB_LEAF_SIZE, room);
    return rpb_facet_at(p->surface, leaf, place % RPB_LEAF_SIZE);
}

static void offer_side(const piercer *p, size_t side)
{
    rpb_leaf room;
    rpb_facet facet = facet_of(p, p->open.first_marks[side], &room);
    rpb_line line = p->visit.search.line;
    rpb_crossing crossing;
    rpb_hit hit;
    line.min = 0;
    line.max = FLT_MAX;
    if (!rpb_cross_facet(facet, &line, &crossing)) return;
    rpb_report_crossing(&line, &crossing, crossing.distance,
                        (rpb_key){p->surface->id, p->surface->part}, facet.triangle, &hit);
    rpb_name_joint(p->surface->shape, &hit);
    rpb_shortlist_offer(p->hits, &hit);
}

// A cluster is one crossing of the side that it has more of. With as many of each, it is a wall too
// thin to measure or a ridge that is grazed, and gives both; but a ridge grazed from within is no
// crossing.
static void close_cluster(piercer *p)
{
    uint32_t fronts = p->open.counts[0], backs = p->open.counts[1];
    if (fronts + backs > 0 && (fronts != backs || !p->is_within || p->open.has_face)) {
        if (fronts >= backs) offer_side(p, 0);
        if (backs >= fronts && !p->visit.options->cull_back_faces) offer_side(p, 1);
        p->is_within = fronts > backs;
    }
    p->open.counts[0] = p->open.counts[1] = 0;
    p->open.has_face = false;
}

static bool joins_open_cluster(const piercer *p, mark m)
{
    return p->open.counts[0] + p->open.counts[1] > 0 && m >> 32 == p->open.last >> 32;
}

static void add_to_cluster(piercer *p, mark m)
{
    rpb_leaf room;
    uint32_t triangle = facet_of(p, m, &room).triangle;
    size_t side = (m & IS_BACK) != 0;
    if (p->open.counts[side]++ == 0 || triangle < p->open.first[side]) {
        p->open.first[side] = triangle;
        p->open.first_marks[side] = m;
    }
    p->open.has_face |= (m & IS_ON_FACE) != 0;
    p->open.last = m;
}

static void keep_mark(piercer *p, mark m)
{
    if (p->count < p->room) {
        put_mark(p->marks, p->count++, m);
        if (p->count < p->room) return;
        make_heap(p->marks, p->count);
    } else if (m < mark_at(p->marks, 0)) {
        sink(p->marks, p->count, 0, m);
    }
    p->visit.search.line.max = distance_of(mark_at(p->marks, 0));
}

static void pierce_triangle(rpb_visit *visit, const rpb_facet *facet)
{
    piercer *p = (piercer *)visit;
    const rpb_line *line = &visit->search.line;
    rpb_crossing crossing;
    if (!rpb_cross_facet(*facet, line, &crossing)) return;
    bool is_on_edge = rpb_is_near_an_edge(&crossing);
    if (is_on_edge &&
        !rpb_triangle_keeps_ray(facet->leaf, facet->lane, rpb_record_transform(p->surface), line))
        return;

    uint32_t bits;
    memcpy(&bits, &crossing.distance, sizeof bits);
    mark m = (mark)bits << 32 | (crossing.flags & RPB_HIT_BACK_FACE ? IS_BACK : 0) |
             (is_on_edge ? 0 : IS_ON_FACE) | (visit->leaf_number * RPB_LEAF_SIZE + facet->lane);
    if (m < p->floor) return;
    if (joins_open_cluster(p, m)) {
        add_to_cluster(p, m);
    } else {
        keep_mark(p, m);
    }
}

// Puts the marks at the end of the list's free room, if more fit there. Each mark gives at most one
// hit, as does each of the open cluster's sides, so the hits never catch up with those still
// unread.
static void choose_room(piercer *p, char *stack)
{
    const rpb_shortlist *hits = p->hits;
    size_t taken = hits->offered + 2, spare = hits->capacity > taken ? hits->capacity - taken : 0;
    bool uses_list = p->floor > 0 && spare > STACK_MARKS;
    p->room = uses_list ? spare : STACK_MARKS;
    p->marks = uses_list
                   ? (char *)hits->items + hits->capacity * hits->item_size - spare * sizeof(mark)
                   : stack;
    p->count = 0;
}

void rpb_pierce_surface(const rpb_visit *visit, const rpb_record *surface, rpb_shortlist *hits)
{
    _Alignas(mark) char stack[STACK_MARKS * sizeof(mark)];
    piercer p = {.visit = *visit, .surface = surface, .hits = hits};
    p.visit.triangle = pierce_triangle;
    for (;;) {
        choose_room(&p, stack);
        rpb_visit_triangles(&p.visit, surface);
        sort_marks(p.marks, p.count);
        for (size_t i = 0; i < p.count; i++) {
            mark m = mark_at(p.marks, i);
            if (!joins_open_cluster(&p, m)) close_cluster(&p);
            add_to_cluster(&p, m);
        }
        if (p.count < p.room) break;
        p.floor = p.open.last + 1;
        p.visit.search.line.min = distance_of(p.open.last);
        p.visit.search.line.max = visit->search.line.max;
    }
    close_cluster(&p);
}
