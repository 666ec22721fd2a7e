// The Tween component: what it asks for, and where that puts an entity.
#pragma once

#include "decentraland/protocol/tween_fields.h"

// A tween's progress. It starts zeroed, and holds no pointers.
typedef struct rpb_tween_progress {
    bool has_started;
    bool has_finished;
    bool is_playing;
    double elapsed;     // Seconds.
    uint64_t motion;    // With the next: what the component last said, to tell a pause from a
    float current_time; // new tween.
    rpb_trs anchor;     // Where a continuous tween set out from,
    double anchor_time; // and how much had elapsed then.
} rpb_tween_progress;

// The values of TweenState.
typedef enum rpb_tween_status {
    RPB_TWEEN_ACTIVE = 0,
    RPB_TWEEN_COMPLETED = 1,
    RPB_TWEEN_PAUSED = 2,
} rpb_tween_status;

typedef struct rpb_tween_report {
    rpb_tween_status status;
    float current_time; // From 0 to 1.
    bool moved;         // It wrote to the transform.
} rpb_tween_report;

// Takes one tick of `seconds`. `is_new` says that the scene has written the component since the
// last one. It depends on nothing but its arguments, so a tick can be taken again from copies.
// No time passes on a new tick, and it never reports completion, which the SDK would miss.
rpb_tween_report rpb_tween_step(rpb_slice tween, bool is_new, double seconds,
                                rpb_tween_progress *progress, rpb_trs *transform);
