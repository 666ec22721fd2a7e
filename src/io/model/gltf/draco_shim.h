// Draco's mesh decoder, for C. No exception leaves it.
#pragma once

#include "rayprobe/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpb_draco_mesh {
    void *decoded;
    // The caller sets these two.
    uint64_t most_count; // Of vertices, and of triangles. Data that claims more is broken.
    uint64_t most_bytes; // Of working memory. Data that needs more gives RPB_ERROR_LIMIT.
    size_t vertex_count, triangle_count;
    char cause[128]; // Of a failure.
} rpb_draco_mesh;

// Decodes into a mesh that is zeroed but for what the caller sets, to be released whatever the
// status.
rpb_status rpb_draco_decode(const char *data, size_t size, rpb_draco_mesh *mesh);

// Writes three little-endian 32-bit indices a triangle.
void rpb_draco_copy_indices(const rpb_draco_mesh *mesh, char *out);

// Writes `width` little-endian floats a vertex, up to 4 and not normalised, from the attribute with
// that unique id. False if there is none of that width, or if the data is broken.
bool rpb_draco_copy_attribute(const rpb_draco_mesh *mesh, uint32_t id, size_t width, char *out,
                              bool *is_integer);

void rpb_draco_release(rpb_draco_mesh *mesh);

#ifdef __cplusplus
}
#endif
