// The slow distances and depths of separation.h.
#include "separation.h"

// Each cut leaves 27/32 of the volume, so these narrow each axis by about 1e-13.
enum { CUTS = 540, BISECTIONS = 34, STARTS = 4, DIRECTIONS = 300 };

size_t piece_count(const body *whole)
{
    return whole->form.type == RPB_SHAPE_MESH ? whole->form.point_count / 3 : 1;
}

piece piece_of(const body *whole, size_t index)
{
    const rpb_transform *place = &whole->place;
    bool mesh = whole->form.type == RPB_SHAPE_MESH;
    return (piece){.form = &whole->form,
                   .triangle = mesh ? &whole->form.points[3 * index] : NULL,
                   .axes = {widen(place->x), widen(place->y), widen(place->z)},
                   .position = widen(place->position)};
}

piece point_piece(rpb_vec3 point)
{
    return (piece){.position = widen(point)};
}

piece piece_moved(piece start, vector step, double steps)
{
    start.position = along(start.position, step, steps);
    return start;
}

// From the piece's position.
static vector reach_along(const piece *of, vector direction)
{
    vector end = scaled(of->path, dot(of->path, direction) > 0);
    if (!of->form) return end;
    vector local = {dot(of->axes[0], direction), dot(of->axes[1], direction),
                    dot(of->axes[2], direction)};
    local = of->triangle ? farthest_of(of->triangle, 3, local) : form_support(of->form, local);
    return along(end, combine(of->axes, local), 1);
}

double piece_size(const piece *of)
{
    static const vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double widths[3];
    for (size_t i = 0; i < 3; i++)
        widths[i] =
            dot(axes[i], minus(reach_along(of, axes[i]), reach_along(of, scaled(axes[i], -1))));
    return length((vector){widths[0], widths[1], widths[2]}) / 2;
}

static vector gap_gradient(const piece *probe, const piece *other, vector normal)
{
    vector reaches = minus(reach_along(probe, scaled(normal, -1)), reach_along(other, normal));
    return along(minus(probe->position, other->position), reaches, 1);
}

double gap_along(const piece *probe, const piece *other, vector normal)
{
    return dot(normal, gap_gradient(probe, other, normal));
}

// Replaces an ellipsoid by the least that holds its half towards `keep`; false if it has no such
// half.
static bool keep_half(vector *centre, vector axes[3], vector keep)
{
    vector local = {dot(axes[0], keep), dot(axes[1], keep), dot(axes[2], keep)};
    if (length(local) == 0) return false;
    local = unit(local);
    vector step = combine(axes, local);
    *centre = along(*centre, step, 0.25);
    const double across = sqrt(9.0 / 8), shares[] = {local.x, local.y, local.z};
    for (size_t i = 0; i < 3; i++)
        axes[i] = along(scaled(axes[i], across), step, (0.75 - across) * shares[i]);
    return true;
}

// Stops as soon as it has shown that the distance is above `enough`.
static double widest_gap(const piece *probe, const piece *other, double enough)
{
    vector centre = {0, 0, 0}, axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double best = 0;
    for (int cut = 0; cut < CUTS && best <= enough; cut++) {
        double radius = length(centre);
        vector keep = radius > 1 ? scaled(centre, -1) : gap_gradient(probe, other, centre);
        if (radius > 0 && radius <= 1 && dot(keep, centre) > best * radius)
            best = dot(keep, centre) / radius;
        if (!keep_half(&centre, axes, keep)) break;
    }
    return best;
}

double distance_between(const piece *probe, const piece *other)
{
    return widest_gap(probe, other, INFINITY);
}

// Shapes that touch exactly can show a gap of a rounding.
static bool meets_within(piece probe, const piece *other, vector direction, double from, double to)
{
    probe = piece_moved(probe, direction, from);
    probe.path = scaled(direction, to - from);
    double noise = NOISE * (length(minus(probe.position, other->position)) + to - from);
    return widest_gap(&probe, other, noise) <= noise;
}

double first_contact(const piece *probe, const piece *other, vector direction, double limit)
{
    if (!meets_within(*probe, other, direction, 0, limit)) return INFINITY;
    double low = 0, high = limit;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(meets_within(*probe, other, direction, low, middle) ? &high : &low) = middle;
    }
    return low;
}

// The gap is concave over the plane that touches the unit sphere at `start`, and its greatest value
// there is at a way out that is no longer.
static vector lesser_penetration(const piece *probe, const piece *other, vector start)
{
    vector side = unit(cross(start, fabs(start.x) < 0.5 ? (vector){1, 0, 0} : (vector){0, 1, 0}));
    vector centre = start, axes[3] = {side, cross(start, side), {0, 0, 0}}, best = start;
    double widest = -INFINITY;
    for (int cut = 0; cut < CUTS / 4; cut++) {
        vector keep = gap_gradient(probe, other, centre);
        if (dot(keep, centre) > widest * length(centre)) {
            best = unit(centre);
            widest = dot(keep, best);
        }
        if (!keep_half(&centre, axes, keep)) break;
    }
    return best;
}

double searched_depth(const piece *probe, const piece *other)
{
    rng random = {1};
    double least = INFINITY;
    for (int start = 0; start < STARTS; start++) {
        vector best = {0, 1, 0};
        double widest = -INFINITY;
        for (int i = 0; i < DIRECTIONS; i++) {
            vector normal = unit(widen(rng_direction(&random)));
            double gap = gap_along(probe, other, normal);
            if (gap <= widest) continue;
            widest = gap;
            best = normal;
        }
        for (int i = 0; i < 3; i++)
            best = lesser_penetration(probe, other, best);
        least = fmin(least, -gap_along(probe, other, best));
    }
    return least;
}

double skin_of(const piece *probe, double travelled)
{
    vector at = probe->position;
    double farthest = fmax(fabs(at.x), fmax(fabs(at.y), fabs(at.z)));
    return 0x1p-15 * 2 * piece_size(probe) + 0x1p-23 * farthest + 0x1p-20 * travelled;
}
