// Takes a ray into a solid's own space, and finds where it enters. The kernels inline this.
#pragma once

#include "core/base/simd.h"
#include "core/shape/clip.h"
#include "core/shape/crossing.h"

// A transform's inverse times `scale`, by columns: its cofactors, times the power of two that
// brings its determinant into [1, 2).
typedef struct rpb_magnified_inverse {
    rpb_d3 columns[3];
    double scale;
} rpb_magnified_inverse;

RPB_INLINE rpb_magnified_inverse rpb_magnify_inverse(const rpb_transform *t)
{
    rpb_f4 rows[3];
    rpb_f4_transpose((const rpb_f4[]){rpb_f4_load(&t->x), rpb_f4_load(&t->y), rpb_f4_load(&t->z)},
                     rows);
    rpb_d3 next[3], last[3], columns[3];
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++) {
        next[k] = rpb_d3_widen(rpb_f4_yzx(rows[k]));
        last[k] = rpb_d3_widen(rpb_f4_zxy(rows[k]));
    }
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++)
        columns[k] = rpb_d3_sub(rpb_d3_mul(next[(k + 1) % 3], last[(k + 2) % 3]),
                                rpb_d3_mul(last[(k + 1) % 3], next[(k + 2) % 3]));
    double determinant = rpb_dot(rpb_widen(t->x), (rpb_dvec){rpb_d3_unpack(columns[0]).x,
                                                             rpb_d3_unpack(columns[1]).x,
                                                             rpb_d3_unpack(columns[2]).x});
    double factor = copysign(rpb_power_of_two(-rpb_exponent_of(determinant)), determinant);
    return (rpb_magnified_inverse){{rpb_d3_scale(columns[0], factor),
                                    rpb_d3_scale(columns[1], factor),
                                    rpb_d3_scale(columns[2], factor)},
                                   determinant * factor};
}

// Takes a normal from the solid's space to the world's.
RPB_INLINE rpb_dvec rpb_carry_normal(const rpb_magnified_inverse *inverse, rpb_dvec normal)
{
    rpb_d3 own = rpb_d3_pack(normal);
    return (rpb_dvec){rpb_d3_dot(inverse->columns[0], own), rpb_d3_dot(inverse->columns[1], own),
                      rpb_d3_dot(inverse->columns[2], own)};
}

// How far to move a distant origin up to a shape, or 0. It has few enough digits that the move is
// exact, so the shape is then tested as closely as from nearby.
RPB_INLINE double rpb_head_start(const rpb_shape *shape, rpb_d3 origin, rpb_d3 direction,
                                 double scale)
{
    double size = ((double)shape->reach + shape->core_half_height) * scale;
    rpb_d3 centre = rpb_d3_scale(
        rpb_d3_add(rpb_d3_read(&shape->bounds.min), rpb_d3_read(&shape->bounds.max)), 0.5);
    rpb_d3 way = rpb_d3_sub(rpb_d3_scale(centre, scale), origin);
    if (!RPB_RARELY(rpb_d3_at_most(rpb_d3_abs(way), rpb_d3_splat(0x1p10 * size)) != 7)) return 0;
    double t = rpb_d3_dot(way, direction) / rpb_d3_dot(direction, direction);
    double split = t * (0x1p25 + 1); // Veltkamp's splitting, to 28 bits.
    return split - (split - t);
}

// Gives what clipping to a box's three slabs in turn does, with no branch on which faces are
// crossed. Returns false for a line that starts in a face's plane, runs along one, or does not
// plainly hit.
RPB_INLINE bool rpb_cross_box_plainly(const rpb_shape *box, rpb_d3 origin, rpb_d3 direction,
                                      double scale, rpb_chord *chord)
{
    static const rpb_dvec axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    rpb_d3 low = rpb_d3_scale(rpb_d3_read(&box->bounds.min), scale);
    rpb_d3 high = rpb_d3_scale(rpb_d3_read(&box->bounds.max), scale);
    rpb_d3 to_low = rpb_d3_sub(low, origin), to_high = rpb_d3_sub(high, origin);
    rpb_d3 rounding = rpb_d3_scale(rpb_d3_max(rpb_d3_abs(low), rpb_d3_abs(high)), RPB_TOUCHING);
    if (rpb_d3_at_most(rpb_d3_min(rpb_d3_abs(to_low), rpb_d3_abs(to_high)), rounding) |
        rpb_d3_at_most(rpb_d3_abs(direction), rpb_d3_splat(0)))
        return false;

    to_low = rpb_d3_div(to_low, direction);
    to_high = rpb_d3_div(to_high, direction);
    rpb_d3 firsts = rpb_d3_min(to_low, to_high), lasts = rpb_d3_max(to_low, to_high);
    rpb_dvec first = rpb_d3_unpack(firsts), last = rpb_d3_unpack(lasts);
    double enter = rpb_max(first.z, rpb_max(first.y, first.x));
    double leave = rpb_min(last.z, rpb_min(last.y, last.x)), speeds[4];
    if (!(enter < leave)) return false;
    size_t in = rpb_lowest_bit(rpb_d3_at_most(rpb_d3_splat(enter), firsts));
    size_t out = rpb_lowest_bit(rpb_d3_at_most(lasts, rpb_d3_splat(leave)));
    rpb_d3_store(speeds, direction);
    *chord = (rpb_chord){enter, leave, rpb_scale(axes[in], -speeds[in]),
                         rpb_scale(axes[out], speeds[out])};
    return true;
}

// Where a line's range meets a solid. The chord's normals are in the solid's space.
typedef struct rpb_piercing {
    rpb_magnified_inverse inverse;
    rpb_chord chord;
    float enter, leave;
    bool starts_inside;
} rpb_piercing;

RPB_INLINE bool rpb_clip_solid(const rpb_shape *shape, rpb_d3 origin, rpb_d3 direction,
                               double scale, rpb_chord *chord)
{
    rpb_local_ray ray = {rpb_d3_unpack(origin), rpb_d3_unpack(direction), scale};
    if (shape->kind == &rpb_sphere_class)
        return rpb_cross_ball(ray.origin, ray.direction, shape->radius_top * scale, chord);
    if (shape->kind == &rpb_box_class &&
        rpb_cross_box_plainly(shape, origin, direction, scale, chord))
        return true;

    // The class gets copies, which lets the shortcuts keep theirs in registers.
    rpb_chord whole = {.enter = -INFINITY, .leave = INFINITY};
    bool remains =
        shape->kind->solid.clip(shape, &(rpb_local_ray){ray.origin, ray.direction, scale}, &whole);
    *chord = whole;
    return remains;
}

// The transform must not be singular.
RPB_INLINE bool rpb_pierce_solid(const rpb_shape *shape, const rpb_transform *transform,
                                 const rpb_line *line, rpb_piercing *p)
{
    p->inverse = rpb_magnify_inverse(transform);
    const rpb_d3 *inward = p->inverse.columns;
    rpb_vec3 at = transform->position;
    rpb_d3 offset =
        rpb_d3_sub(rpb_d3_read(&line->origin), rpb_d3_widen(rpb_f4_set(at.x, at.y, at.z, 0)));
    rpb_d3 heading = rpb_d3_read(&line->direction);
    rpb_d3 origin = rpb_d3_combine(inward, offset), direction = rpb_d3_combine(inward, heading);
    double skipped = rpb_head_start(shape, origin, direction, p->inverse.scale);
    if (RPB_RARELY(skipped != 0))
        origin = rpb_d3_combine(inward, rpb_d3_add(offset, rpb_d3_scale(heading, skipped)));

    rpb_chord *chord = &p->chord;
    if (!rpb_clip_solid(shape, origin, direction, p->inverse.scale, chord)) return false;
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

// Where there is no normal, as inside a solid or on a sphere of radius zero, it is against the ray.
// So it is where scales far beyond the promised range have made it overflow.
RPB_INLINE rpb_crossing rpb_solid_crossing(double t, float distance, uint32_t flags,
                                           rpb_dvec normal, const rpb_line *line)
{
    double size = fabs(normal.x) + fabs(normal.y) + fabs(normal.z);
    if (RPB_RARELY(!(size > 0x1p-200 && size < 0x1p200)))
        normal = rpb_has_direction(normal) ? rpb_rescale(normal)
                                           : rpb_scale(rpb_widen(line->direction), -1);
    rpb_crossing crossing = {.t = t, .weight = 1, .distance = distance + 0.0f, .flags = flags};
    rpb_d3_store(crossing.normal, rpb_d3_pack(normal));
    return crossing;
}

// For a line that does not start inside.
RPB_INLINE rpb_crossing rpb_entry_of(const rpb_piercing *p, const rpb_line *line)
{
    return rpb_solid_crossing(p->chord.enter, p->enter, 0,
                              rpb_carry_normal(&p->inverse, p->chord.enter_normal), line);
}
