// Tells text from binary data, and one format from another.
#pragma once

#include "io/text/file.h"

// Gives the format of the reader's file. If it is text, `file` is replaced with that as UTF-8. The
// caller releases `file`, after a failure too.
rpb_status rpb_file_identify(rpb_reader *reader, rpb_bytes *file, rpb_format *format);
