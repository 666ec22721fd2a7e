// The work is done in the space where the box is the cube from -1 to 1, so that a turned or sheared
// box costs no more than an upright one. The thirteen axes are the triangle's normal, the cube's
// three, and the cross product of each edge with each of those.
#include "core/shape/box_triangle.h"

enum { FACE = 0, FIRST_SIDE = 1, FIRST_EDGE = 4, AXES = 13 };

typedef struct shadows {
    double corners[3][3], direction[3];
    rpb_dvec axes[AXES];
    // Along each axis: where the box's centre must be to touch; how fast it moves; and how much a
    // length of 1 in the world can count there.
    double low[AXES], high[AXES], speed[AXES], unit[AXES];
} shadows;

RPB_INLINE void store_in_cube(const rpb_mover *mover, rpb_dvec v, double to[3])
{
    v = rpb_apply_transposed(&mover->rows, v);
    to[0] = v.x, to[1] = v.y, to[2] = v.z;
}

static rpb_dvec vector_of(const double v[3])
{
    return (rpb_dvec){v[0], v[1], v[2]};
}

RPB_INLINE void cast_edge_shadow(shadows *s, int i, int k, const double lengths[3])
{
    const double *a = s->corners[i], *b = s->corners[(i + 1) % 3], *c = s->corners[(i + 2) % 3];
    int axis = FIRST_EDGE + 3 * i + k, u = (k + 1) % 3, v = (k + 2) % 3;
    double on_u = b[v] - a[v], on_v = a[u] - b[u], half = fabs(on_u) + fabs(on_v);
    double edge = on_u * a[u] + on_v * a[v], tip = on_u * c[u] + on_v * c[v];
    s->axes[axis] = k == 0   ? (rpb_dvec){0, on_u, on_v}
                    : k == 1 ? (rpb_dvec){on_v, 0, on_u}
                             : (rpb_dvec){on_u, on_v, 0};
    s->low[axis] = rpb_min(edge, tip) - half;
    s->high[axis] = rpb_max(edge, tip) + half;
    s->speed[axis] = on_u * s->direction[u] + on_v * s->direction[v];
    s->unit[axis] = fabs(on_u) * lengths[u] + fabs(on_v) * lengths[v];
}

static void cast_shadows(const rpb_mover *mover, const rpb_convex *triangle, shadows *s)
{
    const double lengths[3] = {mover->row_lengths.x, mover->row_lengths.y, mover->row_lengths.z};
    for (int i = 0; i < 3; i++)
        store_in_cube(mover, rpb_sub(triangle->points[i], mover->convex.position), s->corners[i]);
    store_in_cube(mover, mover->direction, s->direction);

    rpb_dvec front = triangle->front, face = rpb_apply_transposed(&mover->arms, front);
    double plane = rpb_dot(front, rpb_sub(triangle->points[0], mover->convex.position));
    double half = fabs(face.x) + fabs(face.y) + fabs(face.z);
    s->axes[FACE] = face;
    s->low[FACE] = plane - half;
    s->high[FACE] = plane + half;
    s->speed[FACE] = rpb_dot(front, mover->direction);
    s->unit[FACE] = rpb_dot(rpb_abs(face), mover->row_lengths);
    RPB_UNROLL
    for (int k = 0; k < 3; k++) {
        double a = s->corners[0][k], b = s->corners[1][k], c = s->corners[2][k];
        s->axes[FIRST_SIDE + k] = (rpb_dvec){k == 0, k == 1, k == 2};
        s->low[FIRST_SIDE + k] = rpb_min(rpb_min(a, b), c) - 1;
        s->high[FIRST_SIDE + k] = rpb_max(rpb_max(a, b), c) + 1;
        s->speed[FIRST_SIDE + k] = s->direction[k];
        s->unit[FIRST_SIDE + k] = lengths[k];
        RPB_UNROLL
        for (int i = 0; i < 3; i++)
            cast_edge_shadow(s, i, k, lengths);
    }
}

// An axis as a direction in the world, of any length.
RPB_INLINE rpb_dvec axis_in_world(const rpb_mover *mover, const rpb_convex *triangle,
                                  const shadows *s, int axis)
{
    return axis == FACE ? triangle->front : rpb_apply(&mover->rows, s->axes[axis]);
}

// When the box comes to the triangle along each axis, when it has passed it, and how far it goes
// there for each unit in the world.
typedef struct timetable {
    double enter[AXES], leave[AXES], pace[AXES];
} timetable;

// An axis along which the box stands still, or that has no length, gets times that are huge but
// finite.
RPB_INLINE void time_shadows(const shadows *s, timetable *times)
{
    for (int i = 0; i < AXES; i++) {
        double least = 0x1p-100 * s->unit[i] + 0x1p-600;
        double inverse = 1 / copysign(rpb_max(fabs(s->speed[i]), least), s->speed[i]);
        double first = (s->low[i] - 0x1p-300) * inverse, last = (s->high[i] + 0x1p-300) * inverse;
        times->enter[i] = rpb_min(first, last);
        times->leave[i] = rpb_max(first, last);
        times->pace[i] = s->unit[i] * fabs(inverse);
    }
}

RPB_INLINE bool are_parallel(rpb_dvec a, rpb_dvec b)
{
    double along = rpb_dot(a, b);
    return along * along >= (1 - 0x1p-20) * rpb_dot(a, a) * rpb_dot(b, b);
}

rpb_approach rpb_sweep_box_at_triangle(const rpb_mover *mover, const rpb_convex *triangle,
                                       double limit, rpb_contact *contact, bool *is_firm)
{
    shadows s;
    timetable times;
    cast_shadows(mover, triangle, &s);
    time_shadows(&s, &times);
    double tolerance = rpb_pair_of(&mover->convex, triangle).tolerance, touch = 0, apart = 0;
    for (int i = 0; i < AXES; i++) {
        touch = rpb_max(times.enter[i], touch);
        apart = rpb_max(times.enter[i] - tolerance * times.pace[i], apart);
    }
    if (apart == 0) touch = 0;
    if (touch > limit) return RPB_PASSES;

    // It is stopped if it would meet the triangle also with its skin taken off. An axis on which
    // only the skin overlaps, once they touch, is one that could be the normal.
    double skin = rpb_min(rpb_skin_at(mover, touch), 0.5 / rpb_largest(mover->row_lengths));
    double enter = touch, leave = INFINITY;
    uint32_t grazed = 0;
    RPB_UNROLL
    for (int i = 0; i < AXES; i++) {
        times.enter[i] += skin * times.pace[i];
        enter = rpb_max(times.enter[i], enter);
        leave = rpb_min(times.leave[i] - skin * times.pace[i], leave);
        grazed |= (uint32_t)(times.enter[i] >= touch) << i;
    }
    if (!(enter <= leave && leave > 0)) return RPB_PASSES;
    if (!grazed) return RPB_IS_ALREADY;

    // The triangle's face says most about the surface. Failing that, it goes in by the last axis.
    uint32_t last = 0;
    for (int i = 0; i < AXES; i++)
        last |= (uint32_t)(times.enter[i] == enter) << i;
    int axis = (int)rpb_lowest_bit(last | (grazed & 1 << FACE));
    rpb_dvec normal = axis_in_world(mover, triangle, &s, axis);
    if (axis != FACE) normal = rpb_divide(normal, rpb_length(normal));
    contact->distance = touch;
    contact->normal = rpb_scale(normal, -copysign(1, s.speed[axis]));

    *is_firm = true;
    for (; grazed; grazed &= grazed - 1) {
        int i = (int)rpb_lowest_bit(grazed);
        if (times.pace[i] * RPB_WANDER >= 1) return RPB_PASSES;
        *is_firm &= are_parallel(s.axes[i], s.axes[axis]);
    }
    return RPB_ARRIVES;
}

static bool do_overlap(const shadows *s, double tolerance)
{
    bool is_parted = false;
    for (int i = 0; i < AXES; i++)
        is_parted |= !(rpb_max(s->low[i], -s->high[i]) <= tolerance * s->unit[i]);
    return !is_parted;
}

bool rpb_box_touches_triangle(const rpb_mover *mover, const rpb_convex *triangle)
{
    shadows s;
    cast_shadows(mover, triangle, &s);
    return do_overlap(&s, rpb_pair_of(&mover->convex, triangle).tolerance);
}

bool rpb_box_depth_in_triangle(const rpb_mover *mover, const rpb_convex *triangle, rpb_dvec hint,
                               rpb_contact *contact)
{
    shadows s;
    double tolerance = rpb_pair_of(&mover->convex, triangle).tolerance, least = INFINITY;
    cast_shadows(mover, triangle, &s);
    if (!do_overlap(&s, tolerance)) return false;
    for (int i = 0; i < AXES; i++) {
        double overlap = rpb_min(s.high[i], -s.low[i]);
        if (i != FACE && !(overlap < least * s.unit[i])) continue;
        rpb_dvec axis = axis_in_world(mover, triangle, &s, i);
        double share = i == FACE ? 1 : 1 / rpb_length(axis);
        if (!(overlap * share < least - tolerance)) continue;
        double lean = -(s.low[i] + s.high[i]) * share;
        if (fabs(lean) <= tolerance) lean = rpb_dot(axis, hint);
        least = overlap * share;
        *contact = (rpb_contact){-least, rpb_scale(axis, copysign(share, lean)), {0, 0, 0}};
    }
    return least < INFINITY;
}

// A triangle gains at most one corner from each of six planes, and rounding could double that.
enum { MOST_CORNERS = 16 };

typedef struct polygon {
    double corners[MOST_CORNERS][3];
    int count;
} polygon;

// Keeps the part where coordinate k, times `sense`, is at most `bound`.
static void clip(const polygon *from, int k, double sense, double bound, polygon *to)
{
    to->count = 0;
    for (int i = 0, last = from->count - 1; i < from->count && to->count < MOST_CORNERS - 1;
         last = i++) {
        const double *a = from->corners[last], *b = from->corners[i];
        double out_a = a[k] * sense - bound, out_b = b[k] * sense - bound;
        if ((out_a > 0) != (out_b > 0)) {
            double share = out_a / (out_a - out_b), *cut = to->corners[to->count++];
            for (int j = 0; j < 3; j++)
                cut[j] = a[j] + share * (b[j] - a[j]);
        }
        memcpy(to->corners[to->count], b, sizeof *to->corners);
        to->count += !(out_b > 0);
    }
}

rpb_dvec rpb_box_contact_point(const rpb_mover *mover, const rpb_convex *triangle, rpb_dvec shift)
{
    rpb_pair pair = rpb_pair_of(&mover->convex, triangle);
    rpb_dvec centre = rpb_add(mover->convex.position, shift), sum = {0, 0, 0};
    polygon both[2], *kept = both;
    kept->count = 3;
    for (int i = 0; i < 3; i++)
        store_in_cube(mover, rpb_sub(triangle->points[i], centre), kept->corners[i]);
    double bound = 1 + 4 * pair.tolerance * rpb_largest(mover->row_lengths);
    for (int side = 0; side < 6; side++) {
        double sense = side % 2 ? -1 : 1, farthest = 0;
        for (int i = 0; i < kept->count; i++)
            farthest = rpb_max(kept->corners[i][side / 2] * sense, farthest);
        if (farthest <= bound) continue;
        clip(kept, side / 2, sense, bound, &both[kept == both]);
        kept = &both[kept == both];
    }
    for (int i = 0; i < kept->count; i++)
        sum = rpb_add(sum, vector_of(kept->corners[i]));
    if (kept->count > 0) return rpb_along(centre, rpb_apply(&mover->arms, sum), 1.0 / kept->count);

    rpb_contact nearest; // Rounding has left them just apart.
    rpb_gjk_gap(&pair, shift, &nearest);
    return nearest.point;
}
