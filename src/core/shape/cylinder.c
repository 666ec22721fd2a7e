// The cylinder with two radii, and the cone, which is one whose top radius is zero.
#include "core/shape/clip.h"

// A line as the wall sees it. The wall is x^2 + z^2 = y^2, where y stands for its radius at the
// point's height. All three are multiplied by the shape's height, which spares a division.
typedef struct wall_view {
    rpb_dvec origin, direction;
    double widening; // How much of the normal leans along the axis, for each unit of radius.
    double stretch;
} wall_view;

static wall_view view_wall(const rpb_shape *shape, const rpb_local_ray *ray)
{
    // With no height there is only a disc, as wide as the wider end.
    bool straight = shape->height == 0 || shape->radius_top == shape->radius_bottom;
    double top = shape->radius_top, bottom = shape->radius_bottom;
    double stretch = straight ? 1 : shape->height, widening = straight ? 0 : top - bottom;
    double middle = (straight ? rpb_max(top, bottom) : 0.5 * (top + bottom)) * ray->scale;
    rpb_dvec o = ray->origin, d = ray->direction;
    return (wall_view){{o.x * stretch, middle * stretch + o.y * widening, o.z * stretch},
                       {d.x * stretch, d.y * widening, d.z * stretch},
                       widening,
                       stretch};
}

// The normal at a point of the wall, of which only x and z matter.
static rpb_dvec wall_normal(const wall_view *wall, rpb_dvec p)
{
    double radius = sqrt(p.x * p.x + p.z * p.z);
    if (radius == 0) return (rpb_dvec){0, -wall->widening, 0};
    return (rpb_dvec){p.x * wall->stretch, -radius * wall->widening, p.z * wall->stretch};
}

// For a line that is less steep than the wall, and so crosses it twice or not at all.
static void clip_across(const wall_view *wall, const double roots[2], double discriminant,
                        rpb_chord *chord)
{
    // Each point is put together from its parts along and across the direction, which are known
    // far better than origin + t * direction when the origin is far.
    rpb_dvec o = wall->origin, d = wall->direction, sideways = {d.z, 0, -d.x};
    rpb_dvec across = rpb_scale(sideways, rpb_dot(o, sideways));
    double half_chord = sqrt(discriminant);
    if (roots[0] > chord->enter) {
        double along = (o.y + roots[0] * d.y) * d.y - half_chord;
        rpb_chord_enter(chord, roots[0], wall_normal(wall, rpb_along(across, d, along)));
    }
    if (roots[1] < chord->leave) {
        double along = (o.y + roots[1] * d.y) * d.y + half_chord;
        rpb_chord_leave(chord, roots[1], wall_normal(wall, rpb_along(across, d, along)));
    }
}

static void clip_once(const wall_view *wall, double t, bool entering, rpb_chord *chord)
{
    rpb_dvec normal = wall_normal(wall, rpb_along(wall->origin, wall->direction, t));
    if (entering) rpb_chord_enter(chord, t, normal);
    if (!entering) rpb_chord_leave(chord, t, normal);
}

// Narrows a chord to within the wall. The wall's mirror image beyond the apex may be included,
// since the slab between the ends cuts that away.
static bool clip_wall(const wall_view *wall, rpb_chord *chord)
{
    rpb_dvec o = wall->origin, d = wall->direction, moment = rpb_cross(o, d);
    double a = rpb_difference(d.x * d.x + d.z * d.z, d.y * d.y);
    double b = o.x * d.x + o.z * d.z - o.y * d.y;
    double c = rpb_difference(o.x * o.x + o.z * o.z, o.y * o.y);
    double discriminant =
        rpb_difference(moment.x * moment.x + moment.z * moment.z, moment.y * moment.y);

    if (a == 0) { // Parallel to the wall.
        if (b == 0) return c <= 0;
        clip_once(wall, -0.5 * c / b, b < 0, chord);
    } else {
        if (a > 0 && !(discriminant >= 0)) return false;
        double roots[2];
        rpb_solve_quadratic(a, b, c, rpb_max(discriminant, 0), roots);
        if (a > 0) clip_across(wall, roots, discriminant, chord);
        if (a < 0)
            clip_once(wall, roots[d.y > 0], d.y > 0, chord); // It enters towards the wide end.
    }
    return rpb_span_remains(chord);
}

static bool clip_cylinder(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord)
{
    double half = 0.5 * shape->height * ray->scale;
    wall_view wall = view_wall(shape, ray);
    return rpb_clip_slab(ray->origin.y, ray->direction.y, -half, half, (rpb_dvec){0, 1, 0},
                         chord) &&
           clip_wall(&wall, chord);
}

static rpb_dvec support_cylinder(const rpb_shape *shape, rpb_dvec d)
{
    double across = sqrt(d.x * d.x + d.z * d.z), half = 0.5 * shape->height;
    bool is_top =
        shape->radius_top * across + half * d.y > shape->radius_bottom * across - half * d.y;
    double reach = across > 0 ? (is_top ? shape->radius_top : shape->radius_bottom) / across : 0;
    return (rpb_dvec){d.x * reach, is_top ? half : -half, d.z * reach};
}

static const rpb_shape_class cylinder_class = {
    RPB_SHAPE_CYLINDER, RPB_FAMILY_SOLID,
    .solid = {.clip = clip_cylinder, .support = support_cylinder}};
static const rpb_shape_class cone_class = {
    RPB_SHAPE_CONE, RPB_FAMILY_SOLID,
    .solid = {.clip = clip_cylinder, .support = support_cylinder}};

static rpb_status create(const rpb_shape_class *kind, const rpb_cylinder_desc *desc,
                         rpb_shape **shape)
{
    rpb_vec3 sizes = {desc->radius_top, desc->radius_bottom, desc->height};
    float radius = (float)rpb_max(desc->radius_top, desc->radius_bottom);
    rpb_vec3 half = {radius, desc->height / 2, radius};
    rpb_status status = rpb_shape_create_centred(kind, desc->allocator, sizes, half, shape);
    if (status != RPB_OK) return status;
    (*shape)->radius_top = desc->radius_top;
    (*shape)->radius_bottom = desc->radius_bottom;
    (*shape)->height = desc->height;
    (*shape)->reach = radius;
    (*shape)->core_half_height = half.y;
    return RPB_OK;
}

rpb_status rpb_shape_cylinder(const rpb_cylinder_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    return status != RPB_OK ? status : create(&cylinder_class, desc, shape);
}

rpb_status rpb_shape_cone(const rpb_cone_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status != RPB_OK) return status;
    rpb_cylinder_desc pointed = {
        .allocator = desc->allocator, .radius_bottom = desc->radius, .height = desc->height};
    return create(&cone_class, &pointed, shape);
}
