// Takes checked numbers, arrays and references from a glTF document's JSON.
#include "io/model/gltf/gltf.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *array, *unit;
} kinds[] = {
    [RPB_GLTF_ACCESSOR] = {"accessors", "accessor"},
    [RPB_GLTF_ANIMATION] = {"animations", "animation"},
    [RPB_GLTF_BUFFER] = {"buffers", "buffer"},
    [RPB_GLTF_VIEW] = {"bufferViews", "bufferView"},
    [RPB_GLTF_MESH] = {"meshes", "mesh"},
    [RPB_GLTF_NODE] = {"nodes", "node"},
    [RPB_GLTF_SCENE] = {"scenes", "scene"},
    [RPB_GLTF_SKIN] = {"skins", "skin"},
};

size_t rpb_gltf_count(const rpb_gltf *gltf, rpb_gltf_kind kind)
{
    return json_array_size(json_object_get(gltf->root, kinds[kind].array));
}

static rpb_status whole_number(const rpb_gltf *gltf, const json_t *value, const char *key,
                               uint64_t *size)
{
    if (!value) return rpb_fail_format(gltf->reader, "\"%s\" is missing", key);
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number != floor(number))
        return rpb_fail_format(gltf->reader, "\"%s\" must be a whole number, 0 or more", key);
    if (number >= 0x1p48) return rpb_fail_format(gltf->reader, "\"%s\" is too large", key);
    *size = (uint64_t)number;
    return RPB_OK;
}

rpb_status rpb_gltf_index(const rpb_gltf *gltf, const json_t *value, const char *key,
                          rpb_gltf_kind kind, uint32_t *index)
{
    uint64_t number;
    RPB_TRY(whole_number(gltf, value, key, &number));
    const json_t *array = json_object_get(gltf->root, kinds[kind].array);
    if (number >= json_array_size(array) || !json_is_object(json_array_get(array, (size_t)number)))
        return rpb_fail_format(gltf->reader, "\"%s\" names %s %" PRIu64 ", which does not exist",
                               key, kinds[kind].unit, number);
    *index = (uint32_t)number;
    return RPB_OK;
}

const json_t *rpb_gltf_item(const json_t *array, const json_t *from, const char *key)
{
    const json_t *index = json_object_get(from, key);
    double number = json_is_number(index) ? json_number_value(index) : -1;
    if (number < 0 || number >= (double)json_array_size(array)) return NULL;
    return json_array_get(array, (size_t)number);
}

const json_t *rpb_gltf_visit(rpb_gltf *gltf, rpb_gltf_kind kind, uint32_t index)
{
    gltf->reader->place = (rpb_place){kinds[kind].unit, index};
    return json_array_get(json_object_get(gltf->root, kinds[kind].array), index);
}

rpb_status rpb_gltf_follow(rpb_gltf *gltf, const json_t *from, const char *key, rpb_gltf_kind kind,
                           uint32_t *index, const json_t **object)
{
    uint32_t found;
    RPB_TRY(rpb_gltf_index(gltf, json_object_get(from, key), key, kind, &found));
    if (index) *index = found;
    *object = rpb_gltf_visit(gltf, kind, found);
    return rpb_gltf_check_extensions(gltf, *object);
}

rpb_status rpb_gltf_size(const rpb_gltf *gltf, const json_t *object, const char *key,
                         uint64_t *size)
{
    return whole_number(gltf, json_object_get(object, key), key, size);
}

rpb_status rpb_gltf_optional_size(const rpb_gltf *gltf, const json_t *object, const char *key,
                                  uint64_t *size)
{
    return json_object_get(object, key) ? rpb_gltf_size(gltf, object, key, size) : RPB_OK;
}

rpb_status rpb_gltf_numbers(const rpb_gltf *gltf, const json_t *object, const char *key,
                            size_t count, double *values)
{
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; array && i < count; i++) {
        const json_t *item = json_array_get(array, i);
        if (json_array_size(array) != count || !json_is_number(item))
            return rpb_fail_format(gltf->reader, "\"%s\" must be %zu numbers", key, count);
        values[i] = json_number_value(item);
        if (!isfinite((float)values[i]))
            return rpb_fail(gltf->reader, RPB_ERROR_NOT_FINITE,
                            "\"%s\" holds what is not a finite 32-bit number", key);
    }
    return RPB_OK;
}

rpb_status rpb_gltf_array(const rpb_gltf *gltf, const json_t *object, const char *key,
                          const json_t **array)
{
    *array = json_object_get(object, key);
    if (!*array || json_is_array(*array)) return RPB_OK;
    return rpb_fail_format(gltf->reader, "\"%s\" must be an array", key);
}

const char *rpb_gltf_string(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

rpb_span rpb_gltf_name(const json_t *object)
{
    return rpb_span_of(rpb_gltf_string(object, "name"));
}
