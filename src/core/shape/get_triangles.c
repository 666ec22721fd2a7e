// Copies a shape's triangles out to the caller.
#include "core/shape/leaf.h"

static void copy_surface(const rpb_shape *shape, rpb_vec3 *corners, size_t count)
{
    for (uint32_t number = 0, written = 0; written < count; number++) {
        rpb_leaf room;
        const rpb_leaf *leaf = shape->kind->surface.get_leaf(shape, 0, number, &room);
        for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
            size_t triangle = leaf->triangles[lane] & ~RPB_LANE_IDLE;
            if (triangle >= count) continue;
            for (int k = 0; k < 3; k++)
                corners[3 * triangle + (size_t)k] = rpb_leaf_corner(leaf, lane, k);
            written++;
        }
    }
}

size_t rpb_shape_get_triangles(const rpb_shape *shape, rpb_vec3 *corners, size_t capacity)
{
    if (!shape) return 0;
    size_t count = capacity < shape->triangle_count ? capacity : shape->triangle_count;
    if (!corners || count == 0) return shape->triangle_count;
    if (rpb_shape_is_solid(shape)) {
        shape->kind->solid.get_triangles(shape, corners, count);
    } else {
        copy_surface(shape, corners, count);
    }
    return shape->triangle_count;
}
