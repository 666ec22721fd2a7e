// Directions are points on the faces of a cube, and each face is a quadtree that grows where it is
// asked. A cell keeps only the points that could be the farthest for some direction within it: a
// point that another beats at the cell's four corners is beaten all over it.
#include "commands/extremes.h"

#include "base/vec.h"
#include "output/report.h"

#include <stdlib.h>

enum { LEAST_USES = 8, FEW_POINTS = 24, MOST_DEPTH = 8 };

typedef struct cell {
    struct cell *children[4]; // NULL until a direction falls in one.
    size_t count;
    rpb_vec3 points[];
} cell;

struct extremes {
    cell *all;
    cell *faces[6];
    bool is_worth_a_tree;
};

// A square on a face of the cube.
typedef struct patch {
    int axis;
    double sign, u, v, half_width;
} patch;

static cell *resize_cell(cell *old, size_t capacity)
{
    cell *made = resize(old, 1, sizeof(cell) + capacity * sizeof(rpb_vec3));
    if (!old) *made = (cell){0};
    return made;
}

static void destroy_cell(cell *self)
{
    for (int i = 0; self && i < 4; i++)
        destroy_cell(self->children[i]);
    free(self);
}

static int by_bits(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(rpb_vec3)); // NOLINT(bugprone-suspicious-memory-comparison)
}

static void drop_repeats(cell *self)
{
    qsort(self->points, self->count, sizeof(rpb_vec3), by_bits);
    size_t kept = 1;
    for (size_t i = 1; i < self->count; i++)
        if (by_bits(&self->points[i], &self->points[kept - 1]) != 0)
            self->points[kept++] = self->points[i];
    self->count = kept;
}

extremes *extremes_create(const rpb_shape *shape, size_t uses)
{
    size_t triangles = rpb_shape_get_triangles(shape, NULL, 0);
    extremes *self = resize(NULL, 1, sizeof *self);
    *self =
        (extremes){.all = resize_cell(NULL, 3 * triangles), .is_worth_a_tree = uses >= LEAST_USES};
    self->all->count = 3 * rpb_shape_get_triangles(shape, self->all->points, triangles);
    if (self->is_worth_a_tree) drop_repeats(self->all);
    return self;
}

void extremes_destroy(extremes *self)
{
    if (!self) return;
    for (int i = 0; i < 6; i++)
        destroy_cell(self->faces[i]);
    destroy_cell(self->all);
    free(self);
}

static rpb_dvec farthest(const cell *self, rpb_dvec along)
{
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < self->count; i++) {
        double reach = vec_dot(widen(self->points[i]), along);
        if (reach > most) best = i;
        most = greater(reach, most);
    }
    return widen(self->points[best]);
}

static rpb_dvec direction_at(const patch *area, double u, double v)
{
    double parts[3];
    parts[area->axis] = area->sign;
    parts[(area->axis + 1) % 3] = area->u + u * area->half_width;
    parts[(area->axis + 2) % 3] = area->v + v * area->half_width;
    return (rpb_dvec){parts[0], parts[1], parts[2]};
}

static cell *narrow_down(const cell *parent, const patch *area)
{
    rpb_dvec champion = farthest(parent, direction_at(area, 0, 0)), corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = direction_at(area, i & 1 ? 1 : -1, i & 2 ? 1 : -1);
    cell *child = resize_cell(NULL, parent->count + 1);
    child->points[child->count++] = nearest_floats(champion);
    for (size_t i = 0; i < parent->count; i++) {
        rpb_dvec lead = vec_sub(widen(parent->points[i]), champion);
        bool may_win = false;
        for (int k = 0; k < 4; k++)
            may_win |= vec_dot(lead, corners[k]) > 0;
        if (may_win) child->points[child->count++] = parent->points[i];
    }
    return resize_cell(child, child->count);
}

static const cell *find_cell(extremes *self, rpb_dvec along)
{
    double largest = vec_largest(along);
    int axis = fabs(along.x) == largest ? 0 : fabs(along.y) == largest ? 1 : 2;
    double u = vec_axis(along, (axis + 1) % 3) / largest,
           v = vec_axis(along, (axis + 2) % 3) / largest;
    patch area = {axis, vec_axis(along, axis) / largest, 0, 0, 1};
    cell *found = self->all, **slot = &self->faces[2 * axis + (area.sign < 0)];
    for (int depth = 0; depth < MOST_DEPTH && found->count > FEW_POINTS; depth++) {
        if (!*slot) *slot = narrow_down(found, &area);
        found = *slot;
        slot = &found->children[(u > area.u) + 2 * (v > area.v)];
        area.half_width /= 2;
        area.u += copysign(area.half_width, (u > area.u) - 0.5);
        area.v += copysign(area.half_width, (v > area.v) - 0.5);
    }
    return found;
}

double extremes_reach(extremes *self, rpb_dvec along)
{
    return vec_dot(farthest(self->is_worth_a_tree ? find_cell(self, along) : self->all, along),
                   along);
}
