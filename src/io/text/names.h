// The names of a model or a scene, which stay where they are as more are added.
#pragma once

#include "io/text/text.h"

// It starts as zeros.
typedef struct rpb_names {
    struct rpb_name_block *newest;
    bool has_warned;
} rpb_names;

// Copies a name up to any NUL, as valid UTF-8 with a terminator.
rpb_status rpb_names_keep(rpb_reader *reader, rpb_names *names, rpb_span name, const char **kept);

// Moves every name of `from`, which has the same allocator, into `names`.
void rpb_names_adopt(rpb_names *names, rpb_names *from);

void rpb_names_release(const rpb_allocator *allocator, const rpb_names *names);
