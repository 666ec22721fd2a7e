// Where the statements of an OBJ file start and end.
#pragma once

#include "io/text/text.h"

// Whether a word opens a statement that OBJ defines.
bool rpb_obj_is_keyword(rpb_span word);

// Replaces borrowed text, if need be, with a copy in which each statement is one line. Blank lines
// keep the others' numbers. The caller releases the text.
rpb_status rpb_obj_join_lines(const rpb_reader *reader, rpb_bytes *text);
