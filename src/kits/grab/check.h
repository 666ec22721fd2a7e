// Checks what the caller and its callbacks hand over.
#pragma once

#include "rayprobe/grab.h"

// Each must be finite, and 0 or more.
rpb_status rpb_sizes_check(const float *sizes, size_t count);

rpb_status rpb_holder_check(const rpb_holder *holder);
rpb_status rpb_grab_desc_check(const rpb_grab_desc *desc);
rpb_status rpb_grab_view_check(const rpb_grab_view *view);
rpb_status rpb_hold_check(const rpb_hold *hold);
