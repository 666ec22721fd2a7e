// Checks a caller's mesh, and copies its triangles into leaves.
#include "core/shape/leaf.h"

#include "core/base/exact.h"

// It never stops early, so that compilers can take several indices at a time.
static bool has_stray_index(const rpb_mesh_desc *desc, size_t corner_count)
{
    if (!desc->indices || desc->vertex_count == 0) return corner_count > desc->vertex_count;
    uint32_t last = desc->vertex_count > UINT32_MAX ? UINT32_MAX : (uint32_t)desc->vertex_count - 1;
    uint32_t strays = 0;
    for (size_t corner = 0; corner < corner_count; corner++)
        strays += (uint32_t)rpb_mesh_index(desc, corner) > last;
    return strays > 0;
}

rpb_status rpb_mesh_check(const rpb_mesh_desc *desc, uint32_t *triangle_count)
{
    rpb_status status = rpb_check_points(desc->vertices, desc->vertex_count, desc->vertex_stride);
    if (status != RPB_OK) return status;
    if (desc->index_type != RPB_INDEX_32 && desc->index_type != RPB_INDEX_16)
        return RPB_ERROR_ARGUMENT;

    size_t count = desc->triangle_count;
    if (!desc->indices && count == 0) count = desc->vertex_count / 3;
    if (count > RPB_MAX_TRIANGLES) return RPB_ERROR_LIMIT;
    if (has_stray_index(desc, 3 * count)) return RPB_ERROR_INDEX;
    *triangle_count = (uint32_t)count;
    return RPB_OK;
}

// Looks up each lane's vertices. An empty lane gets those of the first.
RPB_INLINE void find_vertices(const rpb_mesh_desc *desc, const uint32_t triangles[RPB_LEAF_SIZE],
                              size_t vertices[3][RPB_LEAF_SIZE])
{
    uint32_t numbers[RPB_LEAF_SIZE], first = triangles[0];
    for (int lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        uint32_t empty = -(uint32_t)(triangles[lane] == RPB_LANE_EMPTY);
        numbers[lane] = triangles[lane] & (first | ~empty) & ~RPB_LANE_IDLE;
    }
    for (int lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        RPB_UNROLL
        for (size_t k = 0; k < 3; k++)
            vertices[k][lane] = rpb_mesh_index(desc, 3 * (size_t)numbers[lane] + k);
    }
}

// Reads four vertices side by side, an axis to a vector.
RPB_INLINE void gather_vertices(const rpb_mesh_desc *desc, const size_t vertices[4], rpb_f4 axes[3])
{
    const char *start = desc->vertices;
    size_t stride = desc->vertex_stride ? desc->vertex_stride : sizeof(rpb_vec3);
    RPB_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        float v[4];
        RPB_UNROLL
        for (int i = 0; i < 4; i++)
            memcpy(&v[i], start + vertices[i] * stride + axis * sizeof(float), sizeof(float));
        axes[axis] = rpb_f4_set(v[0], v[1], v[2], v[3]);
    }
}

// A bit for each of four triangles that is surely finite and has area. With no area, each part of
// the normal is mere rounding, under 2^-22 of its two terms unless they underflow.
RPB_INLINE uint32_t find_plain_triangles(rpb_f4 corners[3][3])
{
    rpb_f4 ab[3], ac[3], normal = rpb_f4_splat(0), terms = rpb_f4_splat(0x1p-100f);
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        ab[axis] = rpb_f4_sub(corners[1][axis], corners[0][axis]);
        ac[axis] = rpb_f4_sub(corners[2][axis], corners[0][axis]);
    }
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        rpb_f4 plus = rpb_f4_mul(ab[axis], ac[(axis + 1) % 3]);
        rpb_f4 minus = rpb_f4_mul(ab[(axis + 1) % 3], ac[axis]);
        normal = rpb_f4_add(normal, rpb_f4_abs(rpb_f4_sub(plus, minus)));
        terms = rpb_f4_add(terms, rpb_f4_add(rpb_f4_abs(plus), rpb_f4_abs(minus)));
    }
    return rpb_f4_less(rpb_f4_scale(terms, 0x1p-20f), normal);
}

// Marks a lane idle if its triangle has no area at all. False if it is not finite.
static bool judge_exactly(rpb_leaf *leaf, uint32_t lane)
{
    rpb_vec3 a = rpb_leaf_corner(leaf, lane, 0), b = rpb_leaf_corner(leaf, lane, 1);
    rpb_vec3 c = rpb_leaf_corner(leaf, lane, 2);
    if (!rpb_vec3_is_finite(a) || !rpb_vec3_is_finite(b) || !rpb_vec3_is_finite(c)) return false;
    if (leaf->triangles[lane] != RPB_LANE_EMPTY && rpb_largest(rpb_triangle_normal(a, b, c)) == 0)
        leaf->triangles[lane] |= RPB_LANE_IDLE;
    return true;
}

bool rpb_leaf_fill(rpb_leaf *restrict leaf, const rpb_mesh_desc *desc,
                   const uint32_t triangles[RPB_LEAF_SIZE])
{
    size_t vertices[3][RPB_LEAF_SIZE];
    find_vertices(desc, triangles, vertices);
    uint32_t plain = 0;
    for (uint32_t first = 0; first < RPB_LEAF_SIZE; first += 4) {
        rpb_f4 corners[3][3];
        RPB_UNROLL
        for (int k = 0; k < 3; k++) {
            gather_vertices(desc, &vertices[k][first], corners[k]);
            for (int axis = 0; axis < 3; axis++)
                rpb_f4_store(&leaf->corners[k][axis][first], corners[k][axis]);
        }
        plain |= find_plain_triangles(corners) << first;
    }
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++)
        leaf->triangles[lane] =
            triangles[lane] == RPB_LANE_EMPTY ? RPB_LANE_EMPTY : triangles[lane] & ~RPB_LANE_IDLE;
    for (uint32_t lanes = plain ^ 0xFF; lanes; lanes &= lanes - 1)
        if (!judge_exactly(leaf, rpb_lowest_bit(lanes))) return false;
    return true;
}

void rpb_leaf_mark_idle(rpb_leaf *leaf)
{
    uint32_t plain = 0;
    for (uint32_t first = 0; first < RPB_LEAF_SIZE; first += 4) {
        rpb_f4 corners[3][3];
        RPB_UNROLL
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                corners[k][axis] = rpb_f4_load(&leaf->corners[k][axis][first]);
        plain |= find_plain_triangles(corners) << first;
    }
    for (uint32_t lanes = plain ^ 0xFF; lanes; lanes &= lanes - 1)
        judge_exactly(leaf, rpb_lowest_bit(lanes));
}
