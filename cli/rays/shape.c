// Makes a probe from JSON, with the scene reader's types and fields.
#include "rays/shape.h"

#include "rays/json_value.h"

#include "io/model/common/precise.h"
#include "io/scene/shape_types.h"

static bool is_known(const char *key, const rpb_scene_type *type)
{
    static const char *const common_keys[] = {"type", "position", "rotation", "scale", NULL};
    return rpb_key_is_listed(key, common_keys) || rpb_key_is_listed(key, type->keys);
}

static rpb_status read_probe(const rpb_reader *reader, json_t *object, key_visitor *unknown,
                             void *context, rpb_probe *probe)
{
    if (!json_is_object(object)) return rpb_fail_format(reader, "it must be an object");
    const rpb_scene_type *type;
    RPB_TRY(rpb_scene_type_find(reader, object, &type));
    if (!type->read || strcmp(type->name, "mesh") == 0)
        return rpb_fail_format(reader, "a %s cannot be swept, as it need not be convex",
                               type->name);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!is_known(json_object_iter_key(at), type))
            unknown(context, span_of(json_object_iter_key(at)));

    rpb_shape *shape;
    rpb_dtransform precise;
    RPB_TRY(rpb_field_transform(reader, object, &probe->transform, &precise));
    precise.position = rpb_dtransform_point(&precise, rpb_scene_shape_origin(type, object));
    probe->transform.position = rpb_nearest_floats(precise.position);
    RPB_TRY(type->read(reader, object, &shape));
    probe->shape = shape;
    rpb_status status = rpb_probe_check(probe);
    if (status == RPB_ERROR_ARGUMENT)
        return rpb_fail_format(reader, "a %s with no volume cannot be swept", type->name);
    return rpb_scene_relay(reader, status);
}

bool take_probe(span *rest, key_visitor *unknown, void *context, rpb_probe *probe, ray_fault *fault)
{
    *probe = rpb_probe_from(NULL);
    json_t *object = take_json_value(rest, JSON_REJECT_DUPLICATES, "shape: ", fault);
    if (!object) return false;

    rpb_reader reader;
    rpb_error error;
    rpb_status status = rpb_reader_start(&reader, "shape", NULL, &error);
    if (status == RPB_OK) status = read_probe(&reader, object, unknown, context, probe);
    json_decref(object);
    if (status == RPB_OK) return true;
    release_probe(probe);
    return refuse(fault, "%s", error.message);
}

void release_probe(rpb_probe *probe)
{
    rpb_shape_release((rpb_shape *)probe->shape);
    probe->shape = NULL;
}
