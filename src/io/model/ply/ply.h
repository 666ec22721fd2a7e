// The reader of PLY.
#pragma once

#include "io/model/common/builder.h"

// Takes what rpb_file_identify made of the file.
rpb_status rpb_ply_read(rpb_builder *builder, rpb_bytes bytes);
