// Nearest points by signed volumes (Montanari, Petrinic and Barbieri 2017): a point is inside if
// its volumes with every side agree in sign, and otherwise nearest to one of the sides that do not.
#include "core/shape/simplex.h"

// Points are relative to the target, and so is `point`. It is worked out as a direction times a
// length, and not from the weights, so that its direction is good however short it is.
typedef struct nearest {
    rpb_dvec point;
    double squared;
    double weights[4]; // Zero for the points that it does not need.
} nearest;

static void offer_vertex(const rpb_dvec *p, int i, nearest *best)
{
    double squared = rpb_dot(p[i], p[i]);
    if (!(squared < best->squared)) return;
    *best = (nearest){p[i], squared, {0}};
    best->weights[i] = 1;
}

static void offer_edge(const rpb_dvec *p, int i, int j, nearest *best)
{
    rpb_dvec edge = rpb_sub(p[j], p[i]);
    double to_i = rpb_dot(p[j], edge), to_j = -rpb_dot(p[i], edge);
    if (!(to_i > 0 && to_j > 0)) {
        offer_vertex(p, to_j > 0 ? j : i, best);
        return;
    }
    double share = 1 / (to_i + to_j);
    rpb_dvec point = rpb_scale(rpb_cross(edge, rpb_cross(p[to_i > to_j ? i : j], edge)), share);
    double squared = rpb_dot(point, point);
    if (!(squared < best->squared)) return;
    *best = (nearest){point, squared, {0}};
    best->weights[i] = to_i * share;
    best->weights[j] = to_j * share;
}

// From the two shorter edges, which loses least on a sliver.
static rpb_dvec normal_of(const rpb_dvec edges[3])
{
    double a = rpb_dot(edges[0], edges[0]), b = rpb_dot(edges[1], edges[1]);
    double c = rpb_dot(edges[2], edges[2]);
    int longest = a > b && a > c ? 0 : b > c ? 1 : 2;
    return rpb_cross(edges[(longest + 1) % 3], edges[(longest + 2) % 3]);
}

static void offer_face(const rpb_dvec *p, int i, int j, int k, nearest *best)
{
    const rpb_dvec edges[3] = {rpb_sub(p[k], p[j]), rpb_sub(p[i], p[k]), rpb_sub(p[j], p[i])};
    rpb_dvec normal = normal_of(edges);
    double to_i = rpb_dot(rpb_cross(p[j], edges[0]), normal);
    double to_j = rpb_dot(rpb_cross(p[k], edges[1]), normal);
    double to_k = rpb_dot(rpb_cross(p[i], edges[2]), normal);
    if (!(to_i > 0)) offer_edge(p, j, k, best);
    if (!(to_j > 0)) offer_edge(p, k, i, best);
    if (!(to_k > 0)) offer_edge(p, i, j, best);
    if (!(to_i > 0 && to_j > 0 && to_k > 0)) return;

    double share = 1 / (to_i + to_j + to_k);
    rpb_dvec point = rpb_scale(normal, rpb_dot(normal, p[i]) / rpb_dot(normal, normal));
    double squared = rpb_dot(point, point);
    if (!(squared < best->squared)) return;
    *best = (nearest){point, squared, {0}};
    best->weights[i] = to_i * share;
    best->weights[j] = to_j * share;
    best->weights[k] = to_k * share;
}

static void offer_tetrahedron(const rpb_dvec *p, nearest *best)
{
    static const int faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    double volumes[4], total = 0, noise = 0;
    for (int i = 0; i < 4; i++) {
        rpb_dvec a = p[faces[i][0]], ab = rpb_sub(p[faces[i][1]], a),
                 ac = rpb_sub(p[faces[i][2]], a);
        volumes[i] = rpb_dot(rpb_cross(ab, ac), a);
        total += volumes[i];
        noise += rpb_largest(a) * rpb_largest(ab) * rpb_largest(ac);
    }
    // The signs of a flat one mean nothing, so all its faces are tried.
    bool is_flat = !(fabs(total) > 0x1p-49 * noise), is_inside = true;
    for (int i = 0; i < 4; i++) {
        if (!is_flat && volumes[i] * copysign(1, total) > 0) continue;
        offer_face(p, faces[i][0], faces[i][1], faces[i][2], best);
        is_inside = false;
    }
    if (!is_inside) return;
    *best = (nearest){.weights = {volumes[0] / total, volumes[1] / total, volumes[2] / total,
                                  volumes[3] / total}};
}

rpb_dvec rpb_simplex_reduce(rpb_simplex *simplex, rpb_dvec target)
{
    rpb_dvec p[4] = {{0, 0, 0}};
    for (int i = 0; i < simplex->count; i++)
        p[i] = rpb_sub(simplex->points[i], target);
    nearest best = {p[0], INFINITY, {1}};
    if (simplex->count == 2) offer_edge(p, 0, 1, &best);
    if (simplex->count == 3) offer_face(p, 0, 1, 2, &best);
    if (simplex->count == 4) offer_tetrahedron(p, &best);

    int kept = 0;
    for (int i = 0; i < simplex->count; i++) {
        simplex->points[kept] = simplex->points[i];
        simplex->witnesses[kept] = simplex->witnesses[i];
        simplex->weights[kept] = best.weights[i];
        kept += best.weights[i] != 0;
    }
    simplex->count = kept;
    return rpb_scale(best.point, -1);
}

rpb_dvec rpb_nearest_on_triangle(const rpb_dvec corners[3])
{
    nearest best = {corners[0], INFINITY, {1}};
    offer_face(corners, 0, 1, 2, &best);
    return best.point;
}
