// Bounds a collider by how far its shape reaches along each of the world's axes.
#include "commands/bounds.h"

#include "base/vec.h"
#include "commands/extremes.h"
#include "output/report.h"

#include <stdlib.h>

// What is known of a shape, for all the colliders that have it.
typedef struct outline {
    const rpb_shape *shape;
    rpb_shape_info info;
    size_t uses;       // 0 if its own box is close enough.
    extremes *corners; // NULL until they are needed.
} outline;

precise_bounds empty_bounds(void)
{
    return (precise_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool bounds_are_empty(precise_bounds bounds)
{
    return bounds.min.x > bounds.max.x;
}

precise_bounds join_bounds(precise_bounds a, precise_bounds b)
{
    return (precise_bounds){
        {lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y), lesser(a.min.z, b.min.z)},
        {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y), greater(a.max.z, b.max.z)}};
}

static double box_reach(rpb_bounds box, rpb_dvec along)
{
    rpb_dvec corner = {along.x < 0 ? box.min.x : box.max.x, along.y < 0 ? box.min.y : box.max.y,
                       along.z < 0 ? box.min.z : box.max.z};
    return vec_dot(corner, along);
}

static bool is_bounded_by_corners(rpb_shape_type type)
{
    return type != RPB_SHAPE_BOX && type != RPB_SHAPE_SPHERE && type != RPB_SHAPE_CAPSULE &&
           type != RPB_SHAPE_CYLINDER && type != RPB_SHAPE_CONE;
}

// The largest dot product of `along` with a point of the shape: its support function.
static double reach(outline *self, rpb_dvec along)
{
    const rpb_shape_info *info = &self->info;
    bool is_along_an_axis = (along.x != 0) + (along.y != 0) + (along.z != 0) <= 1;
    if (is_along_an_axis || info->type == RPB_SHAPE_BOX || self->uses == 0)
        return box_reach(info->bounds, along);

    double rise = along.y * info->height / 2;
    if (info->type == RPB_SHAPE_SPHERE || info->type == RPB_SHAPE_CAPSULE)
        return fabs(rise) + info->radius_top * vec_length(along);
    if (info->type == RPB_SHAPE_CYLINDER || info->type == RPB_SHAPE_CONE) {
        double across = sqrt(along.x * along.x + along.z * along.z);
        return greater(info->radius_top * across + rise, info->radius_bottom * across - rise);
    }
    if (!self->corners) self->corners = extremes_create(self->shape, self->uses);
    return extremes_reach(self->corners, along);
}

static const rpb_shape *shape_at(const rpb_scene *scene, size_t index)
{
    rpb_collider_desc collider = {0};
    rpb_scene_get(scene, index, &collider);
    return collider.shape;
}

static outline outline_of(const rpb_shape *shape, size_t uses)
{
    outline made = {.shape = shape, .uses = uses};
    rpb_shape_get_info(shape, &made.info);
    return made;
}

static precise_bounds place_outline(outline *self, const rpb_scene *scene, size_t index)
{
    bool is_all_holes = self->info.bounds.min.x > self->info.bounds.max.x;
    if (is_all_holes || (is_bounded_by_corners(self->info.type) && self->info.triangle_count == 0))
        return empty_bounds();

    rpb_dtransform t;
    rpb_scene_get_transform(scene, index, &t);
    rpb_dvec rows[3] = {{t.x.x, t.y.x, t.z.x}, {t.x.y, t.y.y, t.z.y}, {t.x.z, t.y.z, t.z.z}};
    double back[3], forth[3];
    for (int i = 0; i < 3; i++) {
        back[i] = reach(self, vec_scale(rows[i], -1));
        forth[i] = reach(self, rows[i]);
    }
    return (precise_bounds){vec_sub(t.position, (rpb_dvec){back[0], back[1], back[2]}),
                            vec_add(t.position, (rpb_dvec){forth[0], forth[1], forth[2]})};
}

precise_bounds loose_bounds(const rpb_scene *scene, size_t index)
{
    outline box = outline_of(shape_at(scene, index), 0);
    return place_outline(&box, scene, index);
}

typedef struct use {
    const rpb_shape *shape;
    size_t index;
} use;

static int by_shape(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const use *)left)->shape, b = (uintptr_t)((const use *)right)->shape;
    return (a > b) - (a < b);
}

precise_bounds *tight_bounds(const rpb_scene *scene)
{
    size_t count = rpb_scene_count(scene);
    precise_bounds *bounds = resize(NULL, count, sizeof *bounds);
    use *uses = resize(NULL, count, sizeof *uses);
    for (size_t i = 0; i < count; i++)
        uses[i] = (use){shape_at(scene, i), i};
    qsort(uses, count, sizeof *uses, by_shape);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && uses[end].shape == uses[first].shape)
            end++;
        outline shared = outline_of(uses[first].shape, end - first);
        for (size_t i = first; i < end; i++)
            bounds[uses[i].index] = place_outline(&shared, scene, uses[i].index);
        extremes_destroy(shared.corners);
    }
    free(uses);
    return bounds;
}
