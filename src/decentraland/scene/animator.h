// The Animator component: plays a model's clips on its nodes, for one placement of it.
#pragma once

#include "rayprobe/model.h"

#include "decentraland/protocol/wire.h"

typedef struct rpb_animator rpb_animator;

// Starts as with no component. The model and the allocator must outlive it. NULL if out of memory.
rpb_animator *rpb_animator_create(const rpb_model *model, const rpb_allocator *allocator);
void rpb_animator_destroy(rpb_animator *animator);

// Takes the component as the scene has just written it, or NULL if there is none.
void rpb_animator_set(rpb_animator *animator, const rpb_slice *component);

// Lets `seconds` pass, which may be 0, and poses the nodes. Returns whether any mesh moved.
bool rpb_animator_step(rpb_animator *animator, double seconds);

// For each node, from its space to the model's. A skinned mesh's stays at rest.
const rpb_transform *rpb_animator_pose(const rpb_animator *animator);

// Whether the last step changed that.
bool rpb_animator_moved(const rpb_animator *animator, size_t node);
