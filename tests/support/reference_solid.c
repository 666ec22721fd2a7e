// The reference for solids: a numerical search of a convex function that is negative inside.
#include "support/reference_math.h"

// Differences over STEP of a shape's size give a normal to about NORMAL_TOLERANCE.
#define STEP 1e-7
#define NORMAL_TOLERANCE 1e-5

enum { MAX_PLANES = 2 * SPECIMEN_HULL_POINTS };

typedef struct plane {
    vector normal;
    double offset;
} plane;

// A solid and a ray, both in the solid's own space.
typedef struct solid {
    const specimen *source;
    plane planes[MAX_PLANES];
    size_t plane_count;
    vector inverse_rows[3];
    vector origin, direction;
} solid;

// Keeps the plane through three points if every other point is on one side of it.
static void try_plane(solid *hull, size_t i, size_t j, size_t k)
{
    const rpb_vec3 *points = hull->source->points;
    vector a = widen(points[i]);
    vector normal = unit(cross(minus(widen(points[j]), a), minus(widen(points[k]), a)));
    size_t above = 0, others = hull->source->point_count - 3;
    for (size_t other = 0; other < hull->source->point_count; other++)
        if (other != i && other != j && other != k)
            above += dot(normal, minus(widen(points[other]), a)) > 0;
    if (above != 0 && above != others) return;
    if (above) normal = scaled(normal, -1);
    assert_true(hull->plane_count < MAX_PLANES);
    hull->planes[hull->plane_count++] = (plane){normal, dot(normal, a)};
}

static void set_up(solid *shape, const trial *given)
{
    *shape = (solid){.source = given->source};
    for (size_t i = 0; i < given->source->point_count; i++)
        for (size_t j = 0; j < i; j++)
            for (size_t k = 0; k < j; k++)
                try_plane(shape, i, j, k);

    vector *rows = shape->inverse_rows;
    for (size_t i = 0; i < 3; i++)
        rows[i] = scaled(cross(given->axes[(i + 1) % 3], given->axes[(i + 2) % 3]),
                         1 / determinant(given->axes));
    vector o = given->origin, d = given->direction;
    shape->origin = (vector){dot(rows[0], o), dot(rows[1], o), dot(rows[2], o)};
    shape->direction = (vector){dot(rows[0], d), dot(rows[1], d), dot(rows[2], d)};
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double level(const solid *shape, vector p)
{
    const specimen *s = shape->source;
    double beyond_ends = fabs(p.y) - s->height / 2.0;
    switch (s->type) {
    case RPB_SHAPE_BOX:
        return greater(fabs(p.x) - s->size.x / 2.0,
                       greater(fabs(p.y) - s->size.y / 2.0, fabs(p.z) - s->size.z / 2.0));
    case RPB_SHAPE_SPHERE:
    case RPB_SHAPE_CAPSULE:
        return length((vector){p.x, greater(beyond_ends, 0), p.z}) - s->radius_bottom;
    case RPB_SHAPE_CYLINDER:
    case RPB_SHAPE_CONE: {
        double widening = (double)s->radius_top - s->radius_bottom;
        double radius = s->radius_bottom + widening * (p.y / s->height + 0.5);
        return greater(beyond_ends, length((vector){p.x, 0, p.z}) - radius);
    }
    default: {
        double highest = -INFINITY;
        for (size_t i = 0; i < shape->plane_count; i++)
            highest = greater(highest, dot(shape->planes[i].normal, p) - shape->planes[i].offset);
        return highest;
    }
    }
}

static double level_at(const solid *shape, double distance)
{
    return level(shape, along(shape->origin, shape->direction, distance));
}

static double deepest_between(const solid *shape, double low, double high)
{
    for (int i = 0; i < 95; i++) {
        double third = (high - low) / 3;
        if (level_at(shape, low + third) < level_at(shape, high - third))
            high -= third;
        else
            low += third;
    }
    return low;
}

static double crossing(const solid *shape, double inside, double outside, double at_level)
{
    for (int i = 0; i < 60; i++) {
        double middle = (inside + outside) / 2;
        *(level_at(shape, middle) <= at_level ? &inside : &outside) = middle;
    }
    return inside;
}

// Where the ray crosses the solid shrunk and grown by `margin`.
static span crossing_span(const solid *shape, double inside, double outside, double margin)
{
    double a = crossing(shape, inside, outside, -margin),
           b = crossing(shape, inside, outside, margin);
    return span_between(fmin(a, b), fmax(a, b));
}

// `side` is 1 for forward differences and -1 for backward ones.
static vector world_normal(const solid *shape, vector p, double side)
{
    double step = side * STEP * shape->source->reach, here = level(shape, p);
    vector rise = {level(shape, (vector){p.x + step, p.y, p.z}) - here,
                   level(shape, (vector){p.x, p.y + step, p.z}) - here,
                   level(shape, (vector){p.x, p.y, p.z + step}) - here};
    return unit(combine(shape->inverse_rows, scaled(rise, side)));
}

// Beside an edge, where the differences disagree, either face will do and none is asked for.
static bool normal_fits(const solid *shape, double distance, double margin, vector normal)
{
    vector p = along(shape->origin, shape->direction, distance);
    vector forward = world_normal(shape, p, 1), backward = world_normal(shape, p, -1);
    if (!(length(minus(forward, backward)) <= NORMAL_TOLERANCE)) return true;
    return length(minus(normal, forward)) <= NORMAL_TOLERANCE + margin / shape->source->reach;
}

static verdict judge_start(const trial *given)
{
    const rpb_hit *hit = given->hit;
    bool against = length(along(widen(hit->normal), given->direction, 1)) <= FLT_EPSILON;
    return fault_unless(hit->flags == RPB_HIT_INSIDE && hit->distance == given->min_distance &&
                            against,
                        "not a hit at the start");
}

// Judges a hit that should be where the ray crosses the surface between two distances.
static verdict judge_crossing(const trial *given, const solid *shape, double inside, double outside,
                              double margin)
{
    const rpb_hit *hit = given->hit;
    span distance = crossing_span(shape, inside, outside, margin);
    if (span_holds(distance, given->max_distance)) return undecided();
    if (given->max_distance < distance.low) return expect_miss(given);
    if (is_miss(*hit)) return fault_unless(false, "a missed solid");
    if (!span_holds(distance, hit->distance)) return fault_unless(false, "a wrong distance");
    uint32_t flags = outside > inside ? RPB_HIT_INSIDE | RPB_HIT_EXIT : 0;
    if (hit->flags != flags || hit->triangle != RPB_NO_TRIANGLE)
        return fault_unless(false, "wrong flags, or a triangle on a solid");
    double exact = crossing(shape, inside, outside, 0);
    return fault_unless(normal_fits(shape, exact, margin, widen(hit->normal)), "a wrong normal");
}

verdict judge_solid(const trial *given)
{
    if (determinant(given->axes) == 0) return expect_miss(given);
    solid shape;
    set_up(&shape, given);

    double pace = length(shape.direction), reach = given->source->reach;
    double middle = -dot(shape.origin, shape.direction) / (pace * pace);
    double before = middle - 2 * reach / pace, after = middle + 2 * reach / pace;
    double deepest = deepest_between(&shape, before, after);
    double margin = NOISE * (length(shape.origin) + reach);
    if (level_at(&shape, deepest) > margin) return expect_miss(given);
    if (level_at(&shape, deepest) > -margin) return undecided();

    span enter = crossing_span(&shape, deepest, before, margin);
    span leave = crossing_span(&shape, deepest, after, margin);
    double start = given->min_distance;
    if (span_holds(enter, start) || span_holds(leave, start)) return undecided();
    if (start < enter.low) return judge_crossing(given, &shape, deepest, before, margin);
    if (start > leave.high || given->options->inside == RPB_INSIDE_SKIP) return expect_miss(given);
    if (given->options->inside == RPB_INSIDE_START) return judge_start(given);
    return judge_crossing(given, &shape, deepest, after, margin);
}
