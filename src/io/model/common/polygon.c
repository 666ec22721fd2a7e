// Triangulates by clipping ears (Meisters 1975), in the plane that the polygon faces most.
//
// Only a corner that is not convex can keep another from being an ear, and clipping an ear changes
// only its two neighbours (Eberly, "Triangulation by Ear Clipping"). So each corner is tried a few
// times in all, against a tree of rectangles around runs of the corners that are not convex.
#include "io/model/common/polygon.h"

#include "core/base/vector.h"

enum { FREE_STEPS = 30000000, STEPS_PER_CORNER = 1000 };

typedef struct point {
    float x, y;
} point;

typedef struct rpb_corner {
    point at;
    uint32_t previous, next;
    bool is_queued, is_clipped;
} corner;

typedef struct rpb_rectangle {
    point min, max;
} rectangle;

// One polygon, anticlockwise.
typedef struct ring {
    rpb_triangulator *owner;
    const uint32_t *indices;
    corner *corners;
    uint32_t count, remaining;
    uint32_t alive;  // Any corner that is not clipped.
    rectangle *tree; // Node n has children 2n and 2n + 1; corner i is node `leaves` + i.
    size_t leaves;
    uint32_t *queue; // The corners to try, in a circular buffer of `count`.
    size_t head, queued;
} ring;

static const rectangle nothing = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

// Positive where a, b, c turn left.
static double turn(point a, point b, point c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool is_same(point a, point b)
{
    return a.x == b.x && a.y == b.y;
}

typedef enum bend {
    CONVEX,
    STRAIGHT,
    REFLEX,
    FOLDED, // It repeats a neighbour or doubles back, so it bounds no area.
} bend;

static bend bend_at(const ring *polygon, uint32_t index)
{
    const corner *here = &polygon->corners[index];
    point a = polygon->corners[here->previous].at, b = here->at;
    point c = polygon->corners[here->next].at;
    double side = turn(a, b, c);
    if (side != 0) return side > 0 ? CONVEX : REFLEX;
    double onward =
        ((double)b.x - a.x) * ((double)c.x - b.x) + ((double)b.y - a.y) * ((double)c.y - b.y);
    return onward > 0 ? STRAIGHT : FOLDED;
}

// Drops the axis along which the area vector is longest. False if there is no area.
static bool flatten(ring *polygon, const rpb_vec3 *vertices)
{
    const uint32_t *indices = polygon->indices;
    uint32_t count = polygon->count;
    rpb_dvec first = rpb_widen(vertices[indices[0]]), area = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++)
        area = rpb_add(area, rpb_cross(rpb_sub(rpb_widen(vertices[indices[i - 1]]), first),
                                       rpb_sub(rpb_widen(vertices[indices[i]]), first)));
    double largest = rpb_largest(area);
    int axis = fabs(area.x) == largest ? 0 : fabs(area.y) == largest ? 1 : 2;
    int to_x = rpb_axis_of(area, axis) > 0 ? 1 : 2;
    for (uint32_t i = 0; i < count; i++) {
        rpb_dvec v = rpb_widen(vertices[indices[i]]);
        point at = {(float)rpb_axis_of(v, (axis + to_x) % 3),
                    (float)rpb_axis_of(v, (axis + 3 - to_x) % 3)};
        polygon->corners[i] =
            (corner){.at = at, .previous = (i ? i : count) - 1, .next = i + 1 < count ? i + 1 : 0};
    }
    return largest > 0;
}

static bool is_convex(const ring *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        if (bend_at(polygon, i) >= REFLEX) return false;
    return true;
}

static void emit(const ring *polygon, uint32_t a, uint32_t b, uint32_t c)
{
    rpb_model_storage *storage = &polygon->owner->builder->storage;
    uint32_t *out = storage->indices.items + storage->indices.count;
    out[0] = polygon->indices[a];
    out[1] = polygon->indices[b];
    out[2] = polygon->indices[c];
    storage->indices.count += 3;
}

// Enters a corner in the tree or takes it out, according to what it now is.
static void update_tree(ring *polygon, uint32_t index)
{
    const corner *here = &polygon->corners[index];
    bool blocks = !here->is_clipped && bend_at(polygon, index) != CONVEX;
    rectangle *tree = polygon->tree;
    size_t node = polygon->leaves + index;
    if (blocks == (tree[node].min.x != INFINITY)) return;
    tree[node] = blocks ? (rectangle){here->at, here->at} : nothing;
    for (node /= 2; node > 0; node /= 2) {
        rectangle a = tree[2 * node], b = tree[2 * node + 1];
        tree[node] = (rectangle){{fminf(a.min.x, b.min.x), fminf(a.min.y, b.min.y)},
                                 {fmaxf(a.max.x, b.max.x), fmaxf(a.max.y, b.max.y)}};
    }
}

// Whether a rectangle meets an anticlockwise triangle, edges included.
static bool touches(rectangle box, const point triangle[3])
{
    point a = triangle[0], b = triangle[1], c = triangle[2];
    if (box.min.x > rpb_max(a.x, rpb_max(b.x, c.x)) ||
        box.max.x < rpb_min(a.x, rpb_min(b.x, c.x)) ||
        box.min.y > rpb_max(a.y, rpb_max(b.y, c.y)) || box.max.y < rpb_min(a.y, rpb_min(b.y, c.y)))
        return false;
    for (int i = 0; i < 3; i++) {
        point from = triangle[i], to = triangle[(i + 1) % 3];
        point leftmost = {to.y > from.y ? box.min.x : box.max.x,
                          to.x > from.x ? box.max.y : box.min.y};
        if (turn(from, to, leftmost) < 0) return false;
    }
    return true;
}

// A corner that repeats one of the triangle's own, as on the bridge to a hole, does not block it.
static bool is_blocked(const ring *polygon, const point triangle[3])
{
    for (size_t node = 1; node > 0;) {
        polygon->owner->steps++;
        if (touches(polygon->tree[node], triangle)) {
            if (node < polygon->leaves) {
                node *= 2;
                continue;
            }
            point at = polygon->tree[node].min;
            if (!is_same(at, triangle[0]) && !is_same(at, triangle[1]) && !is_same(at, triangle[2]))
                return true;
        }
        while (node % 2)
            node /= 2;
        node += node > 0;
    }
    return false;
}

static bool is_ear(const ring *polygon, uint32_t index)
{
    polygon->owner->steps++;
    const corner *here = &polygon->corners[index];
    point triangle[] = {polygon->corners[here->previous].at, here->at,
                        polygon->corners[here->next].at};
    return bend_at(polygon, index) == CONVEX && !is_blocked(polygon, triangle);
}

static void enqueue(ring *polygon, uint32_t index)
{
    if (polygon->corners[index].is_queued) return;
    polygon->corners[index].is_queued = true;
    polygon->queue[(polygon->head + polygon->queued++) % polygon->count] = index;
}

static uint32_t dequeue(ring *polygon)
{
    uint32_t index = polygon->queue[polygon->head];
    polygon->head = (polygon->head + 1) % polygon->count;
    polygon->queued--;
    polygon->corners[index].is_queued = false;
    return index;
}

// Clips a corner, and then the folded ones that this leaves, which could pass for convex later.
static void clip(ring *polygon, uint32_t index)
{
    corner *corners = polygon->corners;
    while (polygon->remaining > 2) {
        uint32_t previous = corners[index].previous, next = corners[index].next;
        emit(polygon, previous, index, next);
        corners[index].is_clipped = true;
        corners[previous].next = next;
        corners[next].previous = previous;
        polygon->remaining--;
        polygon->alive = next;

        update_tree(polygon, index);
        update_tree(polygon, previous);
        update_tree(polygon, next);
        enqueue(polygon, previous);
        enqueue(polygon, next);
        index = bend_at(polygon, next) == FOLDED ? next : previous;
        if (bend_at(polygon, index) != FOLDED) return;
    }
}

// Tries every corner, and again each whose neighbour is clipped. False if time runs out.
static bool clip_all_ears(ring *polygon)
{
    for (uint32_t i = 0, index = polygon->alive; i < polygon->remaining; i++) {
        enqueue(polygon, index);
        index = polygon->corners[index].next;
    }
    const rpb_triangulator *owner = polygon->owner;
    while (polygon->queued && polygon->remaining > 2) {
        if (owner->steps > FREE_STEPS + STEPS_PER_CORNER * owner->corners_seen) return false;
        uint32_t index = dequeue(polygon);
        if (!polygon->corners[index].is_clipped && is_ear(polygon, index)) clip(polygon, index);
    }
    return true;
}

// A polygon that crosses itself may have no ear. Any convex corner then has to do.
static void clip_regardless(ring *polygon)
{
    uint32_t index = polygon->alive;
    for (uint32_t i = 0; i < polygon->remaining && bend_at(polygon, index) != CONVEX; i++)
        index = polygon->corners[index].next;
    clip(polygon, index);
}

static rpb_status triangulate_concave(ring *polygon)
{
    rpb_triangulator *owner = polygon->owner;
    const rpb_reader *reader = owner->builder->reader;
    for (polygon->leaves = 4; polygon->leaves < polygon->count;)
        polygon->leaves *= 2;
    RPB_RESERVE(reader, owner->tree, 2 * polygon->leaves);
    RPB_RESERVE(reader, owner->queue, polygon->count);
    polygon->tree = owner->tree.items;
    polygon->queue = owner->queue.items;
    owner->corners_seen += polygon->count;

    for (size_t node = 0; node < 2 * polygon->leaves; node++)
        polygon->tree[node] = nothing;
    for (uint32_t i = 0; i < polygon->count; i++)
        update_tree(polygon, i);
    for (uint32_t i = 0; i < polygon->count; i++)
        if (!polygon->corners[i].is_clipped && bend_at(polygon, i) == FOLDED) clip(polygon, i);

    while (polygon->remaining > 2) {
        uint32_t before = polygon->remaining;
        if (!clip_all_ears(polygon))
            return rpb_fail(reader, RPB_ERROR_LIMIT,
                            "a polygon of %lu corners is too tangled to cut into triangles",
                            (unsigned long)polygon->count);
        if (polygon->remaining == before) clip_regardless(polygon);
    }
    return RPB_OK;
}

rpb_status rpb_triangulate(rpb_triangulator *triangulator, const rpb_vec3 *vertices,
                           const uint32_t *indices, uint32_t count)
{
    RPB_TRY(rpb_builder_reserve_triangles(triangulator->builder, count - 2));
    ring polygon = {.owner = triangulator, .indices = indices, .count = count, .remaining = count};
    if (count > 3) {
        RPB_RESERVE(triangulator->builder->reader, triangulator->corners, count);
        polygon.corners = triangulator->corners.items;
        if (flatten(&polygon, vertices) && !is_convex(&polygon))
            return triangulate_concave(&polygon);
    }
    for (uint32_t i = 2; i < count; i++)
        emit(&polygon, 0, i - 1, i);
    return RPB_OK;
}

void rpb_triangulator_release(rpb_triangulator *triangulator)
{
    const rpb_allocator *allocator = &triangulator->builder->reader->allocator;
    RPB_RELEASE(allocator, triangulator->corners);
    RPB_RELEASE(allocator, triangulator->tree);
    RPB_RELEASE(allocator, triangulator->queue);
}
