// Collects polygons, and triangulates them later.
#include "io/faces.h"

rpb_status rpb_faces_end(rpb_faces *faces)
{
    const rpb_builder *builder = faces->triangulator.builder;
    size_t count = faces->words.count - faces->open - 1;
    if (count < 3) {
        rpb_warn(builder->reader, "skipped a face with fewer than three corners");
        faces->words.count = faces->open;
        return RPB_OK;
    }
    if (count > INT32_MAX)
        return rpb_fail(builder->reader, RPB_ERROR_LIMIT, "a face has more than 2^31 corners");
    faces->words.items[faces->open] = (uint32_t)count;
    faces->triangle_count += count - 2;
    return rpb_builder_check_triangles(builder, faces->triangle_count);
}

rpb_status rpb_faces_triangulate(rpb_faces *faces, size_t first, size_t end,
                                 const rpb_vec3 *vertices)
{
    const uint32_t *words = faces->words.items;
    for (size_t at = first; at < end; at += 1 + (size_t)words[at])
        RPB_TRY(rpb_triangulate(&faces->triangulator, vertices, words + at + 1, words[at]));
    return RPB_OK;
}

void rpb_faces_release(rpb_faces *faces)
{
    RPB_RELEASE(&faces->triangulator.builder->reader->allocator, faces->words);
    rpb_triangulator_release(&faces->triangulator);
}
