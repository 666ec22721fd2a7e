// Quickhull (Barber, Dobkin and Huhdanpaa 1996). Every decision is an exact orientation test, so
// there are no tolerances and no faces to merge or repair.
#include "core/shape/quickhull.h"

#include "core/base/exact.h"
#include "core/base/memory.h"

#define NONE UINT32_MAX

typedef struct face {
    uint32_t corners[3];
    uint32_t neighbours[3]; // Across the edge that starts at each corner.
    uint32_t outside;       // The first of the points that see this face, which is the farthest.
    uint32_t next;          // In the list of buried faces, of new ones or of free ones.
    double outside_height;
    rpb_dvec normal;
    bool buried;
} face;

typedef struct builder {
    const rpb_vec3 *points;
    const rpb_allocator *allocator;
    uint32_t *next_outside; // For each point, the next in its face's list.
    uint32_t *face_from;    // For each point on the horizon, the new face whose edge starts there.
    face *faces;
    size_t face_capacity;
    uint32_t face_count;
    uint32_t free_faces;
} builder;

static bool sees(const builder *b, uint32_t point, const face *f)
{
    return rpb_orientation(b->points[f->corners[0]], b->points[f->corners[1]],
                           b->points[f->corners[2]], b->points[point]) > 0;
}

// Makes a face at the head of `*list`. Returns NONE if there is no memory for it.
static uint32_t add_face(builder *b, uint32_t p, uint32_t q, uint32_t r, uint32_t *list)
{
    uint32_t index = b->free_faces;
    if (index != NONE) {
        b->free_faces = b->faces[index].next;
    } else {
        face *faces = rpb_grow(b->allocator, b->faces, &b->face_capacity, (size_t)b->face_count + 1,
                               sizeof *faces);
        if (!faces) return NONE;
        b->faces = faces;
        index = b->face_count++;
    }
    b->faces[index] =
        (face){.corners = {p, q, r},
               .outside = NONE,
               .next = *list,
               .normal = rpb_triangle_normal(b->points[p], b->points[q], b->points[r])};
    return *list = index;
}

// Gives a point to the first face in a list that it sees. If it sees none, it is inside for good.
static void assign(builder *b, uint32_t point, uint32_t list)
{
    while (list != NONE && !sees(b, point, &b->faces[list]))
        list = b->faces[list].next;
    if (list == NONE) return;

    face *f = &b->faces[list];
    rpb_dvec offset = rpb_sub(rpb_widen(b->points[point]), rpb_widen(b->points[f->corners[0]]));
    double height = rpb_dot(f->normal, offset);
    bool farthest = f->outside == NONE || height > f->outside_height;
    uint32_t *link = farthest ? &f->outside : &b->next_outside[f->outside];
    b->next_outside[point] = *link;
    *link = point;
    if (farthest) f->outside_height = height;
}

// Marks every face that a point sees, spreading from one, and chains them after that one.
static void bury_visible(builder *b, uint32_t point, uint32_t first)
{
    uint32_t last = first;
    b->faces[first].buried = true;
    b->faces[first].next = NONE;
    for (uint32_t at = first; at != NONE; at = b->faces[at].next) {
        for (int edge = 0; edge < 3; edge++) {
            uint32_t index = b->faces[at].neighbours[edge];
            face *neighbour = &b->faces[index];
            if (neighbour->buried || !sees(b, point, neighbour)) continue;
            neighbour->buried = true;
            neighbour->next = NONE;
            last = b->faces[last].next = index;
        }
    }
}

// Joins a point to each edge between a buried face and a live one, listing the faces in `*cone`.
static bool raise_cone(builder *b, uint32_t point, uint32_t buried, uint32_t *cone)
{
    for (; buried != NONE; buried = b->faces[buried].next) {
        for (int edge = 0; edge < 3; edge++) {
            uint32_t outer = b->faces[buried].neighbours[edge];
            if (b->faces[outer].buried) continue;
            uint32_t from = b->faces[buried].corners[edge];
            uint32_t to = b->faces[buried].corners[(edge + 1) % 3];
            uint32_t made = b->face_from[from] = add_face(b, from, to, point, cone);
            if (made == NONE) return false;
            b->faces[made].neighbours[0] = outer;
            for (int k = 0; k < 3; k++)
                if (b->faces[outer].corners[k] == to) b->faces[outer].neighbours[k] = made;
        }
    }
    for (uint32_t at = *cone; at != NONE; at = b->faces[at].next) {
        uint32_t beside = b->face_from[b->faces[at].corners[1]];
        b->faces[at].neighbours[1] = beside;
        b->faces[beside].neighbours[2] = at;
    }
    return true;
}

// Grows the hull to a point that sees face `seen`.
static bool add_point(builder *b, uint32_t point, uint32_t seen)
{
    uint32_t cone = NONE;
    bury_visible(b, point, seen);
    if (!raise_cone(b, point, seen, &cone)) return false;
    while (seen != NONE) {
        face *f = &b->faces[seen];
        while (f->outside != NONE) {
            uint32_t orphan = f->outside;
            f->outside = b->next_outside[orphan];
            if (orphan != point) assign(b, orphan, cone);
        }
        uint32_t next = f->next;
        f->next = b->free_faces;
        b->free_faces = seen;
        seen = next;
    }
    return true;
}

// Finds three points that span a large triangle; false if all of them lie on a line.
static bool find_base(const rpb_vec3 *points, uint32_t count, uint32_t base[3])
{
    double longest = 0, widest = 0;
    base[0] = base[1] = base[2] = 0;
    for (uint32_t i = 0; i < count; i++)
        if (points[i].x < points[base[0]].x) base[0] = i;
    for (uint32_t i = 0; i < count; i++) {
        double length = rpb_largest(rpb_sub(rpb_widen(points[i]), rpb_widen(points[base[0]])));
        if (length > longest) longest = length, base[1] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        double area = rpb_largest(rpb_triangle_normal(points[base[0]], points[base[1]], points[i]));
        if (area > widest) widest = area, base[2] = i;
    }
    return widest > 0;
}

static void assign_all(builder *b, uint32_t count)
{
    uint32_t live = NONE;
    for (uint32_t i = 0; i < b->face_count; i++) {
        if (b->faces[i].buried) continue;
        b->faces[i].next = live;
        live = i;
    }
    for (uint32_t i = 0; i < count; i++)
        assign(b, i, live);
}

// Starts from the two sides of one triangle, and grows until no face has a point outside it. Points
// in that triangle's plane see neither side, so all are assigned again once there is a volume.
static bool grow_hull(builder *b, uint32_t count)
{
    uint32_t base[3], sides = NONE;
    if (!find_base(b->points, count, base)) return true;
    if (add_face(b, base[0], base[1], base[2], &sides) == NONE ||
        add_face(b, base[0], base[2], base[1], &sides) == NONE)
        return false;
    for (int edge = 0; edge < 3; edge++)
        b->faces[0].neighbours[edge] = 1;
    assign_all(b, count);
    uint32_t side = b->faces[0].outside != NONE ? 0 : 1, apex = b->faces[side].outside;
    if (apex == NONE) return true;
    b->faces[0].outside = b->faces[1].outside = NONE;
    if (!add_point(b, apex, side)) return false;
    assign_all(b, count);

    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0; i < b->face_count; i++) {
            if (b->faces[i].outside == NONE) continue;
            if (!add_point(b, b->faces[i].outside, i)) return false;
            grew = true;
        }
    }
    return true;
}

static uint32_t *list_corners(const builder *b, uint32_t *triangle_count)
{
    uint32_t live = 0;
    for (uint32_t i = 0; i < b->face_count; i++)
        live += !b->faces[i].buried;
    *triangle_count = live >= 4 ? live : 0;
    uint32_t *corners = rpb_allocate(b->allocator, 3 * (size_t)*triangle_count, sizeof *corners);
    if (!corners || *triangle_count == 0) return corners;

    uint32_t *next = corners;
    for (uint32_t i = 0; i < b->face_count; i++)
        for (int k = 0; k < 3 && !b->faces[i].buried; k++)
            *next++ = b->faces[i].corners[k];
    return corners;
}

rpb_status rpb_quickhull(const rpb_vec3 *points, uint32_t count, const rpb_allocator *allocator,
                         uint32_t **corners, uint32_t *triangle_count)
{
    uint32_t *links = rpb_allocate(allocator, 2 * (size_t)count, sizeof *links);
    if (!links) return RPB_ERROR_OUT_OF_MEMORY;
    builder b = {.points = points,
                 .allocator = allocator,
                 .next_outside = links,
                 .face_from = links + count,
                 .free_faces = NONE};
    *corners = grow_hull(&b, count) ? list_corners(&b, triangle_count) : NULL;
    rpb_release(allocator, b.faces, b.face_capacity, sizeof *b.faces);
    rpb_release(allocator, links, 2 * (size_t)count, sizeof *links);
    return *corners ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}
