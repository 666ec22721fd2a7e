// The parts of a scene file that only the tracer uses.
#pragma once

#include "io/scene/fields.h"
#include "io/scene/scene.h"

// Gives an entry its collider's "material", or the default one.
rpb_status rpb_scene_read_material(rpb_reader *reader, const json_t *collider,
                                   rpb_scene_entry *entry);

// Reads "ambient", "lights" and "camera", any of which may be absent.
rpb_status rpb_scene_read_look(rpb_reader *reader, const json_t *root, rpb_scene *scene);
