// Scene files, format version 1.
#pragma once

#include "io/scene/scene.h"
#include "io/text/file.h"

// Adds the colliders of the reader's file, given its bytes, to `scene`.
rpb_status rpb_scene_file_parse(rpb_reader *reader, rpb_bytes file, rpb_scene *scene);
