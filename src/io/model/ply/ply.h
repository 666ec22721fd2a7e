// The reader of PLY.
#ifndef RPB_IO_MODEL_PLY_PLY_H
#define RPB_IO_MODEL_PLY_PLY_H

#include "io/model/common/builder.h"

// Takes what rpb_file_identify made of the file.
rpb_status rpb_ply_read(rpb_builder *builder, rpb_bytes bytes);

#endif
