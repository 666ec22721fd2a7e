// Reads a glTF node's transform, its mesh, its skin and its instances.
#include "io/model/common/precise.h"
#include "io/model/gltf/accessor.h"

// The attributes of EXT_mesh_gpu_instancing, and a node's fields of the same meaning.
enum { TRANSLATION, ROTATION, SCALE, POSE_FIELDS };

typedef struct pose {
    double fields[POSE_FIELDS][4];
} pose;

static const pose identity = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};

static rpb_dvec vector_of(const double *values)
{
    return (rpb_dvec){values[0], values[1], values[2]};
}

static rpb_status set_pose(const rpb_reader *reader, const pose *given, rpb_model_node *node)
{
    const double *q = given->fields[ROTATION];
    rpb_dquat rotation = {q[0], q[1], q[2], q[3]};
    rpb_dvec position = vector_of(given->fields[TRANSLATION]),
             scale = vector_of(given->fields[SCALE]);
    rpb_quat turn = node->rotation = rpb_dquat_narrow(rotation);
    if (turn.x == 0 && turn.y == 0 && turn.z == 0 && turn.w == 0)
        return rpb_fail_format(reader, "a rotation is all zeros");
    node->position = rpb_nearest_floats(position);
    node->scale = rpb_nearest_floats(scale);
    node->transform = rpb_transform_from(node->position, node->rotation, node->scale);
    node->precise = rpb_dtransform_from(position, rotation, scale);
    if (rpb_transform_is_finite(&node->transform)) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_NOT_FINITE, "a transform is not finite");
}

static rpb_status read_transform(rpb_gltf *gltf, const json_t *object, rpb_model_node *node)
{
    if (json_object_get(object, "matrix")) {
        double m[16] = {0};
        RPB_TRY(rpb_gltf_numbers(gltf, object, "matrix", 16, m));
        // Exporters that invert matrices leave rounding errors in the last row.
        if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > 1e-3)
            return rpb_fail_format(gltf->reader,
                                   "\"matrix\" must be by columns, with a last row of 0, 0, 0, 1");
        node->precise =
            (rpb_dtransform){vector_of(m), vector_of(m + 4), vector_of(m + 8), vector_of(m + 12)};
        node->transform = rpb_dtransform_narrow(&node->precise);
        return RPB_OK;
    }
    pose given = identity;
    RPB_TRY(rpb_gltf_numbers(gltf, object, "translation", 3, given.fields[TRANSLATION]));
    RPB_TRY(rpb_gltf_numbers(gltf, object, "rotation", 4, given.fields[ROTATION]));
    RPB_TRY(rpb_gltf_numbers(gltf, object, "scale", 3, given.fields[SCALE]));
    return set_pose(gltf->reader, &given, node);
}

// An attribute that is absent gets a width of 0, and if all are, `count` stays SIZE_MAX.
static rpb_status open_instances(rpb_gltf *gltf, const json_t *object,
                                 rpb_accessor accessors[POSE_FIELDS], size_t *count)
{
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *attributes =
        json_object_get(rpb_gltf_extension(object, "EXT_mesh_gpu_instancing"), "attributes");
    *count = SIZE_MAX;
    for (int i = 0; i < POSE_FIELDS; i++) {
        accessors[i] = (rpb_accessor){0};
        if (!json_object_get(attributes, keys[i])) continue;
        RPB_TRY(rpb_accessor_open(gltf, attributes, keys[i], i == ROTATION ? 4 : 3, &accessors[i]));
        if (*count != SIZE_MAX && *count != accessors[i].count)
            return rpb_fail_format(gltf->reader, "its instance attributes differ in count");
        *count = accessors[i].count;
    }
    return RPB_OK;
}

// Adds `owner` without its mesh, and then children that have it.
static rpb_status add_instances(rpb_gltf *gltf, const rpb_accessor accessors[POSE_FIELDS],
                                size_t count, rpb_model_node owner)
{
    rpb_model_node node = owner;
    node.parent = (uint32_t)gltf->builder->storage.nodes.count;
    owner.mesh = RPB_MODEL_NONE;
    owner.is_skinned = false;
    RPB_TRY(rpb_builder_add_node(gltf->builder, &owner));
    RPB_TRY(rpb_builder_check_nodes(gltf->builder, count));
    RPB_RESERVE(gltf->reader, gltf->builder->storage.nodes, count);
    for (size_t instance = 0; instance < count; instance++) {
        pose given = identity;
        for (int i = 0; i < POSE_FIELDS; i++) {
            float values[4];
            rpb_accessor_floats(&accessors[i], instance, values);
            for (size_t k = 0; k < accessors[i].width; k++)
                given.fields[i][k] = values[k];
        }
        RPB_TRY(set_pose(gltf->reader, &given, &node));
        RPB_TRY(rpb_builder_add_node(gltf->builder, &node));
    }
    return RPB_OK;
}

// A skin cannot bend a mesh that has no joints, so such a node is rigid.
static bool has_skeleton(const json_t *node, const json_t *mesh)
{
    const json_t *first = json_array_get(json_object_get(mesh, "primitives"), 0);
    return json_object_get(node, "skin") &&
           json_object_get(json_object_get(first, "attributes"), "JOINTS_0");
}

static rpb_status read_mesh_and_skin(rpb_gltf *gltf, uint32_t index, const json_t *object,
                                     rpb_model_node *node)
{
    rpb_gltf_form form;
    RPB_TRY(rpb_gltf_find_form(gltf, index, &form));
    RPB_TRY(rpb_gltf_add_mesh(gltf, &form, &node->mesh));
    if (gltf->builder->storage.meshes.items[node->mesh].influences_per_vertex)
        RPB_TRY(rpb_gltf_add_skin(gltf, object, gltf->geometries.items[form.geometry].joints_needed,
                                  &node->skin));
    node->is_skinned = node->skin || has_skeleton(object, form.mesh);
    return RPB_OK;
}

// Reads all but the mesh of the node that will be added next.
static rpb_status read_node(rpb_gltf *gltf, uint32_t index, uint32_t parent, rpb_model_node *node)
{
    const rpb_model_storage *storage = &gltf->builder->storage;
    const json_t *object = rpb_gltf_visit(gltf, RPB_GLTF_NODE, index);
    const json_t *visible =
        json_object_get(rpb_gltf_extension(object, "KHR_node_visibility"), "visible");
    gltf->nodes.items[index] = (uint32_t)storage->nodes.count;
    *node = rpb_builder_plain_node();
    node->parent = parent;
    node->is_hidden = json_is_false(visible) ||
                      (parent != RPB_MODEL_NONE && storage->nodes.items[parent].is_hidden);
    RPB_TRY(rpb_builder_keep_name(gltf->builder, rpb_gltf_name(object), &node->name));
    return read_transform(gltf, object, node);
}

rpb_status rpb_gltf_add_bare_node(rpb_gltf *gltf, uint32_t index, uint32_t parent)
{
    rpb_model_node node;
    RPB_TRY(read_node(gltf, index, parent, &node));
    return rpb_builder_add_node(gltf->builder, &node);
}

rpb_status rpb_gltf_add_node(rpb_gltf *gltf, uint32_t index, uint32_t parent)
{
    const json_t *object = rpb_gltf_visit(gltf, RPB_GLTF_NODE, index);
    if (!json_object_get(object, "mesh")) return rpb_gltf_add_bare_node(gltf, index, parent);
    rpb_model_node node;
    RPB_TRY(read_node(gltf, index, parent, &node));
    RPB_TRY(read_mesh_and_skin(gltf, index, object, &node));

    rpb_accessor accessors[POSE_FIELDS];
    size_t instances;
    RPB_TRY(open_instances(gltf, object, accessors, &instances));
    if (instances == SIZE_MAX) return rpb_builder_add_node(gltf->builder, &node);
    return add_instances(gltf, accessors, instances, node);
}
