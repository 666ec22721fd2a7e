// The bytes behind a glTF URI.
#pragma once

#include "io/text/file.h"

// Decodes a data: URI, or reads a file that is named relative to the reader's. The caller
// releases `bytes`, which start out empty, after a failure too.
rpb_status rpb_uri_read(rpb_reader *reader, const char *uri, rpb_bytes *bytes);

// Tells the options' `note_file` of the file that a URI names, if there is one that may be read.
void rpb_uri_note(const rpb_reader *reader, const char *uri);
