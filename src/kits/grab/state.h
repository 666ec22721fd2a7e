// The state of a grab controller.
#pragma once

#include "kits/grab/spring.h"
#include "kits/grab/walls.h"

// Everything about one hold. All zeros is an empty hand.
typedef struct rpb_hand {
    bool is_holding, has_holder, has_saved_groups;
    uint64_t prop, holder;
    uint32_t saved_groups;
    double stuck_time;
    rpb_spring spring;
    rpb_anchor anchor;
} rpb_hand;

struct rpb_grab {
    rpb_grab_desc desc;
    rpb_allocator allocator;
    bool is_active;
    rpb_hand hand;
};
