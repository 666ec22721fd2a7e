// One JSON value from the middle of a line.
#ifndef CLI_RAYS_JSON_VALUE_H
#define CLI_RAYS_JSON_VALUE_H

#include "rays/fields.h"

#include <jansson.h>

enum { MOST_JSON_DEPTH = 128 };

// Takes the value that `rest` opens with, for the caller to release; or returns NULL. Every number
// is a real. `flags` add to json_loadb's, and `subject` opens the cause of a fault.
json_t *take_json_value(span *rest, size_t flags, const char *subject, ray_fault *fault);

#endif
