// The reader of Wavefront OBJ.
#pragma once

#include "io/model/common/builder.h"

// Takes what rpb_file_identify made of the file.
rpb_status rpb_obj_read(rpb_builder *builder, rpb_bytes bytes);
