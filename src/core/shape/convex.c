// Puts solids and triangles into the form of convex.h.
#include "core/shape/convex.h"

static rpb_dvec half_extents(const rpb_shape *shape)
{
    return rpb_scale(rpb_sub(rpb_widen(shape->bounds.max), rpb_widen(shape->bounds.min)), 0.5);
}

void rpb_convex_set_solid(rpb_convex *convex, const rpb_shape *shape,
                          const rpb_transform *transform, const rpb_dvec *origin)
{
    rpb_dmat linear = rpb_linear_part(transform), sizes = rpb_abs_matrix(&linear);
    rpb_dvec position = rpb_sub(rpb_widen(transform->position), *origin);
    convex->linear = linear;
    convex->position = position;
    convex->front = (rpb_dvec){0, 0, 0};
    convex->inner = rpb_add(rpb_apply(&linear, rpb_widen(shape->inner)), position);
    convex->size = 2 * rpb_largest(rpb_apply(&sizes, half_extents(shape)));

    rpb_shape_type type = shape->kind->type;
    double scale =
        type == RPB_SHAPE_SPHERE || type == RPB_SHAPE_CAPSULE ? rpb_even_scale(&linear) : 0;
    convex->shape = scale == 0 ? shape : NULL;
    convex->radius = shape->radius_top * scale;
    convex->point_count = 0;
    if (scale == 0) return;
    convex->points[0] = rpb_along(position, linear.y, 0.5 * shape->height);
    convex->points[1] = rpb_along(position, linear.y, -0.5 * shape->height);
    convex->point_count = shape->height > 0 ? 2 : 1;
}

// The normal comes from the mesh's own edges, which are exact, and not from the placed corners.
void rpb_convex_place_triangle(rpb_convex *convex, const rpb_leaf *leaf, size_t lane,
                               const rpb_transform *transform, const rpb_dvec *origin)
{
    rpb_dmat linear = rpb_linear_part(transform), cofactors = rpb_cofactors(&linear);
    rpb_dvec offset = rpb_sub(*origin, rpb_widen(transform->position)), p[3];
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        p[i] = rpb_widen(rpb_leaf_corner(leaf, lane, i));
        convex->points[i] = rpb_sub(rpb_apply(&linear, p[i]), offset);
    }
    convex->front = rpb_apply(&cofactors, rpb_cross(rpb_sub(p[1], p[0]), rpb_sub(p[2], p[0])));
    convex->has_front = true;
}

// Shortens one of a matrix's axes, along which the shape reaches `half` either way.
static rpb_dvec shorten(rpb_dvec axis, double half, double skin)
{
    double reach = half * rpb_length(axis);
    return rpb_scale(axis, reach > 2 * skin ? 1 - skin / reach : 0.5);
}

// With other axes, about its inner point.
static rpb_convex with_axes(const rpb_convex *convex, rpb_dmat linear)
{
    rpb_convex changed = *convex;
    changed.linear = linear;
    changed.position = rpb_sub(convex->inner, rpb_apply(&linear, rpb_widen(convex->shape->inner)));
    return changed;
}

rpb_convex rpb_convex_shrunk(const rpb_convex *convex, double skin)
{
    if (!convex->shape || convex->radius > 2 * skin) {
        rpb_convex shrunk = *convex;
        shrunk.radius = rpb_max(convex->radius - skin, 0.5 * convex->radius);
        return shrunk;
    }
    const rpb_dmat *m = &convex->linear;
    rpb_dvec half = half_extents(convex->shape);
    return with_axes(convex, (rpb_dmat){shorten(m->x, half.x, skin), shorten(m->y, half.y, skin),
                                        shorten(m->z, half.z, skin)});
}

rpb_convex rpb_convex_scaled(const rpb_convex *convex, double factor)
{
    const rpb_dmat *m = &convex->linear;
    return with_axes(convex, (rpb_dmat){rpb_scale(m->x, factor), rpb_scale(m->y, factor),
                                        rpb_scale(m->z, factor)});
}
