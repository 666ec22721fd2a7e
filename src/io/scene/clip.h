// A scene's clips: listing them, and posing its models by the one that the options name.
#pragma once

#include "io/scene/scene.h"

// Adds a model's clips to the scene's list, and returns the one that is to pose it, or NULL.
rpb_status rpb_scene_take_clips(const rpb_reader *reader, const rpb_model *model, rpb_scene *scene,
                                const rpb_model_clip **chosen);

// Gives the nodes that a clip drives their transforms at the options' time.
void rpb_clip_pose_nodes(const rpb_reader *reader, const rpb_model_clip *clip,
                         rpb_model_node *nodes);

// Writes the vertices of the mesh whose weights a channel drives, at that time.
rpb_status rpb_clip_morph(const rpb_reader *reader, const rpb_model_clip *clip,
                          const rpb_model_channel *channel, const rpb_model_mesh *mesh,
                          rpb_vec3 *vertices);

// Refuses a clip's name that no model had, with those that there are.
rpb_status rpb_scene_check_clip(rpb_reader *reader, const rpb_scene *scene);
