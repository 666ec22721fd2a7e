// A glTF document being read, and the steps that read it.
//
// Each step moves the reader's place to the object that it is looking at. Those that follow a
// reference put the place back when they succeed. Only what the scene uses is checked or loaded.
#ifndef RPB_IO_GLTF_H
#define RPB_IO_GLTF_H

#include "io/builder.h"

#include <jansson.h>

typedef struct rpb_gltf {
    rpb_builder *builder;
    rpb_reader *reader;
    json_t *root;
    json_t *required;             // The names of the required extensions, as keys.
    rpb_bytes binary_chunk;       // Of a GLB file; borrowed.
    RPB_LIST(rpb_bytes) buffers;  // Each is loaded on first use.
    RPB_LIST(rpb_bytes) unpacked; // For each buffer view, what meshopt made of it.
    RPB_LIST(uint32_t) meshes;    // For each mesh, its index in the model once it is there.
    RPB_LIST(uint32_t) nodes;     // Likewise for each node.
} rpb_gltf;

// The document's arrays.
typedef enum rpb_gltf_kind {
    RPB_GLTF_ACCESSOR,
    RPB_GLTF_ANIMATION,
    RPB_GLTF_BUFFER,
    RPB_GLTF_VIEW,
    RPB_GLTF_MESH,
    RPB_GLTF_NODE,
    RPB_GLTF_SCENE,
} rpb_gltf_kind;

// fields.c: checked values from the JSON.

size_t rpb_gltf_count(const rpb_gltf *gltf, rpb_gltf_kind kind);

// Checks that `value`, the field called `key`, is the index of an object of that kind.
rpb_status rpb_gltf_index(const rpb_gltf *gltf, const json_t *value, const char *key,
                          rpb_gltf_kind kind, uint32_t *index);

// Gives the object at a checked index, and makes it the place.
const json_t *rpb_gltf_visit(rpb_gltf *gltf, rpb_gltf_kind kind, uint32_t index);

// Both of those, for a field of `from`. `index` may be NULL.
rpb_status rpb_gltf_follow(rpb_gltf *gltf, const json_t *from, const char *key, rpb_gltf_kind kind,
                           uint32_t *index, const json_t **object);

// A whole number below 2^48, which can be multiplied by a stride without overflow.
rpb_status rpb_gltf_size(const rpb_gltf *gltf, const json_t *object, const char *key,
                         uint64_t *size);

// As that, for a field that may be absent, which leaves `size` as it was.
rpb_status rpb_gltf_optional_size(const rpb_gltf *gltf, const json_t *object, const char *key,
                                  uint64_t *size);

// An array of exactly `count` finite floats. If it is absent, `values` stay as they were.
rpb_status rpb_gltf_floats(const rpb_gltf *gltf, const json_t *object, const char *key,
                           size_t count, float *values);

// An array; NULL, which jansson takes for an empty one, if it is absent.
rpb_status rpb_gltf_array(const rpb_gltf *gltf, const json_t *object, const char *key,
                          const json_t **array);

// A string; empty if it is absent or something else.
const char *rpb_gltf_string(const json_t *object, const char *key);
rpb_span rpb_gltf_name(const json_t *object);

// extensions.c

// An object's extension, or NULL.
const json_t *rpb_gltf_extension(const json_t *object, const char *name);

bool rpb_gltf_requires(const rpb_gltf *gltf, const char *extension);

// Refuses an object of geometry that carries an unknown extension which the file requires.
rpb_status rpb_gltf_check_extensions(const rpb_gltf *gltf, const json_t *object);

// Notes the required extensions, and warns of the unknown ones.
rpb_status rpb_gltf_read_extensions(rpb_gltf *gltf);

// buffer.c and meshopt.c

// The bytes of a buffer that `object` names by buffer, byteOffset and byteLength; borrowed.
rpb_status rpb_gltf_buffer_range(rpb_gltf *gltf, const json_t *object, rpb_bytes *bytes);

// The bytes of the view that `from` names, unpacked if need be; borrowed. `stride` gets its
// byteStride, or 0.
rpb_status rpb_gltf_view(rpb_gltf *gltf, const json_t *from, rpb_bytes *bytes, uint64_t *stride);

// Unpacks a view if it is compressed, or else leaves `unpacked` empty.
rpb_status rpb_gltf_unpack_view(rpb_gltf *gltf, const json_t *view, rpb_bytes *unpacked);

// census.c: refusals by the counts that a document declares, before anything is allocated for them.

// The totals so far. It starts as zeros, and its owner releases `mesh_triangles`.
typedef struct rpb_gltf_census {
    RPB_LIST(uint64_t) mesh_triangles; // For each mesh; UINT64_MAX until it is counted.
    uint64_t nodes, triangles, placed_triangles, morph_bytes;
} rpb_gltf_census;

// Counts a node of the scene, with its instances and its mesh.
rpb_status rpb_gltf_count_node(rpb_gltf *gltf, uint32_t index, rpb_gltf_census *census);

// Refuses animations whose keys come to more than the bytes that are left.
rpb_status rpb_gltf_check_keys(rpb_gltf *gltf);

// mesh.c, node.c and tree.c

// Adds a mesh to the model the first time that it is asked for, and gives its index there.
rpb_status rpb_gltf_add_mesh(rpb_gltf *gltf, uint32_t index, uint32_t *model_index);

// Adds a node under `parent`, an index in the model. If it has instances, they follow it as its
// children, and have the mesh in its place. Parts are left for the caller to number.
rpb_status rpb_gltf_add_node(rpb_gltf *gltf, uint32_t index, uint32_t parent);

// Adds the nodes of the default scene, and their meshes.
rpb_status rpb_gltf_add_nodes(rpb_gltf *gltf);

// animation.c

// Adds each animation as a clip, after the nodes. It fails only on a limit or for want of memory.
rpb_status rpb_gltf_add_clips(rpb_gltf *gltf);

#endif
