// As much of jansson as `dcl serve` uses to read its frames, so that both hosts share that code.
// jansson has no WebAssembly build: src/dcl/wasm/json.ts parses a frame, and lays out these values.
#pragma once

#include <stddef.h>
#include <string.h>

typedef enum json_type {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_REAL,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} json_type;

typedef struct json_t {
    json_type type;
    size_t size;     // A string's bytes, or the items of an array or an object.
    const char *key; // Of an object's item.
    union {
        const char *text;
        struct json_t *items;
    };
    double number;
} json_t;

typedef struct json_error_t {
    char text[1];
} json_error_t;

enum { JSON_DECODE_INT_AS_REAL };

#define json_is(value, kind) ((value) && (value)->type == (kind))
#define json_is_null(value) json_is(value, JSON_NULL)
#define json_is_true(value) json_is(value, JSON_TRUE)
#define json_is_boolean(value) (json_is_true(value) || json_is(value, JSON_FALSE))
#define json_is_number(value) json_is(value, JSON_REAL)
#define json_is_string(value) json_is(value, JSON_STRING)
#define json_is_array(value) json_is(value, JSON_ARRAY)
#define json_is_object(value) json_is(value, JSON_OBJECT)

// `values` are laid out already, and stay the caller's.
static inline json_t *json_loadb(const void *values, size_t size, size_t flags, json_error_t *error)
{
    (void)size;
    (void)flags;
    *error = (json_error_t){0};
    return (json_t *)values;
}

static inline void json_decref(json_t *value)
{
    (void)value;
}

static inline double json_number_value(const json_t *value)
{
    return json_is_number(value) ? value->number : 0;
}

static inline const char *json_string_value(const json_t *value)
{
    return json_is_string(value) ? value->text : NULL;
}

static inline size_t json_string_length(const json_t *value)
{
    return json_is_string(value) ? value->size : 0;
}

static inline size_t json_array_size(const json_t *array)
{
    return json_is_array(array) ? array->size : 0;
}

static inline json_t *json_array_get(const json_t *array, size_t index)
{
    return index < json_array_size(array) ? &array->items[index] : NULL;
}

static inline void *json_object_iter(const json_t *object)
{
    return json_is_object(object) && object->size > 0 ? object->items : NULL;
}

static inline void *json_object_iter_next(const json_t *object, void *at)
{
    json_t *next = (json_t *)at + 1;
    return next < object->items + object->size ? next : NULL;
}

static inline const char *json_object_iter_key(const void *at)
{
    return ((const json_t *)at)->key;
}

static inline json_t *json_object_get(const json_t *object, const char *key)
{
    void *at = json_object_iter(object);
    while (at && strcmp(json_object_iter_key(at), key) != 0)
        at = json_object_iter_next(object, at);
    return at;
}
