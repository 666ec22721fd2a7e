// Hands a value to jansson, unless it is nested too deeply for a parser that recurses.
#include "json_value.h"

// It looks no further than the value, so that a line of many values is not read once for each.
static bool is_too_deep(span rest)
{
    int depth = 0;
    bool in_string = false;
    for (const char *at = rest.begin; at < rest.end; at++) {
        if (in_string && *at == '\\' && at + 1 < rest.end)
            at++;
        else if (*at == '"')
            in_string = !in_string;
        else if (!in_string)
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        if (depth > MOST_JSON_DEPTH) return true;
        if (depth <= 0 && (unsigned char)*at > ' ') break;
    }
    return false;
}

json_t *take_json_value(span *rest, size_t flags, const char *subject, ray_fault *fault)
{
    if (is_too_deep(*rest)) {
        refuse(fault, "%sJSON nested more than %d deep", subject, MOST_JSON_DEPTH);
        return NULL;
    }
    json_error_t error;
    flags |= JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL;
    json_t *value = json_loadb(rest->begin, span_length(*rest), flags, &error);
    if (value)
        rest->begin += error.position;
    else
        refuse(fault, "%snot valid JSON: %s", subject, error.text);
    return value;
}
