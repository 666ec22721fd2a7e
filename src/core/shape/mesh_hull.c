// Finds a surface's farthest vertex along a direction. A mesh skips the boxes that fall short.
#include "core/shape/mesh_hull.h"

#include "core/shape/mesh.h"

typedef struct farthest {
    rpb_dvec direction, point;
    double reach;
} farthest;

// Ties go by coordinates, so that the answer does not depend on the tree.
static void offer(farthest *best, rpb_dvec p)
{
    rpb_dvec q = best->point;
    double reach = rpb_dot(p, best->direction);
    bool precedes = p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
    if (reach > best->reach || (reach == best->reach && precedes))
        *best = (farthest){best->direction, p, reach};
}

static void offer_leaf(farthest *best, const rpb_leaf *leaf)
{
    for (size_t i = 0; i < 3 * (size_t)RPB_LEAF_SIZE; i++)
        offer(best, rpb_widen(rpb_leaf_corner(leaf, i % RPB_LEAF_SIZE, (int)(i / RPB_LEAF_SIZE))));
}

static void search_every_leaf(const rpb_shape *surface, farthest *best)
{
    for (uint32_t number = 0, seen = 0; seen < surface->triangle_count; number++) {
        rpb_leaf room;
        const rpb_leaf *leaf = surface->kind->surface.get_leaf(surface, 0, number, &room);
        offer_leaf(best, leaf);
        for (size_t lane = 0; lane < RPB_LEAF_SIZE; lane++)
            seen += leaf->triangles[lane] != RPB_LANE_EMPTY;
    }
}

// It recurses no deeper than the tree is tall.
static void search_under(const char *data, rpb_ref ref, farthest *best)
{
    const void *item = data + rpb_ref_offset(ref);
    if (rpb_ref_step(ref) == RPB_STEP_LEAF) {
        offer_leaf(best, item);
        return;
    }
    const rpb_node *node = item;
    rpb_dvec d = best->direction;
    double reaches[RPB_NODE_WIDTH];
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        rpb_dvec corner = {node->planes[0][d.x > 0][lane], node->planes[1][d.y > 0][lane],
                           node->planes[2][d.z > 0][lane]};
        reaches[lane] = node->children[lane] == RPB_NO_CHILD ? -INFINITY : rpb_dot(corner, d);
    }
    for (;;) {
        int next = 0;
        for (int lane = 1; lane < RPB_NODE_WIDTH; lane++)
            next = reaches[lane] > reaches[next] ? lane : next;
        if (!(reaches[next] > -INFINITY && reaches[next] >= best->reach)) return;
        reaches[next] = -INFINITY;
        search_under(data, node->children[next], best);
    }
}

static rpb_dvec support(const rpb_shape *hull, rpb_dvec direction)
{
    farthest best = {direction, rpb_widen(hull->inner), -INFINITY};
    const rpb_shape *surface = hull->data;
    if (surface->kind == &rpb_mesh_class) {
        search_under(surface->data, surface->root, &best);
    } else {
        search_every_leaf(surface, &best);
    }
    return best.point;
}

rpb_shape rpb_hull_of_mesh(const rpb_shape *mesh)
{
    static const rpb_shape_class hull_class = {RPB_SHAPE_CONVEX, RPB_FAMILY_SOLID,
                                               .solid = {.support = support}};
    rpb_shape hull = {.kind = &hull_class, .data = (void *)mesh, .bounds = mesh->bounds};

    // The mean of its farthest points towards the corners of its box lies well within it.
    rpb_dvec sum = {0, 0, 0};
    for (int i = 0; i < 8; i++)
        sum = rpb_add(sum, support(&hull, (rpb_dvec){i & 1 ? 1 : -1, i & 2 ? 0.9 : -0.9,
                                                     i & 4 ? 0.8 : -0.8}));
    hull.inner = rpb_narrow(rpb_scale(sum, 0.125));
    return hull;
}
