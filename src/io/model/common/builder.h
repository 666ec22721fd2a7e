// Gathers a model as a reader finds it, and keeps it within the limits.
#pragma once

#include "io/text/list.h"
#include "io/text/names.h"

// Everything that a model points into, each mesh's share after the one before.
typedef struct rpb_model_storage {
    RPB_LIST(rpb_vec3) vertices;
    RPB_LIST(uint32_t) indices;
    RPB_LIST(rpb_model_influence) influences;
    RPB_LIST(rpb_vec3) morph_offsets;
    RPB_LIST(float) morph_weights;
    RPB_LIST(rpb_model_surface) surfaces;
    RPB_LIST(rpb_model_mesh) meshes;
    RPB_LIST(rpb_model_node) nodes;
    RPB_LIST(rpb_model_skin) skins; // Nodes point at these, so reserve them all at once.
    RPB_LIST(rpb_model_joint) joints;
    RPB_LIST(rpb_model_clip) clips;
    RPB_LIST(rpb_model_channel) channels;
    RPB_LIST(float) keys; // Each channel's times, and then its values.
    rpb_names names;
} rpb_model_storage;

// A reader appends a mesh's vertices and indices to `storage`, and then ends the mesh.
// Indices count from the mesh's own first vertex.
typedef struct rpb_builder {
    rpb_reader *reader;
    rpb_model_storage storage;
    rpb_model_mesh mesh; // The mesh in progress: its triangles that are in surfaces, and those.
    size_t first_vertex, first_index, first_channel;
    RPB_LIST(uint32_t)
    originals; // For each mesh, the one whose arrays it shares; or RPB_MODEL_NONE.
} rpb_builder;

// Each makes room for that many more, or refuses them as past a limit.
rpb_status rpb_builder_reserve_triangles(rpb_builder *builder, uint64_t count);
rpb_status rpb_builder_reserve_vertices(rpb_builder *builder, uint64_t count);

// Refuses what rpb_builder_reserve_triangles would, without allocating.
rpb_status rpb_builder_check_triangles(const rpb_builder *builder, uint64_t count);

// Refuses that many more nodes if they would pass the limit.
rpb_status rpb_builder_check_nodes(const rpb_builder *builder, uint64_t count);

// Gives a copy of a name that lasts as long as the model.
rpb_status rpb_builder_keep_name(rpb_builder *builder, rpb_span name, const char **kept);

// A white surface with no name.
rpb_model_surface rpb_builder_plain_surface(void);

// Gives the colour and material of `look` to the triangles appended since the last surface.
rpb_status rpb_builder_end_surface(rpb_builder *builder, rpb_model_surface look);

// Triangles that are in no surface yet become a plain one.
rpb_status rpb_builder_end_mesh(rpb_builder *builder, rpb_span name);

// Adds a mesh with the arrays of an earlier one. The caller has appended as many surfaces as that
// has.
rpb_status rpb_builder_share_mesh(rpb_builder *builder, uint32_t original, rpb_span name);

// A root with no name, no mesh and the identity transform.
rpb_model_node rpb_builder_plain_node(void);

rpb_status rpb_builder_add_node(rpb_builder *builder, const rpb_model_node *node);

// Ends the mesh and places it once, at `origin`, as the next part: for formats with no node tree.
rpb_status rpb_builder_end_part(rpb_builder *builder, rpb_span name, rpb_dvec origin);

// How many floats one of a channel's values has, and how many they all come to.
size_t rpb_builder_value_width(const rpb_model_storage *storage, const rpb_model_channel *channel);
size_t rpb_builder_value_count(const rpb_model_storage *storage, const rpb_model_channel *channel);

// Makes a clip of the channels appended since the last one, with their keys. Those of weights come
// last.
rpb_status rpb_builder_end_clip(rpb_builder *builder, rpb_span name, float duration);

// Moves the storage into a new model, unless it fails.
rpb_status rpb_builder_finish(rpb_builder *builder, rpb_model **model);

void rpb_builder_release(rpb_builder *builder);

// Moves a finished model's names into `names`, so that they outlast it.
void rpb_model_give_names(rpb_model *model, rpb_names *names);
