// The state of a grab controller, and the steps that its files share.
#ifndef RPB_KITS_GRAB_CONTROLLER_H
#define RPB_KITS_GRAB_CONTROLLER_H

#include "kits/grab/spring.h"

// Everything about one hold. All zeros is an empty hand.
typedef struct rpb_hand {
    bool is_holding, has_holder, has_saved_groups;
    uint64_t prop, holder;
    uint32_t saved_groups;
    double stuck_time;
    rpb_spring spring;
} rpb_hand;

struct rpb_grab {
    rpb_grab_desc desc;
    rpb_allocator allocator;
    bool is_active;
    rpb_hand hand;
};

// Asks the engine for a body. Returns false if it is no prop; what it gives is not yet checked.
bool rpb_grab_get_prop(const rpb_grab *grab, uint64_t id, rpb_prop *prop);

// Whether something other than the holder lies between a point and the held prop.
bool rpb_grab_is_hidden(const rpb_grab *grab, const rpb_holder *holder, rpb_vec3 from,
                        rpb_vec3 position);

#endif
