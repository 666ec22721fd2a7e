// The life of a host's scenes, and their queues of batches.
#pragma once

#include "decentraland/scene/scene.h"

void rpb_message_batch_free(const rpb_dcl_scene *scene, rpb_message_batch *batch);
