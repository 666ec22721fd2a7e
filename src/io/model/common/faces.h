// Vertices and polygons as OBJ, STL and PLY list them, kept until all have been read. Only then is
// it known which vertices are used, and whether they lie far from the origin.
#pragma once

#include "io/model/common/polygon.h"

// Faces in a row that share a part and a material.
typedef struct rpb_face_run {
    rpb_span name;
    const char *material; // One of the builder's names.
    size_t part;          // Runs in a row with the same number make one part.
    size_t first, end;    // In the words of the faces.
} rpb_face_run;

typedef struct rpb_bad_vertex {
    uint32_t index;
    rpb_place place;
} rpb_bad_vertex;

// It starts as zeros, but for its triangulator's builder.
typedef struct rpb_faces {
    rpb_triangulator triangulator;
    RPB_LIST(rpb_dvec) vertices;
    RPB_LIST(rpb_bad_vertex) bad_vertices; // Those that are not finite, in order.
    bool has_far_vertex;
    bool keeps_all_vertices;  // In their order, for a file that is one part.
    RPB_LIST(uint32_t) words; // For each face, its count of corners and then their indices.
    size_t open;              // Where the last face's count is.
    uint64_t triangle_count;
    RPB_LIST(rpb_face_run) runs;
    RPB_LIST(uint32_t) copies; // For each vertex, its latest copy in the model, counting from 1.
} rpb_faces;

// A vertex that is not finite is refused later, at this place, and only if a face uses it.
rpb_status rpb_faces_add_vertex(rpb_faces *faces, rpb_dvec vertex);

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

// Where the faces that are in no run yet begin.
size_t rpb_faces_run_start(const rpb_faces *faces);

// Makes a run of those faces.
rpb_status rpb_faces_end_run(rpb_faces *faces, rpb_span name, const char *material, size_t part);

// Adds the runs to the builder, as parts. Every index must name a vertex.
rpb_status rpb_faces_build(rpb_faces *faces);

void rpb_faces_release(rpb_faces *faces);
