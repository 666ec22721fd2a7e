// Takes a ray into a solid's own space, and applies the rules for starting inside.
#include "core/base/compiler.h"
#include "core/shape/crossing.h"

// The cofactors of a transform, scaled by a power of two so that `*scale` lies in [1, 2).
RPB_INLINE rpb_dmat magnified_inverse(const rpb_transform *transform, double *scale)
{
    rpb_dmat linear = rpb_linear_part(transform), cofactors = rpb_cofactors(&linear);
    double determinant = rpb_dot(linear.x, cofactors.x);
    double factor = copysign(rpb_power_of_two(-rpb_exponent_of(determinant)), determinant);
    *scale = determinant * factor;
    return (rpb_dmat){rpb_scale(cofactors.x, factor), rpb_scale(cofactors.y, factor),
                      rpb_scale(cofactors.z, factor)};
}

// How far to move a distant origin up to a shape, or 0. It has few enough digits that the move is
// exact, so the shape is then tested as closely as from nearby.
RPB_INLINE double head_start(const rpb_shape *shape, const rpb_local_ray *ray)
{
    double size = ((double)shape->reach + shape->core_half_height) * ray->scale;
    rpb_dvec way = rpb_sub(rpb_scale(rpb_bounds_centre(&shape->bounds), ray->scale), ray->origin);
    if (!(rpb_largest(way) > 0x1p10 * size)) return 0;
    double t = rpb_dot(way, ray->direction) / rpb_dot(ray->direction, ray->direction);
    double split = t * (0x1p25 + 1); // Veltkamp's splitting, to 28 bits.
    return split - (split - t);
}

// Where there is no normal, as inside a solid or on a sphere of radius zero, it is against the ray.
// So it is where scales far beyond the promised range have made it overflow.
static inline void finish(rpb_crossing *crossing, double t, float distance, uint32_t flags,
                          rpb_dvec normal, const rpb_line *line)
{
    normal =
        rpb_has_direction(normal) ? rpb_rescale(normal) : rpb_scale(rpb_widen(line->direction), -1);
    *crossing = (rpb_crossing){.normal = {normal.x, normal.y, normal.z},
                               .t = t,
                               .weight = 1,
                               .distance = distance + 0.0f,
                               .flags = flags};
}

// Where a line's range meets a solid. The chord's normals are still to be taken through `rows`.
typedef struct piercing {
    rpb_chord chord;
    rpb_dmat rows;
    float enter, leave;
    bool starts_inside;
} piercing;

RPB_INLINE bool pass_through(const rpb_shape *shape, const rpb_transform *transform,
                             const rpb_line *line, piercing *p)
{
    rpb_local_ray ray;
    p->rows = magnified_inverse(transform, &ray.scale);
    rpb_dvec direction = rpb_widen(line->direction);
    rpb_dvec offset = rpb_sub(rpb_widen(line->origin), rpb_widen(transform->position));
    ray.origin = rpb_apply_transposed(&p->rows, offset);
    ray.direction = rpb_apply_transposed(&p->rows, direction);
    double skipped = head_start(shape, &ray);
    if (skipped != 0)
        ray.origin = rpb_apply_transposed(&p->rows, rpb_along(offset, direction, skipped));

    rpb_chord *chord = &p->chord;
    *chord = (rpb_chord){.enter = -INFINITY, .leave = INFINITY};
    if (!shape->kind->solid.clip(shape, &ray, chord)) return false;
    bool only_touches = chord->leave <= chord->enter;
    chord->enter += skipped;
    chord->leave += skipped;
    p->enter = (float)(chord->enter * line->length);
    p->leave = (float)(chord->leave * line->length);

    // A ray that only touches, just where its range starts, is on the surface heading out.
    p->starts_inside =
        p->enter < line->min || (only_touches && chord->leave * line->length == line->min);
    return p->leave >= line->min && p->enter <= line->max;
}

RPB_INLINE void cross_at_start(const piercing *p, const rpb_line *line, rpb_crossing *crossing)
{
    if (p->starts_inside) {
        finish(crossing, line->min / line->length, line->min, RPB_HIT_INSIDE, (rpb_dvec){0}, line);
    } else {
        finish(crossing, p->chord.enter, p->enter, 0, rpb_apply(&p->rows, p->chord.enter_normal),
               line);
    }
}

static void cross_at_end(const piercing *p, const rpb_line *line, rpb_crossing *crossing)
{
    if (p->leave > line->max) {
        finish(crossing, line->max / line->length, line->max, RPB_HIT_INSIDE, (rpb_dvec){0}, line);
    } else {
        finish(crossing, p->chord.leave, p->leave, RPB_HIT_EXIT,
               rpb_apply(&p->rows, p->chord.leave_normal), line);
    }
}

bool rpb_cross_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                     rpb_inside_rule rule, rpb_crossing *crossing)
{
    piercing p;
    if (!pass_through(shape, transform, line, &p)) return false;
    if (!p.starts_inside || rule == RPB_INSIDE_START) {
        cross_at_start(&p, line, crossing);
        return true;
    }
    if (rule == RPB_INSIDE_SKIP || p.leave > line->max) return false;
    cross_at_end(&p, line, crossing);
    crossing->flags |= RPB_HIT_INSIDE;
    return true;
}

bool rpb_clip_to_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                       rpb_crossing ends[2])
{
    piercing p;
    if (!pass_through(shape, transform, line, &p)) return false;
    cross_at_start(&p, line, &ends[0]);
    cross_at_end(&p, line, &ends[1]);
    return true;
}
