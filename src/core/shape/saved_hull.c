// Saves a hull as its vertices and triangles, since wrapping the vertices afresh could cut a face
// into other triangles, which round differently. One with no volume keeps only its bounds.
#include "core/base/exact.h"
#include "core/base/memory.h"
#include "core/shape/hull.h"
#include "core/shape/hull_query.h"
#include "core/shape/saved_types.h"

void rpb_save_hull(const rpb_shape *shape, rpb_writer *writer)
{
    uint32_t count = shape->vertex_count;
    const void *points = rpb_hull_vertices(shape);
    if (shape->is_empty) {
        count = shape->bounds.min.x <= shape->bounds.max.x ? 2 : 0;
        points = &shape->bounds;
    }
    rpb_write_word(writer, count);
    rpb_write_word(writer, shape->triangle_count);
    rpb_write_bytes(writer, points, count * sizeof(rpb_vec3));
    rpb_write_bytes(writer, rpb_hull_corners(shape), shape->triangle_count * sizeof(uint32_t[3]));
}

static int compare_edges(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// Whether the triangles name all the points and no more, and run along each edge as often one way
// as the other. `edges` has room for two for each corner.
static bool is_closed(const uint32_t *corners, size_t corner_count, uint32_t point_count,
                      uint64_t *edges)
{
    uint64_t *reversed = edges + corner_count;
    for (size_t i = 0; i < corner_count; i++) {
        uint64_t from = corners[i], to = corners[i % 3 == 2 ? i - 2 : i + 1];
        edges[i] = from << 32 | to;
        reversed[i] = to << 32 | from;
    }
    qsort(edges, corner_count, sizeof *edges, compare_edges);
    qsort(reversed, corner_count, sizeof *edges, compare_edges);
    uint64_t named = 0;
    for (size_t i = 0; i < corner_count; i++) {
        if (edges[i] != reversed[i] || edges[i] >> 32 > named) return false;
        named = (edges[i] >> 32) + 1;
    }
    return named == point_count;
}

// Whether each triangle has area and no vertex in front, and the first has one behind.
static bool is_convex(const rpb_shape *hull)
{
    const rpb_hull_plane *planes = hull->data;
    const rpb_vec3 *v = rpb_hull_vertices(hull);
    bool has_volume = false;
    for (size_t i = 0; i < hull->triangle_count; i++) {
        const uint32_t *c = rpb_hull_corners(hull) + 3 * i;
        if (!rpb_has_direction(planes[i].normal)) return false;
        rpb_vec3 farthest = rpb_narrow(rpb_support_hull(hull, planes[i].normal));
        if (rpb_orientation(v[c[0]], v[c[1]], v[c[2]], farthest) > 0) return false;
        for (uint32_t k = 0; !has_volume && k < hull->vertex_count; k++)
            has_volume = rpb_orientation(v[c[0]], v[c[1]], v[c[2]], v[k]) < 0;
        if (!has_volume) return false;
    }
    return true;
}

rpb_status rpb_load_hull(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape)
{
    uint32_t count = rpb_read_word(reader), triangle_count = rpb_read_word(reader);
    const rpb_vec3 *points = rpb_read_items(reader, count, sizeof *points);
    const uint32_t *corners = rpb_read_items(reader, triangle_count, 3 * sizeof *corners);
    if (!corners || count > RPB_MAX_TRIANGLES) return RPB_ERROR_FORMAT;
    for (uint32_t i = 0; i < count; i++)
        if (!rpb_vec3_is_finite(points[i])) return RPB_ERROR_FORMAT;
    if (triangle_count > 0) {
        if (count != triangle_count / 2 + 2) return RPB_ERROR_FORMAT;
        size_t corner_count = 3 * (size_t)triangle_count;
        uint64_t *edges = rpb_allocate(allocator, corner_count, 2 * sizeof *edges);
        if (!edges) return RPB_ERROR_OUT_OF_MEMORY;
        bool is_sound = is_closed(corners, corner_count, count, edges);
        rpb_release(allocator, edges, corner_count, 2 * sizeof *edges);
        if (!is_sound) return RPB_ERROR_FORMAT;
    }
    rpb_status status =
        rpb_hull_from_surface(points, count, corners, triangle_count, allocator, shape);
    return status == RPB_OK && !is_convex(*shape) ? RPB_ERROR_FORMAT : status;
}
