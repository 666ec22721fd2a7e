// Reads the typed fields of a scene file's objects.
#include "io/scene_fields.h"

#include "io/encoding.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

// The length of the string, number or single character at `at`.
static size_t token_length(const char *at, size_t size)
{
    size_t length = 1;
    if (*at == '"') {
        while (length < size && at[length] != '"')
            length += at[length] == '\\' ? 2 : 1;
        return length < size ? length + 1 : size;
    }
    if (is_digit(*at))
        while (length < size && at[length] && strchr("0123456789.eE+-", at[length]))
            length++;
    return length;
}

static bool is_long_integer(const char *token, size_t length)
{
    static const char most[] = "9223372036854775807";
    if (length < sizeof most - 1) return false;
    for (size_t i = 0; i < length; i++)
        if (!is_digit(token[i])) return false;
    return length >= sizeof most || memcmp(token, most, length) > 0;
}

static size_t put(char *out, size_t used, const char *bytes, size_t length)
{
    if (out) memcpy(out + used, bytes, length);
    return used + length;
}

// Copies JSON, respelling the integers that jansson would refuse: an id as a string, which keeps
// every bit, and others as reals. Returns the size of the copy; with a NULL `out`, it only
// measures.
static size_t respell_long_integers(rpb_bytes text, char *out)
{
    size_t used = 0;
    bool is_id = false;
    for (size_t i = 0, length; i < text.size; i += length) {
        const char *token = text.data + i;
        length = token_length(token, text.size - i);
        bool is_long = is_long_integer(token, length);
        if (is_long && is_id) used = put(out, used, "\"", 1);
        used = put(out, used, token, length);
        if (is_long) used = is_id ? put(out, used, "\"", 1) : put(out, used, ".0", 2);
        if (*token != ':' && *token > ' ') is_id = length == 4 && memcmp(token, "\"id\"", 4) == 0;
    }
    return used;
}

static rpb_status respell(const rpb_reader *reader, rpb_bytes *text)
{
    RPB_TRY(rpb_text_decode(reader, text));
    size_t size = respell_long_integers(*text, NULL);
    if (size == text->size) return RPB_OK;
    rpb_bytes copy;
    RPB_TRY(rpb_bytes_allocate(reader, size, &copy));
    respell_long_integers(*text, copy.block);
    rpb_bytes_release(reader, text);
    *text = copy;
    return RPB_OK;
}

rpb_status rpb_scene_parse_json(rpb_reader *reader, const char *data, size_t size, json_t **root)
{
    *root = NULL;
    rpb_bytes text = {.data = data, .size = size};
    rpb_status status = respell(reader, &text);
    if (status == RPB_OK)
        status = rpb_json_parse(reader, text.data, text.size, JSON_REJECT_DUPLICATES, root);
    rpb_bytes_release(reader, &text);
    return status;
}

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

static bool read_float(const json_t *number, float *value)
{
    // This is where rounding reaches infinity: half a step past the largest float.
    if (!(fabs(json_number_value(number)) < 0x1.ffffffp127)) return false;
    *value = (float)json_number_value(number);
    return true;
}

const char *rpb_json_floats(const json_t *list, size_t count, float *values)
{
    const char *wrong_form =
        count == 3 ? "must be a list of three numbers" : "must be a list of four numbers";
    if (json_array_size(list) != count) return wrong_form;
    for (size_t i = 0; i < count; i++) {
        const json_t *number = json_array_get(list, i);
        if (!json_is_number(number)) return wrong_form;
        if (!read_float(number, &values[i])) return "has a number too large for a 32-bit float";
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
    if (!digits || !*digits) return false;
    for (*value = 0; is_digit(*digits); digits++) {
        uint64_t digit = (uint64_t)(*digits - '0');
        if (*value > (UINT64_MAX - digit) / 10) return false;
        *value = *value * 10 + digit;
    }
    return !*digits;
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
    if (!read_float(field, value))
        return rpb_fail_format(reader, "\"%s\" is too large for a 32-bit float", key);
    if (*value < 0) return rpb_fail_format(reader, "\"%s\" must not be negative", key);
    return RPB_OK;
}

rpb_status rpb_field_point(const rpb_reader *reader, const json_t *object, const char *key,
                           rpb_vec3 *value)
{
    const json_t *field = json_object_get(object, key);
    if (!field) return RPB_OK;
    float parts[3];
    const char *fault = rpb_json_floats(field, 3, parts);
    if (fault) return rpb_fail_format(reader, "\"%s\" %s", key, fault);
    *value = (rpb_vec3){parts[0], parts[1], parts[2]};
    return RPB_OK;
}

rpb_status rpb_field_rotation(const rpb_reader *reader, const json_t *object, const char *key,
                              rpb_quat *value)
{
    const json_t *field = json_object_get(object, key);
    if (!field) return RPB_OK;
    float parts[4];
    const char *fault = rpb_json_floats(field, 4, parts);
    if (!fault && parts[0] == 0 && parts[1] == 0 && parts[2] == 0 && parts[3] == 0)
        fault = "has no length";
    if (fault)
        return rpb_fail_format(reader, "\"%s\" %s; it is a quaternion, such as [0, 0, 0, 1]", key,
                               fault);
    *value = (rpb_quat){parts[0], parts[1], parts[2], parts[3]};
    return RPB_OK;
}

rpb_status rpb_field_transform(const rpb_reader *reader, const json_t *object, rpb_transform *value)
{
    rpb_vec3 position = {0, 0, 0}, scale = {1, 1, 1};
    rpb_quat rotation = {0, 0, 0, 1};
    RPB_TRY(rpb_field_point(reader, object, "position", &position));
    RPB_TRY(rpb_field_rotation(reader, object, "rotation", &rotation));
    RPB_TRY(rpb_field_point(reader, object, "scale", &scale));
    *value = rpb_transform_from(position, rotation, scale);
    return RPB_OK;
}
