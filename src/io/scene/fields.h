// The JSON of a scene file: typed fields, with messages that name the key and the cause.
#pragma once

#include "io/text/json.h"

// The list ends with NULL, or is NULL.
bool rpb_key_is_listed(const char *key, const char *const *list);

// Warns of each key that is in neither list. The lists end with NULL.
void rpb_fields_warn_unknown(rpb_reader *reader, json_t *object, const char *const *known,
                             const char *const *also_known);

// Refuses an object that lacks `key`.
rpb_status rpb_field_require(const rpb_reader *reader, const json_t *object, const char *key);

// Each of these leaves its output as it is when the key is absent.
rpb_status rpb_field_string(const rpb_reader *reader, const json_t *object, const char *key,
                            const char **value);
rpb_status rpb_field_list(const rpb_reader *reader, const json_t *object, const char *key,
                          const json_t **value);
rpb_status rpb_field_whole(const rpb_reader *reader, const json_t *object, const char *key,
                           uint64_t most, uint64_t *value);
rpb_status rpb_field_length(const rpb_reader *reader, const json_t *object, const char *key,
                            float *value);
rpb_status rpb_field_vector(const rpb_reader *reader, const json_t *object, const char *key,
                            rpb_vec3 *value);
rpb_status rpb_field_position(const rpb_reader *reader, const json_t *object, const char *key,
                              rpb_dvec *value);

// Reads "scale", "rotation" and "position", any of which may be absent, in floats and in doubles.
rpb_status rpb_field_transform(const rpb_reader *reader, const json_t *object, rpb_transform *value,
                               rpb_dtransform *precise);

// Reads a list of exactly `count` numbers within a float's range.
// Returns NULL, or what is wrong in words that can follow the list's name.
const char *rpb_json_numbers(const json_t *list, size_t count, double *values);

// Reads a whole number, 0 or more: 3, 3.0, or "3" from a writer whose numbers have too few bits.
bool rpb_json_whole(const json_t *number, uint64_t *value);
