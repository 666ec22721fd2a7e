// The reader of glTF and GLB.
#pragma once

#include "io/model/common/builder.h"

// Takes what rpb_file_identify made of the file.
rpb_status rpb_gltf_read(rpb_builder *builder, rpb_bytes file);

bool rpb_gltf_is_binary(rpb_bytes file);
