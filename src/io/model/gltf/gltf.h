// A glTF document being read, and the steps that read it.
//
// Each step moves the reader's place to the object that it is looking at. Those that follow a
// reference put the place back when they succeed. Only what the scene uses is checked or loaded.
#pragma once

#include "io/model/common/builder.h"

#include <jansson.h>

// Vertices and triangles, which any number of the file's meshes may describe.
typedef struct rpb_gltf_geometry {
    uint64_t triangles;     // As the census counts them; UINT64_MAX until it has.
    uint32_t in_model;      // The mesh that holds them, or RPB_MODEL_NONE until one does.
    uint32_t in_file;       // The mesh that they were read for.
    size_t first_surface;   // Of that, among the model's.
    uint32_t joints_needed; // One more than the highest joint that weighs on a vertex.
} rpb_gltf_geometry;

// What is known of a mesh at its own morph weights. RPB_MODEL_NONE stands for what is not.
typedef struct rpb_gltf_mesh_use {
    uint32_t geometry, in_model;
} rpb_gltf_mesh_use;

typedef struct rpb_gltf {
    rpb_builder *builder;
    rpb_reader *reader;
    json_t *root;
    json_t *required;                   // The names of the required extensions, as keys.
    rpb_bytes binary_chunk;             // Of a GLB file; borrowed.
    RPB_LIST(rpb_bytes) buffers;        // Each is loaded on first use.
    RPB_LIST(rpb_bytes) unpacked;       // For each buffer view, what meshopt made of it.
    RPB_LIST(rpb_gltf_mesh_use) meshes; // Two for each mesh: rigid, then skinned.
    RPB_LIST(uint32_t) nodes;           // For each node, its index in the model once it is there.
    RPB_LIST(uint32_t) skins;           // Likewise for each skin.
    RPB_LIST(bool) morphed;             // For each node, whether a clip changes its weights.
    RPB_LIST(const char *) materials;   // For each material, its name once the model has that.
    RPB_LIST(rpb_gltf_geometry) geometries;
    json_t *geometries_by_key; // An object that serves as a hash table of indices into those.
    RPB_LIST(char) key;        // The one being made.
    RPB_LIST(size_t)
    primitives; // For each surface of the model, its primitive's place in its mesh.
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
    RPB_GLTF_SKIN,
} rpb_gltf_kind;

// fields.c: checked values from the JSON.

size_t rpb_gltf_count(const rpb_gltf *gltf, rpb_gltf_kind kind);

// Checks that `value`, the field called `key`, is the index of an object of that kind.
rpb_status rpb_gltf_index(const rpb_gltf *gltf, const json_t *value, const char *key,
                          rpb_gltf_kind kind, uint32_t *index);

// The item of `array` whose index is the field `key` of `from`; or NULL.
const json_t *rpb_gltf_item(const json_t *array, const json_t *from, const char *key);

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

// An array of exactly `count` numbers in a float's range. If it is absent, `values` stay as they
// were.
rpb_status rpb_gltf_numbers(const rpb_gltf *gltf, const json_t *object, const char *key,
                            size_t count, double *values);

// An array; NULL, which jansson takes for an empty one, if it is absent.
rpb_status rpb_gltf_array(const rpb_gltf *gltf, const json_t *object, const char *key,
                          const json_t **array);

// A string; empty if it is absent or something else.
const char *rpb_gltf_string(const json_t *object, const char *key);
rpb_span rpb_gltf_name(const json_t *object);

// extensions.c

// An object's extension, or NULL.
const json_t *rpb_gltf_extension(const json_t *object, const char *name);

// Whether data that could not be unpacked may be looked for uncompressed. A file that does not
// require its compression holds both forms.
bool rpb_gltf_may_fall_back(const rpb_gltf *gltf, const char *extension, rpb_status failure);

// Refuses an object of geometry that carries an unknown extension which the file requires.
rpb_status rpb_gltf_check_extensions(const rpb_gltf *gltf, const json_t *object);

// Notes the required extensions, and warns of the unknown ones.
rpb_status rpb_gltf_read_extensions(rpb_gltf *gltf);

// buffer.c, view.c and meshopt.c

// The bytes of a buffer that `object` names by buffer, byteOffset and byteLength; borrowed.
rpb_status rpb_gltf_buffer_range(rpb_gltf *gltf, const json_t *object, rpb_bytes *bytes);

// The bytes of the view that `from` names, unpacked if need be; borrowed. `stride` gets its
// byteStride, or 0.
rpb_status rpb_gltf_view(rpb_gltf *gltf, const json_t *from, rpb_bytes *bytes, uint64_t *stride);

// Unpacks a view if it is compressed, or else leaves `unpacked` empty.
rpb_status rpb_gltf_unpack_view(rpb_gltf *gltf, const json_t *view, rpb_bytes *unpacked);

// form.c

// A mesh as one node has it.
typedef struct rpb_gltf_form {
    uint32_t index; // Of the mesh, in the file.
    const json_t *mesh;
    const json_t *own_weights; // The node's; or NULL.
    bool is_skinned, is_morphed;
    uint32_t geometry;
    rpb_gltf_mesh_use *use; // NULL if the node has its own weights, or is morphed.
} rpb_gltf_form;

// Finds the form of a node that has a mesh.
rpb_status rpb_gltf_find_form(rpb_gltf *gltf, uint32_t node_index, rpb_gltf_form *form);

// The weight of a morph target, at rest.
double rpb_gltf_morph_weight(const rpb_gltf_form *form, size_t target);

// census.c: refusals by the counts that a document declares, before anything is allocated for them.

// The totals so far. It starts as zeros.
typedef struct rpb_gltf_census {
    uint64_t nodes, triangles, placed_triangles, morph_bytes;
} rpb_gltf_census;

// Counts a node of the scene, with its instances and its mesh.
rpb_status rpb_gltf_count_node(rpb_gltf *gltf, uint32_t index, rpb_gltf_census *census);

// Refuses animations whose keys come to more than the bytes that are left.
rpb_status rpb_gltf_check_keys(rpb_gltf *gltf);

// triangles.c, mesh.c, skin.c, node.c and tree.c

// Appends a primitive's vertices, triangles and influences to the mesh in progress.
rpb_status rpb_gltf_add_primitive(rpb_gltf *gltf, const rpb_gltf_form *form, const json_t *object);

// Adds a form to the model the first time that it is asked for, and gives its mesh's index there.
rpb_status rpb_gltf_add_mesh(rpb_gltf *gltf, const rpb_gltf_form *form, uint32_t *in_model);

// Likewise for a node's skin, which must have the joints that its mesh names. Until the trees are
// walked, the joints name the file's nodes.
rpb_status rpb_gltf_add_skin(rpb_gltf *gltf, const json_t *node, uint32_t joints_needed,
                             const rpb_model_skin **skin);

// Adds a node under `parent`, an index in the model. If it has instances, they follow it as its
// children, and have the mesh in its place. Parts are left for the caller to number.
rpb_status rpb_gltf_add_node(rpb_gltf *gltf, uint32_t index, uint32_t parent);

// Likewise for a node outside the scene that a skin needs. Its mesh is left out.
rpb_status rpb_gltf_add_bare_node(rpb_gltf *gltf, uint32_t index, uint32_t parent);

// Adds the nodes of the default scene, and their meshes.
rpb_status rpb_gltf_add_nodes(rpb_gltf *gltf);

// animation.c

// Adds each animation as a clip, after the nodes. It fails only on a limit or for want of memory.
rpb_status rpb_gltf_add_clips(rpb_gltf *gltf);
