// Hands a value to jansson, unless it is nested too deeply for a parser that recurses.
#include "rays/json_value.h"

#include "io/text/json_outline.h"

json_t *take_json_value(span *rest, size_t flags, const char *subject, ray_fault *fault)
{
    if (rpb_json_outline_of((rpb_span){rest->begin, rest->end}, MOST_JSON_DEPTH).too_deep) {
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
