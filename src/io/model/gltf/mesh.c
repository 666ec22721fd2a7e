// Turns a glTF mesh into one list of triangles, with a surface for each primitive.
#include "io/model/gltf/morph.h"
#include "io/model/gltf/skin.h"

#include <math.h>

// A material that is missing or malformed is plain: it has no bearing on geometry.
static rpb_status read_material(rpb_gltf *gltf, const json_t *primitive, rpb_model_surface *surface)
{
    const json_t *material =
        rpb_gltf_item(json_object_get(gltf->root, "materials"), primitive, "material");
    surface->material = "";
    if (material) {
        const char **name =
            &gltf->materials
                 .items[(size_t)json_number_value(json_object_get(primitive, "material"))];
        if (!*name) RPB_TRY(rpb_builder_keep_name(gltf->builder, rpb_gltf_name(material), name));
        surface->material = *name;
    }

    const json_t *factor =
        json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorFactor");
    if (!factor)
        factor = json_object_get(
            rpb_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness"), "diffuseFactor");
    for (size_t i = 0; i < 4; i++) {
        const json_t *item = json_array_get(factor, i);
        surface->color[i] =
            json_is_number(item) ? (float)fmin(fmax(json_number_value(item), 0), 1) : 1;
    }
    return RPB_OK;
}

static size_t count_influences(const json_t *primitives)
{
    size_t most = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        size_t sets = rpb_count_influence_sets(json_array_get(primitives, i));
        if (sets > most) most = sets;
    }
    return RPB_INFLUENCES_A_SET * most;
}

static rpb_status read_geometry(rpb_gltf *gltf, const rpb_gltf_form *form, const json_t *primitives)
{
    rpb_builder *builder = gltf->builder;
    rpb_gltf_geometry *geometry = &gltf->geometries.items[form->geometry];
    geometry->in_model = (uint32_t)builder->storage.meshes.count;
    geometry->in_file = form->index;
    geometry->first_surface = builder->storage.surfaces.count;
    if (form->is_skinned) builder->mesh.influences_per_vertex = count_influences(primitives);
    RPB_TRY(rpb_gltf_add_morph_weights(gltf, form, primitives));
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        rpb_model_surface look;
        RPB_TRY(rpb_gltf_add_primitive(gltf, form, json_array_get(primitives, i)));
        RPB_TRY(read_material(gltf, json_array_get(primitives, i), &look));
        RPB_TRY(rpb_builder_end_surface(builder, look));
        if (gltf->primitives.count < builder->storage.surfaces.count)
            RPB_APPEND(gltf->reader, gltf->primitives, i);
    }
    return rpb_builder_end_mesh(builder, rpb_gltf_name(form->mesh));
}

// Adds a mesh that has another's geometry, under its own name and materials.
static rpb_status share_geometry(rpb_gltf *gltf, const rpb_gltf_form *form,
                                 const json_t *primitives)
{
    rpb_model_storage *storage = &gltf->builder->storage;
    const rpb_gltf_geometry *geometry = &gltf->geometries.items[form->geometry];
    for (size_t i = 0; i < storage->meshes.items[geometry->in_model].surface_count; i++) {
        rpb_model_surface surface = storage->surfaces.items[geometry->first_surface + i];
        size_t primitive = gltf->primitives.items[geometry->first_surface + i];
        RPB_TRY(read_material(gltf, json_array_get(primitives, primitive), &surface));
        RPB_APPEND(gltf->reader, storage->surfaces, surface);
        RPB_APPEND(gltf->reader, gltf->primitives, primitive);
    }
    return rpb_builder_share_mesh(gltf->builder, geometry->in_model, rpb_gltf_name(form->mesh));
}

rpb_status rpb_gltf_add_mesh(rpb_gltf *gltf, const rpb_gltf_form *form, uint32_t *in_model)
{
    const rpb_gltf_geometry *geometry = &gltf->geometries.items[form->geometry];
    bool is_read = geometry->in_model != RPB_MODEL_NONE;
    *in_model = form->use ? form->use->in_model : RPB_MODEL_NONE;
    if (is_read && geometry->in_file == form->index) *in_model = geometry->in_model;
    if (*in_model != RPB_MODEL_NONE) return RPB_OK;

    rpb_place place = gltf->reader->place;
    const json_t *primitives;
    RPB_TRY(rpb_gltf_check_extensions(gltf, rpb_gltf_visit(gltf, RPB_GLTF_MESH, form->index)));
    RPB_TRY(rpb_gltf_array(gltf, form->mesh, "primitives", &primitives));
    for (size_t i = 0; i < json_array_size(primitives); i++)
        RPB_TRY(rpb_gltf_check_extensions(gltf, json_array_get(primitives, i)));
    *in_model = (uint32_t)gltf->builder->storage.meshes.count;
    if (form->use) form->use->in_model = *in_model;
    // Counted, since nodes with their own weights may each need a copy of the name.
    RPB_TRY(rpb_reader_count_cost(gltf->reader, rpb_span_size(rpb_gltf_name(form->mesh))));
    RPB_TRY(is_read ? share_geometry(gltf, form, primitives)
                    : read_geometry(gltf, form, primitives));
    gltf->reader->place = place;
    return RPB_OK;
}
