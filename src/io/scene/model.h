// Turns models into the colliders of a scene.
#pragma once

#include "io/scene/scene.h"
#include "io/text/file.h"

// Reads the reader's file, as rpb_file_identify left it, and adds an entry to `parts` for each node
// with a mesh: id 1, in the model's own space. Their names go into `scene`.
rpb_status rpb_scene_read_parts(rpb_reader *reader, rpb_bytes file, rpb_format format,
                                rpb_scene *scene, rpb_scene_entries *parts);

// Adds a model's parts to a scene, with the id, layers, transform and material of `placement`.
rpb_status rpb_scene_place_parts(const rpb_reader *reader, rpb_scene *scene,
                                 const rpb_scene_entries *parts, const rpb_scene_entry *placement);
