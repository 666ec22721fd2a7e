// Finds out which meshes have the same geometry, by a key made of all that it is read from.
#include "rayprobe/text.h"

#include "io/model/gltf/skin.h"

double rpb_gltf_morph_weight(const rpb_gltf_form *form, size_t target)
{
    const json_t *own = json_array_get(form->own_weights, target);
    return json_number_value(own ? own
                                 : json_array_get(json_object_get(form->mesh, "weights"), target));
}

static rpb_status add_number(rpb_gltf *gltf, char tag, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    RPB_RESERVE(gltf->reader, gltf->key, RPB_NUMBER_ROOM + 1);
    char *out = gltf->key.items + gltf->key.count;
    *out = tag;
    gltf->key.count = (size_t)(rpb_print_unsigned(out + 1, bits) - gltf->key.items);
    return RPB_OK;
}

// The tag tells a missing field, and one of the wrong type, from the number 0.
static rpb_status add_field(rpb_gltf *gltf, const json_t *object, const char *name)
{
    const json_t *field = json_object_get(object, name);
    return add_number(gltf, (char)(field ? 'a' + json_typeof(field) : '-'),
                      json_number_value(field));
}

static rpb_status add_attributes(rpb_gltf *gltf, const json_t *owner, size_t influence_sets)
{
    const json_t *attributes = json_object_get(owner, "attributes");
    RPB_TRY(add_field(gltf, owner, "attributes"));
    RPB_TRY(add_field(gltf, attributes, "POSITION"));
    for (size_t set = 0; set < influence_sets; set++) {
        RPB_TRY(add_field(gltf, attributes, rpb_influence_names[set].joints));
        RPB_TRY(add_field(gltf, attributes, rpb_influence_names[set].weights));
    }
    return RPB_OK;
}

static rpb_status add_primitive(rpb_gltf *gltf, const rpb_gltf_form *form, const json_t *primitive)
{
    const json_t *draco = rpb_gltf_extension(primitive, "KHR_draco_mesh_compression");
    const json_t *targets = json_object_get(primitive, "targets");
    size_t sets = form->is_skinned ? rpb_count_influence_sets(primitive) : 0;
    RPB_TRY(add_number(gltf, '/', (double)sets));
    RPB_TRY(add_field(gltf, primitive, "mode"));
    RPB_TRY(add_field(gltf, primitive, "indices"));
    RPB_TRY(add_attributes(gltf, primitive, sets));
    if (draco) RPB_TRY(add_field(gltf, draco, "bufferView"));
    if (draco) RPB_TRY(add_attributes(gltf, draco, sets));
    // Counted, since any number of nodes can give one mesh weights of their own.
    RPB_TRY(rpb_reader_count_cost(gltf->reader, (1 + json_array_size(targets)) * RPB_NUMBER_ROOM));
    for (size_t t = 0; t < json_array_size(targets); t++) {
        if (rpb_gltf_morph_weight(form, t) == 0 && !form->is_morphed) continue;
        RPB_TRY(add_number(gltf, form->is_morphed ? '~' : '*', rpb_gltf_morph_weight(form, t)));
        RPB_TRY(add_field(gltf, json_array_get(targets, t), "POSITION"));
    }
    return RPB_OK;
}

static rpb_status find_geometry(rpb_gltf *gltf, rpb_gltf_form *form)
{
    const json_t *primitives = json_object_get(form->mesh, "primitives");
    gltf->key.count = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        RPB_TRY(add_primitive(gltf, form, json_array_get(primitives, i)));
    RPB_APPEND(gltf->reader, gltf->key, '\0');

    const json_t *known = json_object_get(gltf->geometries_by_key, gltf->key.items);
    form->geometry = (uint32_t)(known ? (size_t)json_integer_value(known) : gltf->geometries.count);
    if (known) return RPB_OK;
    RPB_TRY(rpb_reader_count_cost(gltf->reader, gltf->key.count));
    rpb_gltf_geometry unread = {.triangles = UINT64_MAX, .in_model = RPB_MODEL_NONE};
    RPB_APPEND(gltf->reader, gltf->geometries, unread);
    if (json_object_set_new_nocheck(gltf->geometries_by_key, gltf->key.items,
                                    json_integer(form->geometry)) != 0)
        return rpb_fail_memory(gltf->reader);
    return RPB_OK;
}

rpb_status rpb_gltf_find_form(rpb_gltf *gltf, uint32_t node_index, rpb_gltf_form *form)
{
    const json_t *node = json_array_get(json_object_get(gltf->root, "nodes"), node_index);
    *form = (rpb_gltf_form){.is_morphed = gltf->morphed.items[node_index]};
    RPB_TRY(
        rpb_gltf_index(gltf, json_object_get(node, "mesh"), "mesh", RPB_GLTF_MESH, &form->index));
    form->mesh = json_array_get(json_object_get(gltf->root, "meshes"), form->index);
    if (!gltf->reader->keeps_meshes_as_stored) {
        // Instances are rigid.
        form->own_weights = json_object_get(node, "weights");
        form->is_skinned =
            json_object_get(node, "skin") && !rpb_gltf_extension(node, "EXT_mesh_gpu_instancing");
    }
    if (form->own_weights || form->is_morphed) return find_geometry(gltf, form);

    form->use = &gltf->meshes.items[2 * (size_t)form->index + form->is_skinned];
    form->geometry = form->use->geometry;
    if (form->geometry == RPB_MODEL_NONE) RPB_TRY(find_geometry(gltf, form));
    form->use->geometry = form->geometry;
    return RPB_OK;
}
