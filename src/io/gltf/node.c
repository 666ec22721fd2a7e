// Reads a glTF node's transform, its mesh and its instances.
#include "base/vector.h"
#include "io/gltf/accessor.h"

// The attributes of EXT_mesh_gpu_instancing, and a node's fields of the same meaning.
enum { TRANSLATION, ROTATION, SCALE, POSE_FIELDS };

typedef struct pose {
    float fields[POSE_FIELDS][4];
} pose;

static const pose identity = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};

static rpb_vec3 vector_of(const float *values)
{
    return (rpb_vec3){values[0], values[1], values[2]};
}

static rpb_status set_pose(const rpb_reader *reader, const pose *given, rpb_model_node *node)
{
    const float *q = given->fields[ROTATION];
    if (q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0)
        return rpb_fail_format(reader, "a rotation is all zeros");
    node->position = vector_of(given->fields[TRANSLATION]);
    node->rotation = (rpb_quat){q[0], q[1], q[2], q[3]};
    node->scale = vector_of(given->fields[SCALE]);
    rpb_transform t = rpb_transform_from(node->position, node->rotation, node->scale);
    node->transform = t;
    if (rpb_vec3_is_finite(t.x) && rpb_vec3_is_finite(t.y) && rpb_vec3_is_finite(t.z) &&
        rpb_vec3_is_finite(t.position))
        return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_NOT_FINITE, "a transform is not finite");
}

static rpb_status read_transform(rpb_gltf *gltf, const json_t *object, rpb_model_node *node)
{
    if (json_object_get(object, "matrix")) {
        float m[16] = {0};
        RPB_TRY(rpb_gltf_floats(gltf, object, "matrix", 16, m));
        // Exporters that invert matrices leave rounding errors in the last row.
        if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-3f)
            return rpb_fail_format(gltf->reader,
                                   "\"matrix\" must be by columns, with a last row of 0, 0, 0, 1");
        node->transform =
            (rpb_transform){vector_of(m), vector_of(m + 4), vector_of(m + 8), vector_of(m + 12)};
        return RPB_OK;
    }
    pose given = identity;
    RPB_TRY(rpb_gltf_floats(gltf, object, "translation", 3, given.fields[TRANSLATION]));
    RPB_TRY(rpb_gltf_floats(gltf, object, "rotation", 4, given.fields[ROTATION]));
    RPB_TRY(rpb_gltf_floats(gltf, object, "scale", 3, given.fields[SCALE]));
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

// Adds them as children of the last node, with its name.
static rpb_status add_instances(rpb_gltf *gltf, const rpb_accessor accessors[POSE_FIELDS],
                                size_t count, uint32_t mesh, bool is_skinned)
{
    RPB_TRY(rpb_builder_check_nodes(gltf->builder, count));
    rpb_model_node node = rpb_builder_plain_node();
    node.parent = (uint32_t)gltf->builder->storage.nodes.count - 1;
    node.mesh = mesh;
    node.is_skinned = is_skinned;
    for (size_t instance = 0; instance < count; instance++) {
        pose given = identity;
        for (int i = 0; i < POSE_FIELDS; i++)
            rpb_accessor_floats(&accessors[i], instance, given.fields[i]);
        RPB_TRY(set_pose(gltf->reader, &given, &node));
        RPB_TRY(rpb_builder_add_node(gltf->builder, node, (rpb_span){NULL, NULL}));
    }
    return RPB_OK;
}

// A skin cannot bend a mesh that has no joints, so such a node is rigid.
static bool has_skeleton(const rpb_gltf *gltf, const json_t *node, uint32_t mesh)
{
    const json_t *object = json_array_get(json_object_get(gltf->root, "meshes"), mesh);
    const json_t *first = json_array_get(json_object_get(object, "primitives"), 0);
    return json_object_get(node, "skin") &&
           json_object_get(json_object_get(first, "attributes"), "JOINTS_0");
}

rpb_status rpb_gltf_add_node(rpb_gltf *gltf, uint32_t index, uint32_t parent)
{
    const json_t *object = rpb_gltf_visit(gltf, RPB_GLTF_NODE, index);
    const json_t *mesh = json_object_get(object, "mesh");
    rpb_model_node node = rpb_builder_plain_node();
    node.parent = parent;
    gltf->nodes.items[index] = (uint32_t)gltf->builder->storage.nodes.count;
    RPB_TRY(read_transform(gltf, object, &node));
    if (!mesh) return rpb_builder_add_node(gltf->builder, node, rpb_gltf_name(object));

    uint32_t in_file, in_model;
    RPB_TRY(rpb_gltf_index(gltf, mesh, "mesh", RPB_GLTF_MESH, &in_file));
    RPB_TRY(rpb_gltf_add_mesh(gltf, in_file, &in_model));
    if (json_object_get(object, "weights"))
        rpb_warn(gltf->reader, "its own morph weights are ignored, for those of its mesh");

    rpb_accessor accessors[POSE_FIELDS];
    size_t instances;
    RPB_TRY(open_instances(gltf, object, accessors, &instances));
    bool is_skinned = has_skeleton(gltf, object, in_file);
    if (instances == SIZE_MAX) {
        node.mesh = in_model;
        node.is_skinned = is_skinned;
        return rpb_builder_add_node(gltf->builder, node, rpb_gltf_name(object));
    }
    RPB_TRY(rpb_builder_add_node(gltf->builder, node, rpb_gltf_name(object)));
    return add_instances(gltf, accessors, instances, in_model, is_skinned);
}
