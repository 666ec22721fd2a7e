// JSON through jansson, kept from the locale, deep nesting and running out of memory.
#pragma once

#include "io/text/file.h"

#include <jansson.h>

// Parses a document, and reports the line where it is broken. `flags` are json_loadb's. A whole
// number past 63 bits comes out as a real or, if its key is "id", as a string of digits. The caller
// releases `*root` with json_decref; it is NULL on failure.
rpb_status rpb_json_parse(rpb_reader *reader, rpb_bytes utf8, size_t flags, json_t **root);
