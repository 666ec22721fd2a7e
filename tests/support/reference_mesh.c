// The reference for meshes: every triangle in the world's space, with a bound on each error.
#include "support/reference_math.h"

typedef enum outcome { MISSED, CROSSED, TOO_CLOSE } outcome;

typedef struct crossing {
    span distance;
    double u, v;
    double error; // Of u, v and the normal.
    vector normal;
    bool back;
} crossing;

// Where the ray's whole line meets a triangle.
static outcome cross_line(const trial *given, size_t triangle, crossing *found)
{
    const rpb_vec3 *corners = given->source->points + 3 * triangle;
    vector a = widen(corners[0]);
    vector ab = combine(given->axes, minus(widen(corners[1]), a));
    vector ac = combine(given->axes, minus(widen(corners[2]), a));
    vector from_a = minus(given->origin, combine(given->axes, a));
    vector p = cross(given->direction, ac), q = cross(from_a, ab);
    double whole = dot(ab, p), u = dot(from_a, p), v = dot(given->direction, q), w = whole - u - v;

    double size = length(ab) + length(ac);
    double noise = NOISE * size * (length(given->origin) + length(from_a) + size);
    double least = fmin(u, fmin(v, w)), most = fmax(u, fmax(v, w));
    if (least < -noise && most > noise) return MISSED;
    if (least <= noise && most >= -noise) return TOO_CLOSE;

    double distance = dot(ac, q) / whole, error = noise / fabs(whole);
    double slack = error * size + NOISE * fabs(distance);
    *found = (crossing){.distance = span_between(distance - slack, distance + slack),
                        .u = u / whole,
                        .v = v / whole,
                        .error = error + 2 * FLT_EPSILON,
                        .normal = unit(scaled(cross(ab, ac), whole)),
                        .back = (whole < 0) != (determinant(given->axes) < 0)};
    return CROSSED;
}

static outcome cross_ray(const trial *given, size_t triangle, crossing *found)
{
    outcome result = cross_line(given, triangle, found);
    if (result != CROSSED) return result;
    if (found->back && given->options->cull_back_faces) return MISSED;
    if (found->distance.high < given->min_distance || found->distance.low > given->max_distance)
        return MISSED;
    bool at_an_end = span_holds(found->distance, given->min_distance) ||
                     span_holds(found->distance, given->max_distance);
    return at_an_end ? TOO_CLOSE : CROSSED;
}

// Whether the hit is a true one on the triangle that it names.
static const char *triangle_fault(const trial *given)
{
    const rpb_hit *hit = given->hit;
    crossing own;
    if (hit->triangle >= given->source->point_count / 3 ||
        cross_ray(given, hit->triangle, &own) != CROSSED)
        return "a triangle that the ray does not cross";
    if (!span_holds(own.distance, hit->distance)) return "a wrong distance";
    if (!(fabs(hit->u - own.u) <= own.error && fabs(hit->v - own.v) <= own.error))
        return "wrong barycentrics";
    if (!(length(minus(widen(hit->normal), own.normal)) <= own.error)) return "a wrong normal";
    return hit->flags == (own.back ? RPB_HIT_BACK_FACE : 0) ? NULL : "the wrong side";
}

verdict judge_mesh(const trial *given)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < given->source->point_count / 3; i++) {
        crossing found;
        outcome result = cross_ray(given, i, &found);
        if (result == TOO_CLOSE) return undecided();
        if (result == CROSSED) nearest = fmin(nearest, found.distance.high);
    }
    if (nearest == INFINITY) return expect_miss(given);
    if (is_miss(*given->hit)) return fault_unless(false, "a missed triangle");
    if (given->hit->distance > nearest) return fault_unless(false, "a nearer triangle was missed");
    return (verdict){.decided = true, .fault = triangle_fault(given)};
}
