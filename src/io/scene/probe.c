// Makes a probe from JSON, with a collider's types and fields.
#include "io/model/common/precise.h"
#include "io/scene/shape_types.h"
#include "io/text/json_outline.h"

static bool is_known(const char *key, const rpb_scene_shape_type *type)
{
    static const char *const common_keys[] = {"type", "position", "rotation", "scale", "gap", NULL};
    return rpb_key_is_listed(key, common_keys) || rpb_key_is_listed(key, type->keys);
}

static rpb_status read_probe(rpb_reader *reader, json_t *object, rpb_key_visitor *unknown_key,
                             rpb_probe *probe)
{
    if (!json_is_object(object)) return rpb_fail_format(reader, "it must be an object");
    const rpb_scene_shape_type *type;
    RPB_TRY(rpb_scene_find_shape_type(reader, object, &type));
    if (type->family != RPB_FAMILY_SOLID)
        return rpb_fail_format(reader, "a %s cannot be swept, as it need not be convex",
                               type->name);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (unknown_key && !is_known(json_object_iter_key(at), type))
            unknown_key(reader->options.context, json_object_iter_key(at));

    rpb_shape *shape;
    rpb_dtransform precise;
    RPB_TRY(rpb_field_transform(reader, object, &probe->transform, &precise));
    precise.position = rpb_dtransform_point(&precise, rpb_scene_shape_origin(type, object));
    probe->transform.position = rpb_nearest_floats(precise.position);
    RPB_TRY(rpb_field_length(reader, object, "gap", &probe->gap));
    RPB_TRY(type->read(reader, object, &shape));
    probe->shape = shape;
    rpb_status status = rpb_probe_check(probe);
    if (status == RPB_ERROR_ARGUMENT)
        return rpb_fail_format(reader, "a %s with no volume cannot be swept", type->name);
    return rpb_scene_relay(reader, status);
}

rpb_status rpb_probe_parse(rpb_span *json, const rpb_read_options *options,
                           rpb_key_visitor *unknown_key, rpb_probe *probe, rpb_error *error)
{
    if (probe) *probe = rpb_probe_from(NULL);
    rpb_reader reader;
    RPB_TRY(rpb_reader_start(&reader, "shape", options, error));
    if (!json || !json->begin || !probe) return rpb_scene_relay(&reader, RPB_ERROR_NULL);
    reader.is_fragment = true;

    rpb_span value = {json->begin, rpb_json_outline_of(*json, reader.options.max_json_depth).end};
    rpb_bytes bytes = {.data = value.begin, .size = rpb_span_size(value)};
    size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES;
    json_t *object;
    RPB_TRY(rpb_json_parse(&reader, bytes, flags, &object));
    rpb_status status = read_probe(&reader, object, unknown_key, probe);
    json_decref(object);
    if (status == RPB_OK) {
        json->begin = value.end;
    } else {
        rpb_shape_release((rpb_shape *)probe->shape);
        *probe = rpb_probe_from(NULL);
    }
    return status;
}
