// Checks a caller's mesh, copies its triangles into leaves, and gives them back.
#include "shape/mesh.h"

#include "base/exact.h"

static void get_mesh_triangles(const rpb_shape *shape, rpb_vec3 *corners, size_t count)
{
    size_t written = 0;
    for (const rpb_leaf *leaf = shape->data; written < count; leaf++) {
        for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
            size_t triangle = leaf->triangles[lane] & ~RPB_LANE_IDLE;
            if (triangle >= count) continue;
            for (int k = 0; k < 3; k++)
                corners[3 * triangle + (size_t)k] = rpb_leaf_corner(leaf, lane, k);
            written++;
        }
    }
}

const rpb_shape_class rpb_mesh_class = {.type = RPB_SHAPE_MESH,
                                        .get_triangles = get_mesh_triangles};

rpb_status rpb_mesh_check(const rpb_mesh_desc *desc, uint32_t *triangle_count)
{
    rpb_status status = rpb_check_points(desc->vertices, desc->vertex_count, desc->vertex_stride);
    if (status != RPB_OK) return status;
    if (desc->index_type != RPB_INDEX_32 && desc->index_type != RPB_INDEX_16)
        return RPB_ERROR_ARGUMENT;

    size_t count = desc->triangle_count;
    if (!desc->indices && count == 0) count = desc->vertex_count / 3;
    if (count > RPB_MAX_TRIANGLES) return RPB_ERROR_LIMIT;
    for (size_t corner = 0; corner < 3 * count; corner++)
        if (rpb_mesh_index(desc, corner) >= desc->vertex_count) return RPB_ERROR_INDEX;
    *triangle_count = (uint32_t)count;
    return RPB_OK;
}

double rpb_leaf_fill(rpb_leaf *leaf, const rpb_mesh_desc *desc, const uint32_t *triangles,
                     uint32_t count, rpb_dvec centre)
{
    double reach_squared = 0;
    memset(leaf->corners, 0, sizeof leaf->corners);
    memset(leaf->triangles, 0xFF, sizeof leaf->triangles);
    for (uint32_t lane = 0; lane < count; lane++) {
        rpb_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k] = rpb_mesh_corner(desc, triangles[lane], k);
            leaf->corners[k][0][lane] = corners[k].x;
            leaf->corners[k][1][lane] = corners[k].y;
            leaf->corners[k][2][lane] = corners[k].z;
            rpb_dvec offset = rpb_sub(rpb_widen(corners[k]), centre);
            reach_squared = rpb_max(reach_squared, rpb_dot(offset, offset));
        }
        bool has_area = rpb_largest(rpb_triangle_normal(corners[0], corners[1], corners[2])) > 0;
        leaf->triangles[lane] = triangles[lane] | (has_area ? 0 : RPB_LANE_IDLE);
    }
    return reach_squared;
}
