// Scans a ray's JSON in place. Through jansson, `cast` would take 4 to 8 times as long, so it
// sees only what is rare: escapes in a key, the value of an unknown one, and a new shape.
//
// Numbers may also be spelled as in CSV, which admits the Infinity that Python writes.
#include "rays/json.h"

#include "rays/numbers.h"

#include <jansson.h>
#include <stdio.h>

typedef struct ray_key {
    const char *name;
    ray_field first;
    int count; // Of fields: 3 for a list, which is required.
} ray_key;

static const ray_key ray_keys[] = {
    {"origin", FIELD_OX, 3},
    {"direction", FIELD_DX, 3},
    {"max_distance", FIELD_MAX_DISTANCE, 1},
    {"mask", FIELD_MASK, 1},
    {"min_distance", FIELD_MIN_DISTANCE, 1},
    {"ignore_id", FIELD_IGNORE_ID, 1},
};

typedef struct scanner {
    span rest;
    uint64_t line_number;
    given_ray *ray;
    ray_shapes *shapes;
    bool has_shape_key;
    unsigned seen; // A bit for each of ray_keys.
    unknown_keys *unknown;
    ray_fault *fault;
} scanner;

bool note_unknown_key(unknown_keys *unknown, span name, uint64_t line)
{
    if (unknown->count == COUNT_OF(unknown->keys)) return false;
    size_t room = sizeof unknown->keys[0].name;
    if (span_length(name) >= room) name.end = name.begin + room - 1;
    for (size_t i = 0; i < unknown->count; i++)
        if (span_equals(name, unknown->keys[i].name)) return false;
    snprintf(unknown->keys[unknown->count].name, room, "%.*s", (int)span_length(name), name.begin);
    unknown->keys[unknown->count++].line = line;
    return true;
}

// Skips spaces, and returns the next character, or 0 at the end.
static char peek(scanner *scan)
{
    for (span *rest = &scan->rest; rest->begin < rest->end; rest->begin++)
        if (*rest->begin != ' ' && *rest->begin != '\t') return *rest->begin;
    return 0;
}

static bool accept(scanner *scan, char wanted)
{
    if (peek(scan) != wanted) return false;
    scan->rest.begin++;
    return true;
}

static bool refuse_syntax(const scanner *scan, const char *expected)
{
    if (scan->rest.begin == scan->rest.end)
        return refuse(scan->fault,
                      "the line ends where %s should be; a ray's JSON must be on one line",
                      expected);
    return refuse(scan->fault, "not valid JSON: expected %s at '%.*s'", expected,
                  SPAN_EXCERPT(scan->rest));
}

// Takes a number, or whatever stands in its place.
static span take_word(scanner *scan)
{
    peek(scan);
    span word = {scan->rest.begin, scan->rest.begin};
    while (word.end != scan->rest.end && *word.end > ' ' && *word.end != ',' && *word.end != ']' &&
           *word.end != '}')
        word.end++;
    scan->rest.begin = word.end;
    return word;
}

// A plain number shows its own end, which saves a pass over its digits.
static bool take_real(scanner *scan, ray_field field)
{
    peek(scan);
    double value;
    const char *end = rpb_parse_real(scan->rest.begin, scan->rest.end, '.', &value);
    if (!end) return false;
    set_ray_real(scan->ray, field, value);
    scan->rest.begin = end;
    return true;
}

// Takes any value, for the caller to release; or NULL.
static json_t *take_value(scanner *scan)
{
    enum { MOST_DEPTH = 128 };
    if (rpb_json_is_too_deep(scan->rest, MOST_DEPTH)) {
        refuse(scan->fault, "JSON nested more than %d deep", MOST_DEPTH);
        return NULL;
    }
    json_error_t error;
    size_t flags =
        JSON_ALLOW_NUL | JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL;
    json_t *value = json_loadb(scan->rest.begin, span_length(scan->rest), flags, &error);
    if (value)
        scan->rest.begin += error.position;
    else
        refuse(scan->fault, "not valid JSON: %s", error.text);
    return value;
}

static bool take_list(scanner *scan, const ray_key *key)
{
    bool is_list = accept(scan, '[');
    for (int i = 0; i < key->count && is_list; i++)
        is_list = take_real(scan, key->first + (unsigned)i) &&
                  accept(scan, i + 1 < key->count ? ',' : ']');
    if (is_list) return true;
    if (scan->rest.begin == scan->rest.end) return refuse_syntax(scan, "the rest of a list");
    return refuse(scan->fault, "\"%s\" must be a list of three numbers", key->name);
}

static bool take_number(scanner *scan, const ray_key *key)
{
    span word = take_word(scan);
    // JavaScript writes an infinite distance as null.
    if (span_equals(word, "null") || set_ray_field(scan->ray, key->first, word)) return true;
    return refuse_value(scan->fault, key->name, key->first, word);
}

void ray_shapes_clear(ray_shapes *shapes)
{
    while (shapes->count > 0)
        rpb_shape_release((rpb_shape *)shapes->made[--shapes->count].shape);
}

static void note_shape_key(void *context, const char *key)
{
    const scanner *scan = context;
    note_unknown_key(scan->unknown, span_of(key), scan->line_number);
}

static bool take_shape(scanner *scan)
{
    if (scan->has_shape_key) return refuse(scan->fault, "\"shape\" is given twice");
    scan->has_shape_key = true;
    if (peek(scan) != '{')
        return span_equals(take_word(scan), "null") ||
               refuse(scan->fault, "\"shape\" must be an object with a \"type\"");

    ray_shapes *shapes = scan->shapes;
    const char *start = scan->rest.begin;
    size_t length = shapes->count > 0 ? span_length(shapes->last_text) : SIZE_MAX;
    if (length <= span_length(scan->rest) && memcmp(start, shapes->last_text.begin, length) == 0) {
        scan->rest.begin += length;
    } else {
        rpb_probe *probe = &shapes->made[shapes->count];
        rpb_error error;
        if (rpb_probe_parse(&scan->rest, &(rpb_read_options){.context = scan}, note_shape_key,
                            probe, &error) != RPB_OK)
            return refuse(scan->fault, "%s", error.message);
        shapes->count++;
        shapes->last_text = (span){start, scan->rest.begin};
    }
    shapes->of_line = &shapes->made[shapes->count - 1];
    return true;
}

static bool take_value_of(scanner *scan, span name)
{
    if (!accept(scan, ':')) return refuse_syntax(scan, "':'");
    for (unsigned i = 0; i < COUNT_OF(ray_keys); i++) {
        const ray_key *key = &ray_keys[i];
        if (!span_equals(name, key->name)) continue;
        if (scan->seen >> i & 1) return refuse(scan->fault, "\"%s\" is given twice", key->name);
        scan->seen |= 1u << i;
        return key->count > 1 ? take_list(scan, key) : take_number(scan, key);
    }
    if (span_equals(name, "shape")) return take_shape(scan);

    note_unknown_key(scan->unknown, name, scan->line_number);
    json_t *value = take_value(scan);
    json_decref(value);
    return value != NULL;
}

static bool take_member(scanner *scan)
{
    if (peek(scan) != '"') return refuse_syntax(scan, "a key in double quotes");
    span name = {scan->rest.begin + 1, scan->rest.begin + 1};
    while (name.end < scan->rest.end && *name.end != '"' && *name.end != '\\')
        name.end++;
    if (name.end < scan->rest.end && *name.end == '"') {
        scan->rest.begin = name.end + 1;
        return take_value_of(scan, name);
    }
    json_t *escaped = take_value(scan);
    if (!escaped) return false;
    name.begin = json_string_value(escaped);
    name.end = name.begin + json_string_length(escaped);
    bool is_taken = take_value_of(scan, name);
    json_decref(escaped);
    return is_taken;
}

bool parse_json_ray(span line, uint64_t line_number, given_ray *ray, ray_shapes *shapes,
                    unknown_keys *unknown, ray_fault *fault)
{
    scanner scan = {line, line_number, ray, shapes, false, 0, unknown, fault};
    if (!accept(&scan, '{')) return refuse_syntax(&scan, "a ray's '{'");
    if (!accept(&scan, '}')) {
        do {
            if (!take_member(&scan)) return false;
        } while (accept(&scan, ','));
        if (!accept(&scan, '}')) return refuse_syntax(&scan, "',' or '}'");
    }
    peek(&scan);
    if (scan.rest.begin < scan.rest.end) return refuse_syntax(&scan, "the end of the line");
    for (unsigned i = 0; i < COUNT_OF(ray_keys); i++)
        if (ray_keys[i].count > 1 && !(scan.seen >> i & 1))
            return refuse(fault, "\"%s\" is missing", ray_keys[i].name);
    return true;
}
