// Polygons as a file lists them, kept until every vertex that they may name has been read.
#ifndef RPB_IO_FACES_H
#define RPB_IO_FACES_H

#include "io/polygon.h"

// It starts as zeros, but for its triangulator's builder.
typedef struct rpb_faces {
    rpb_triangulator triangulator;
    RPB_LIST(uint32_t) words; // For each face, its count of corners and then their indices.
    size_t open;              // Where the last face's count is.
    uint64_t triangle_count;
} rpb_faces;

static inline rpb_status rpb_faces_add_corner(rpb_faces *faces, uint32_t index)
{
    RPB_APPEND(faces->triangulator.builder->reader, faces->words, index);
    return RPB_OK;
}

static inline rpb_status rpb_faces_begin(rpb_faces *faces)
{
    faces->open = faces->words.count;
    return rpb_faces_add_corner(faces, 0);
}

// A face with fewer than three corners is a point or a line, and is dropped with a warning.
rpb_status rpb_faces_end(rpb_faces *faces);

// Appends to the builder's indices the triangles of the faces in words `first` up to `end`.
// Their indices must all be within `vertices`.
rpb_status rpb_faces_triangulate(rpb_faces *faces, size_t first, size_t end,
                                 const rpb_vec3 *vertices);

void rpb_faces_release(rpb_faces *faces);

#endif
