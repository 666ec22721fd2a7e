// Puts solids and triangles into the form of convex.h.
#include "core/shape/convex.h"

static rpb_dvec half_extents(const rpb_shape *shape)
{
    return rpb_scale(rpb_sub(rpb_widen(shape->bounds.max), rpb_widen(shape->bounds.min)), 0.5);
}

rpb_convex rpb_convex_of_solid(const rpb_shape *shape, const rpb_transform *transform,
                               rpb_dvec origin)
{
    rpb_dmat linear = rpb_linear_part(transform), sizes = rpb_abs_matrix(&linear);
    rpb_dvec position = rpb_sub(rpb_widen(transform->position), origin);
    rpb_convex convex = {.shape = shape,
                         .linear = linear,
                         .position = position,
                         .inner = rpb_add(rpb_apply(&linear, rpb_widen(shape->inner)), position),
                         .size = 2 * rpb_largest(rpb_apply(&sizes, half_extents(shape)))};

    rpb_shape_type type = shape->kind->type;
    double scale =
        type == RPB_SHAPE_SPHERE || type == RPB_SHAPE_CAPSULE ? rpb_even_scale(&linear) : 0;
    if (scale == 0) return convex;
    convex.shape = NULL;
    convex.radius = shape->radius_top * scale;
    convex.points[0] = rpb_along(position, linear.y, 0.5 * shape->height);
    convex.points[1] = rpb_along(position, linear.y, -0.5 * shape->height);
    convex.point_count = shape->height > 0 ? 2 : 1;
    return convex;
}

bool rpb_convex_of_triangle(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                            rpb_dvec origin, rpb_convex *convex, rpb_dvec *front)
{
    rpb_dvec *p = convex->points;
    for (int i = 0; i < 3; i++)
        p[i] = rpb_widen(rpb_leaf_corner(leaf, lane, i));
    rpb_dvec e1 = rpb_sub(p[1], p[0]), e2 = rpb_sub(p[2], p[0]), normal = rpb_cross(e1, e2);
    rpb_dvec offset = rpb_scale(origin, -1);
    if (transform) {
        rpb_dmat linear = rpb_linear_part(transform), cofactors = rpb_cofactors(&linear);
        offset = rpb_add(offset, rpb_widen(transform->position));
        normal = rpb_apply(&cofactors, normal);
        for (int i = 0; i < 3; i++)
            p[i] = rpb_apply(&linear, p[i]);
    }
    for (int i = 0; i < 3; i++)
        p[i] = rpb_add(p[i], offset);
    double length = rpb_length(normal);
    if (!(length > 0 && length < INFINITY)) return false;

    *front = rpb_scale(normal, 1 / length);
    convex->shape = NULL;
    convex->point_count = 3;
    convex->radius = 0;
    convex->inner = rpb_scale(rpb_add(rpb_add(p[0], p[1]), p[2]), 1 / 3.0);
    convex->size = rpb_max(rpb_largest(rpb_sub(p[1], p[0])), rpb_largest(rpb_sub(p[2], p[0])));
    return true;
}

// Shortens one of a matrix's axes, along which the shape reaches `half` either way.
static rpb_dvec shorten(rpb_dvec axis, double half, double skin)
{
    double reach = half * rpb_length(axis);
    return rpb_scale(axis, reach > 2 * skin ? 1 - skin / reach : 0.5);
}

rpb_convex rpb_convex_shrunk(const rpb_convex *convex, double skin)
{
    rpb_convex shrunk = *convex;
    if (!convex->shape) {
        shrunk.radius = rpb_max(convex->radius - skin, 0.5 * convex->radius);
        return shrunk;
    }
    rpb_dvec half = half_extents(convex->shape);
    shrunk.linear =
        (rpb_dmat){shorten(convex->linear.x, half.x, skin), shorten(convex->linear.y, half.y, skin),
                   shorten(convex->linear.z, half.z, skin)};
    shrunk.position =
        rpb_sub(convex->inner, rpb_apply(&shrunk.linear, rpb_widen(convex->shape->inner)));
    return shrunk;
}
