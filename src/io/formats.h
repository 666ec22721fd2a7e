// The reader of each model format. Each takes a whole file and fills a builder.
#ifndef RPB_IO_FORMATS_H
#define RPB_IO_FORMATS_H

#include "io/builder.h"

// `bytes` start out borrowed. A reader may replace them with its own decoding, which the caller
// releases.
rpb_status rpb_gltf_read(rpb_builder *builder, rpb_bytes *bytes);
rpb_status rpb_obj_read(rpb_builder *builder, rpb_bytes *bytes);
rpb_status rpb_ply_read(rpb_builder *builder, rpb_bytes *bytes);
rpb_status rpb_stl_read(rpb_builder *builder, rpb_bytes *bytes);

// Whether a word opens a statement that OBJ defines.
bool rpb_obj_is_keyword(rpb_span word);

// Whether a file is just as long as a binary STL header says it should be.
bool rpb_stl_has_binary_size(const char *data, size_t size);

#endif
