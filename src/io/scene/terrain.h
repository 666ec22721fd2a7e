// Reads a scene file's height field.
#pragma once

#include "rayprobe/shape.h"

#include "io/scene/fields.h"

rpb_status rpb_scene_read_heightfield(rpb_reader *reader, const json_t *object, rpb_shape **shape);
