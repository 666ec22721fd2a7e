// Embree's point query. Embree walks its tree, and leaves each triangle's distance to its user.
#include "peer_embree.h"

#include <math.h>

// From the origin, by the regions of Ericson's Real-Time Collision Detection, 5.1.5.
static rpb_vec3 nearest_on_triangle(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c)
{
    rpb_vec3 ab = subtract(b, a), ac = subtract(c, a);
    float a_ab = -dot(ab, a), a_ac = -dot(ac, a);
    if (a_ab <= 0 && a_ac <= 0) return a;
    float b_ab = -dot(ab, b), b_ac = -dot(ac, b);
    if (b_ab >= 0 && b_ac <= b_ab) return b;
    float c_ab = -dot(ab, c), c_ac = -dot(ac, c);
    if (c_ac >= 0 && c_ab <= c_ac) return c;

    float to_c = a_ab * b_ac - b_ab * a_ac, to_b = c_ab * a_ac - a_ab * c_ac;
    float to_a = b_ab * c_ac - c_ab * b_ac, from_b = b_ac - b_ab, from_c = c_ab - c_ac;
    if (to_c <= 0 && a_ab >= 0 && b_ab <= 0) return along(a, ab, a_ab / (a_ab - b_ab));
    if (to_b <= 0 && a_ac >= 0 && c_ac <= 0) return along(a, ac, a_ac / (a_ac - c_ac));
    if (to_a <= 0 && from_b >= 0 && from_c >= 0)
        return along(b, subtract(c, b), from_b / (from_b + from_c));
    float share = 1 / (to_a + to_b + to_c);
    return along(along(a, ab, to_b * share), ac, to_c * share);
}

static bool measure_triangle(struct RTCPointQueryFunctionArguments *arguments)
{
    const mesh *triangles = arguments->userPtr;
    const uint32_t *corners = triangles->indices + 3 * (size_t)arguments->primID;
    struct RTCPointQuery *query = arguments->query;
    rpb_vec3 point = {query->x, query->y, query->z};
    rpb_vec3 way = nearest_on_triangle(subtract(triangles->vertices[corners[0]], point),
                                       subtract(triangles->vertices[corners[1]], point),
                                       subtract(triangles->vertices[corners[2]], point));
    float squared = dot(way, way);
    if (!(squared < query->radius * query->radius)) return false;
    query->radius = sqrtf(squared);
    return true;
}

void peer_find_closest(const peer *embree, const mesh *triangles, const rpb_vec3 *points,
                       size_t count, float *distances)
{
    unsigned mode = flush_denormals();
    mesh shared = *triangles;
    for (size_t i = 0; i < count; i++) {
        struct RTCPointQuery query = {points[i].x, points[i].y, points[i].z, 0, INFINITY};
        struct RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        rtcPointQuery(embree->scene, &query, &context, measure_triangle, &shared);
        distances[i] = query.radius;
    }
    restore_denormals(mode);
}
