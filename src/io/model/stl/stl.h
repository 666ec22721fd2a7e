// The reader of STL.
#pragma once

#include "io/model/common/builder.h"

// Takes what rpb_file_identify made of the file.
rpb_status rpb_stl_read(rpb_builder *builder, rpb_bytes bytes);

// Whether a file is just as long as a binary STL header says it should be.
bool rpb_stl_has_binary_size(rpb_bytes file);
