// The reader of Wavefront OBJ.
#ifndef RPB_IO_MODEL_OBJ_OBJ_H
#define RPB_IO_MODEL_OBJ_OBJ_H

#include "io/model/common/builder.h"

// Takes what rpb_file_identify made of the file.
rpb_status rpb_obj_read(rpb_builder *builder, rpb_bytes bytes);

#endif
