// A rig's clips, blended.
#pragma once

#include "kits/animation/rig.h"

// Writes the weights that some playbacks, which have been checked, give a part's morph targets.
// Returns whether any differs from its rest.
bool rpb_rig_sample_weights(const rpb_rig *rig, const rpb_rig_part *part,
                            const rpb_playback *playbacks, size_t count, float *weights);
