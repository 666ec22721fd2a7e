// What has to be known of JSON before jansson may see it. jansson recurses, has no limit on its
// memory, and refuses whole numbers past 63 bits.
#pragma once

#include "io/text/text.h"

typedef struct rpb_json_outline {
    const char *end;                  // Of the value.
    const char *too_deep;             // The bracket that passes the limit; or NULL.
    uint64_t cost;                    // A bound on the memory that jansson will take.
    size_t long_integers;             // How many are past 63 bits.
    bool has_colliders, has_gltf_key; // Among the keys of the outer object.
} rpb_json_outline;

// Looks over the value that `text` opens with, and no further. It need not be valid.
rpb_json_outline rpb_json_outline_of(rpb_span text, uint32_t max_depth);

// Copies JSON, respelling at most `count` long integers: an "id" as a string, which keeps every
// bit, and others as reals. Each grows by two bytes.
void rpb_json_respell(rpb_span text, size_t count, char *out);
