// Reads the typed fields of a scene file's objects.
#include "io/scene/fields.h"

#include "rayprobe/text.h"

#include "io/model/common/precise.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool rpb_key_is_listed(const char *key, const char *const *list)
{
    for (; list && *list; list++)
        if (strcmp(key, *list) == 0) return true;
    return false;
}

void rpb_fields_warn_unknown(rpb_reader *reader, json_t *object, const char *const *known,
                             const char *const *also_known)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        if (!rpb_key_is_listed(key, known) && !rpb_key_is_listed(key, also_known))
            rpb_warn(reader, "unknown key \"%.100s\" is ignored", key);
    }
}

// This is where rounding reaches infinity: half a step past the largest float.
static bool fits_a_float(double value)
{
    return fabs(value) < 0x1.ffffffp127;
}

const char *rpb_json_numbers(const json_t *list, size_t count, double *values)
{
    const char *wrong_form =
        count == 3 ? "must be a list of three numbers" : "must be a list of four numbers";
    if (json_array_size(list) != count) return wrong_form;
    for (size_t i = 0; i < count; i++) {
        const json_t *number = json_array_get(list, i);
        if (!json_is_number(number)) return wrong_form;
        values[i] = json_number_value(number);
        if (!fits_a_float(values[i])) return "has a number too large for a 32-bit float";
    }
    return NULL;
}

bool rpb_json_whole(const json_t *number, uint64_t *value)
{
    if (json_is_integer(number)) {
        *value = (uint64_t)json_integer_value(number);
        return json_integer_value(number) >= 0;
    }
    if (json_is_real(number)) {
        double real = json_real_value(number);
        if (!(real >= 0 && real < 0x1p53)) return false;
        *value = (uint64_t)real;
        return (double)*value == real;
    }
    const char *digits = json_string_value(number);
    const char *end = digits ? digits + json_string_length(number) : NULL;
    return digits && rpb_parse_unsigned(digits, end, 10, value) == end;
}

rpb_status rpb_field_require(const rpb_reader *reader, const json_t *object, const char *key)
{
    if (json_object_get(object, key)) return RPB_OK;
    return rpb_fail_format(reader, "\"%s\" is missing", key);
}

rpb_status rpb_field_string(const rpb_reader *reader, const json_t *object, const char *key,
                            const char **value)
{
    const json_t *field = json_object_get(object, key);
    if (!field) return RPB_OK;
    if (!json_is_string(field)) return rpb_fail_format(reader, "\"%s\" must be a string", key);
    *value = json_string_value(field);
    return RPB_OK;
}

rpb_status rpb_field_list(const rpb_reader *reader, const json_t *object, const char *key,
                          const json_t **value)
{
    const json_t *field = json_object_get(object, key);
    if (!field) return RPB_OK;
    if (!json_is_array(field)) return rpb_fail_format(reader, "\"%s\" must be a list", key);
    *value = field;
    return RPB_OK;
}

rpb_status rpb_field_whole(const rpb_reader *reader, const json_t *object, const char *key,
                           uint64_t most, uint64_t *value)
{
    const json_t *field = json_object_get(object, key);
    if (!field || (rpb_json_whole(field, value) && *value <= most)) return RPB_OK;
    return rpb_fail_format(reader, "\"%s\" must be a whole number from 0 to %" PRIu64, key, most);
}

rpb_status rpb_field_length(const rpb_reader *reader, const json_t *object, const char *key,
                            float *value)
{
    const json_t *field = json_object_get(object, key);
    if (!field) return RPB_OK;
    if (!json_is_number(field)) return rpb_fail_format(reader, "\"%s\" must be a number", key);
    if (!fits_a_float(json_number_value(field)))
        return rpb_fail_format(reader, "\"%s\" is too large for a 32-bit float", key);
    *value = (float)json_number_value(field);
    if (*value < 0) return rpb_fail_format(reader, "\"%s\" must not be negative", key);
    return RPB_OK;
}

rpb_status rpb_field_position(const rpb_reader *reader, const json_t *object, const char *key,
                              rpb_dvec *value)
{
    const json_t *field = json_object_get(object, key);
    if (!field) return RPB_OK;
    double parts[3];
    const char *fault = rpb_json_numbers(field, 3, parts);
    if (fault) return rpb_fail_format(reader, "\"%s\" %s", key, fault);
    *value = (rpb_dvec){parts[0], parts[1], parts[2]};
    return RPB_OK;
}

rpb_status rpb_field_vector(const rpb_reader *reader, const json_t *object, const char *key,
                            rpb_vec3 *value)
{
    rpb_dvec precise = rpb_widen(*value);
    RPB_TRY(rpb_field_position(reader, object, key, &precise));
    *value = rpb_nearest_floats(precise);
    return RPB_OK;
}

static rpb_status read_rotation(const rpb_reader *reader, const json_t *object, rpb_dquat *value)
{
    const json_t *field = json_object_get(object, "rotation");
    if (!field) return RPB_OK;
    double parts[4] = {0};
    const char *fault = rpb_json_numbers(field, 4, parts);
    *value = (rpb_dquat){parts[0], parts[1], parts[2], parts[3]};
    rpb_quat rounded = rpb_dquat_narrow(*value);
    if (!fault && rounded.x == 0 && rounded.y == 0 && rounded.z == 0 && rounded.w == 0)
        fault = "has no length";
    if (!fault) return RPB_OK;
    return rpb_fail_format(reader, "\"rotation\" %s; it is a quaternion, such as [0, 0, 0, 1]",
                           fault);
}

rpb_status rpb_field_transform(const rpb_reader *reader, const json_t *object, rpb_transform *value,
                               rpb_dtransform *precise)
{
    rpb_dvec position = {0, 0, 0}, scale = {1, 1, 1};
    rpb_dquat rotation = {0, 0, 0, 1};
    RPB_TRY(rpb_field_position(reader, object, "position", &position));
    RPB_TRY(read_rotation(reader, object, &rotation));
    RPB_TRY(rpb_field_position(reader, object, "scale", &scale));
    *value = rpb_transform_from(rpb_nearest_floats(position), rpb_dquat_narrow(rotation),
                                rpb_nearest_floats(scale));
    *precise = rpb_dtransform_from(position, rotation, scale);
    return RPB_OK;
}
