// The reader of each model format. Each takes a whole file and fills a builder.
#ifndef RPB_IO_MODEL_FORMATS_H
#define RPB_IO_MODEL_FORMATS_H

#include "io/model/common/builder.h"

// Each takes what rpb_file_identify made of the file.
rpb_status rpb_gltf_read(rpb_builder *builder, rpb_bytes file);
rpb_status rpb_obj_read(rpb_builder *builder, rpb_bytes bytes);
rpb_status rpb_ply_read(rpb_builder *builder, rpb_bytes bytes);
rpb_status rpb_stl_read(rpb_builder *builder, rpb_bytes bytes);

bool rpb_gltf_is_binary(rpb_bytes file);

// Whether a word opens a statement that OBJ defines.
bool rpb_obj_is_keyword(rpb_span word);

// Whether a file is just as long as a binary STL header says it should be.
bool rpb_stl_has_binary_size(rpb_bytes file);

#endif
