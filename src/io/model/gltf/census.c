// Adds up what a glTF document declares, since a small one can name the same data again and again.
// What is malformed counts as nothing here, and is refused by the step that reads it.
#include "io/model/gltf/primitive.h"

static const json_t *accessor_named(const rpb_gltf *gltf, const json_t *from, const char *key)
{
    return rpb_gltf_item(json_object_get(gltf->root, "accessors"), from, key);
}

// An accessor that claims more elements than its view has bytes is malformed.
static uint64_t count_of(const rpb_gltf *gltf, const json_t *accessor)
{
    const json_t *view =
        rpb_gltf_item(json_object_get(gltf->root, "bufferViews"), accessor, "bufferView");
    double count = json_number_value(json_object_get(accessor, "count"));
    if (view && count > json_number_value(json_object_get(view, "byteLength"))) return 0;
    return count >= 0 && count <= UINT32_MAX ? (uint64_t)count : 0;
}

static uint64_t count_morph_targets(const rpb_gltf_form *form, const json_t *primitive)
{
    uint64_t count = 0;
    for (size_t i = json_array_size(json_object_get(primitive, "targets")); i > 0; i--)
        count += rpb_gltf_morph_weight(form, i - 1) != 0;
    return count;
}

static rpb_status count_primitive(const rpb_gltf *gltf, const rpb_gltf_form *form,
                                  const json_t *primitive, rpb_gltf_census *census)
{
    const json_t *given = json_object_get(primitive, "mode");
    double mode = given ? json_number_value(given) : RPB_MODE_TRIANGLES;
    const json_t *positions =
        accessor_named(gltf, json_object_get(primitive, "attributes"), "POSITION");
    if (mode < RPB_MODE_TRIANGLES || !positions) return RPB_OK;
    const json_t *indices = accessor_named(gltf, primitive, "indices");
    uint64_t vertices = count_of(gltf, positions);
    uint64_t corners = indices ? count_of(gltf, indices) : vertices;
    census->triangles += mode == RPB_MODE_TRIANGLES ? corners / 3 : corners < 3 ? 0 : corners - 2;
    RPB_TRY(rpb_reader_check_triangles(gltf->reader, census->triangles));

    uint64_t used = vertices < corners ? vertices : corners;
    census->morph_bytes += count_morph_targets(form, primitive) * used * sizeof(rpb_vec3);
    return rpb_reader_check_bytes(gltf->reader, census->morph_bytes);
}

static rpb_status count_mesh(rpb_gltf *gltf, const rpb_gltf_form *form, rpb_gltf_census *census)
{
    rpb_place place = gltf->reader->place;
    const json_t *primitives =
        json_object_get(rpb_gltf_visit(gltf, RPB_GLTF_MESH, form->index), "primitives");
    uint64_t before = census->triangles;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        RPB_TRY(count_primitive(gltf, form, json_array_get(primitives, i), census));
    gltf->geometries.items[form->geometry].triangles = census->triangles - before;
    gltf->reader->place = place;
    return RPB_OK;
}

rpb_status rpb_gltf_count_node(rpb_gltf *gltf, uint32_t index, rpb_gltf_census *census)
{
    const json_t *node = rpb_gltf_visit(gltf, RPB_GLTF_NODE, index);
    census->nodes++;
    if (!json_object_get(node, "mesh"))
        return rpb_builder_check_nodes(gltf->builder, census->nodes);

    const json_t *attributes =
        json_object_get(rpb_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    const json_t *instances = accessor_named(gltf, attributes, "TRANSLATION");
    if (!instances) instances = accessor_named(gltf, attributes, "ROTATION");
    if (!instances) instances = accessor_named(gltf, attributes, "SCALE");
    uint64_t instance_count = count_of(gltf, instances);
    census->nodes += instance_count;
    RPB_TRY(rpb_builder_check_nodes(gltf->builder, census->nodes));

    rpb_gltf_form form;
    RPB_TRY(rpb_gltf_find_form(gltf, index, &form));
    const rpb_gltf_geometry *geometry = &gltf->geometries.items[form.geometry];
    if (geometry->triangles == UINT64_MAX) RPB_TRY(count_mesh(gltf, &form, census));
    return rpb_reader_place_triangles(gltf->reader, geometry->triangles,
                                      instances ? instance_count : 1, &census->placed_triangles);
}

// Each key takes a time and, if it moves a node, at least three values.
static uint64_t key_bytes(const rpb_gltf *gltf, const json_t *animation, const json_t *channel)
{
    const json_t *sampler =
        rpb_gltf_item(json_object_get(animation, "samplers"), channel, "sampler");
    const json_t *times = accessor_named(gltf, sampler, "input");
    const json_t *target = json_object_get(channel, "target");
    bool has_values =
        json_object_get(target, "node") && strcmp(rpb_gltf_string(target, "path"), "weights") != 0;
    return count_of(gltf, times) * (has_values ? 4 : 1) * sizeof(float);
}

rpb_status rpb_gltf_check_keys(rpb_gltf *gltf)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < rpb_gltf_count(gltf, RPB_GLTF_ANIMATION); i++) {
        const json_t *animation = rpb_gltf_visit(gltf, RPB_GLTF_ANIMATION, i);
        const json_t *channels = json_object_get(animation, "channels");
        for (size_t c = 0; c < json_array_size(channels); c++) {
            bytes += key_bytes(gltf, animation, json_array_get(channels, c));
            RPB_TRY(rpb_reader_check_bytes(gltf->reader, bytes));
        }
    }
    return RPB_OK;
}
