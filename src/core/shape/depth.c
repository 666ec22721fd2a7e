// How deep two convex things are in each other, by the expanding polytope algorithm (van den Bergen
// 2001). Every direction tried gives a move that does separate them, and the shortest is kept, so
// running out of room or into rounding costs only a depth that is a little too large.
#include "core/shape/gjk.h"

enum { MOST_VERTICES = 96, MOST_FACES = 2 * MOST_VERTICES };

typedef struct facet {
    rpb_dvec normal;
    double offset;
    uint8_t corners[3];
} facet;

typedef struct polytope {
    const rpb_pair *pair;
    rpb_dvec vertices[MOST_VERTICES];
    facet faces[MOST_FACES];
    int vertex_count, face_count;
    double depth; // The shortest move so far, and its direction.
    rpb_dvec normal;
} polytope;

// The support point along a unit direction, which is also tried as the penetration normal.
static rpb_dvec try_direction(polytope *p, rpb_dvec direction)
{
    rpb_dvec witness, point = rpb_pair_support(p->pair, direction, &witness);
    double depth = rpb_dot(point, direction);
    if (depth < p->depth - p->pair->tolerance) p->depth = depth, p->normal = direction;
    return point;
}

// Adds the support point, either way along a direction, that is farther from the first vertex.
// False if the set has no thickness that way.
static bool spread(polytope *p, rpb_dvec direction, rpb_dvec hint)
{
    direction = rpb_scale(rpb_normalize(direction), copysign(1, rpb_dot(direction, hint)));
    rpb_dvec ahead = try_direction(p, direction),
             behind = try_direction(p, rpb_scale(direction, -1));
    double rise = rpb_dot(rpb_sub(ahead, p->vertices[0]), direction);
    double fall = rpb_dot(rpb_sub(p->vertices[0], behind), direction);
    if (!(rpb_max(rise, fall) > p->pair->tolerance)) return false;
    p->vertices[p->vertex_count++] = rise > fall ? ahead : behind;
    return true;
}

// A direction at right angles to `v`: the one nearest to `hint`, if that is not along it.
static rpb_dvec across(rpb_dvec v, rpb_dvec hint)
{
    rpb_dvec side = rpb_cross(v, hint);
    if (rpb_largest(side) > 0x1p-20 * rpb_largest(v)) return rpb_cross(side, v);
    return fabs(v.x) > fabs(v.y) ? (rpb_dvec){-v.z, 0, v.x} : (rpb_dvec){0, v.z, -v.y};
}

// Finds four vertices that span a volume. False if the set is a point, a line or flat, and the way
// out has then been tried.
static bool find_tetrahedron(polytope *p, rpb_dvec hint)
{
    const rpb_dvec *v = p->vertices;
    p->vertices[p->vertex_count++] = try_direction(p, hint);
    rpb_dvec side = across(hint, (rpb_dvec){0, 1, 0});
    if (!spread(p, hint, hint) && !spread(p, side, hint) && !spread(p, rpb_cross(hint, side), hint))
        return false;
    rpb_dvec line = rpb_rescale(rpb_sub(v[1], v[0]));
    side = across(line, hint);
    if (!spread(p, side, hint) && !spread(p, rpb_cross(line, side), hint)) return false;
    return spread(p, rpb_cross(line, rpb_sub(v[2], v[0])), hint);
}

static bool add_face(polytope *p, int a, int b, int c)
{
    const rpb_dvec *v = p->vertices;
    rpb_dvec normal = rpb_rescale(rpb_cross(rpb_sub(v[b], v[a]), rpb_sub(v[c], v[a])));
    double length = rpb_length(normal);
    if (p->face_count == MOST_FACES || !(length > 0)) return false;
    normal = rpb_scale(normal, 1 / length);
    p->faces[p->face_count++] =
        (facet){normal, rpb_dot(normal, v[a]), {(uint8_t)a, (uint8_t)b, (uint8_t)c}};
    return true;
}

typedef struct edge {
    uint8_t from, to;
} edge;

// Adds an edge to a list, unless it cancels its reverse there.
static void toggle_edge(edge *edges, int *count, edge added)
{
    for (int i = 0; i < *count; i++) {
        if (edges[i].from != added.to || edges[i].to != added.from) continue;
        edges[i] = edges[--*count];
        return;
    }
    edges[(*count)++] = added;
}

// Adds a vertex in place of the faces that it sees. Their edges cancel in pairs, leaving the
// horizon.
static bool expand(polytope *p, rpb_dvec point)
{
    edge edges[3 * MOST_FACES];
    int edge_count = 0, apex = p->vertex_count++;
    p->vertices[apex] = point;
    for (int i = p->face_count - 1; i >= 0; i--) {
        const facet *face = &p->faces[i];
        if (rpb_dot(face->normal, point) - face->offset <= 0.25 * p->pair->tolerance) continue;
        for (int k = 0; k < 3; k++)
            toggle_edge(edges, &edge_count, (edge){face->corners[k], face->corners[(k + 1) % 3]});
        p->faces[i] = p->faces[--p->face_count];
    }
    for (int i = 0; i < edge_count; i++)
        if (!add_face(p, edges[i].from, edges[i].to, apex)) return false;
    return edge_count > 0;
}

static void search_faces(polytope *p)
{
    const rpb_dvec *v = p->vertices;
    bool is_upright =
        rpb_dot(rpb_cross(rpb_sub(v[1], v[0]), rpb_sub(v[2], v[0])), rpb_sub(v[3], v[0])) > 0;
    int b = is_upright ? 1 : 2, c = 3 - b;
    bool is_sound = add_face(p, 0, c, b) && add_face(p, 0, b, 3) && add_face(p, b, c, 3) &&
                    add_face(p, c, 0, 3);
    while (is_sound && p->vertex_count < MOST_VERTICES) {
        const facet *nearest = p->faces;
        for (int i = 1; i < p->face_count; i++)
            if (p->faces[i].offset < nearest->offset) nearest = &p->faces[i];
        rpb_dvec point = try_direction(p, nearest->normal);
        is_sound = p->depth - nearest->offset > 4 * p->pair->tolerance && expand(p, point);
    }
}

rpb_contact rpb_measure_pair(const rpb_pair *pair, rpb_dvec hint)
{
    rpb_contact contact;
    if (rpb_gjk_gap(pair, (rpb_dvec){0, 0, 0}, &contact)) return contact;

    polytope p;
    p.pair = pair;
    p.vertex_count = p.face_count = 0;
    p.depth = INFINITY;
    p.normal = hint = rpb_largest(hint) > 0 ? rpb_normalize(hint) : (rpb_dvec){0, 1, 0};
    if (find_tetrahedron(&p, hint)) search_faces(&p);

    // The point of contact is where they are nearest once they are just apart.
    double depth = rpb_max(p.depth, 0);
    rpb_gjk_gap(pair, rpb_scale(p.normal, depth + 0x1p10 * pair->tolerance), &contact);
    rpb_dvec on_core = rpb_along(contact.point, contact.normal, -pair->fixed->radius);
    return (rpb_contact){-depth - pair->radius, p.normal,
                         rpb_along(on_core, p.normal, pair->fixed->radius)};
}
