// Fits a rig's hitboxes.
#pragma once

#include "kits/animation/rig.h"

// Gives a rig that has its parts the hitboxes and their shapes. `least_area` is a share of the
// whole.
rpb_status rpb_fit_hitboxes(rpb_rig *rig, const rpb_model *model, double least_area);
