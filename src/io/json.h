// JSON through jansson, kept from the locale, deep nesting and running out of memory.
#ifndef RPB_IO_JSON_H
#define RPB_IO_JSON_H

#include "io/file.h"

#include <jansson.h>

// Parses a document in any encoding of encoding.h, and reports the line where it is broken.
// `flags` are json_loadb's. The caller releases `*root` with json_decref; it is NULL on failure.
rpb_status rpb_json_parse(rpb_reader *reader, const char *data, size_t size, size_t flags,
                          json_t **root);

#endif
