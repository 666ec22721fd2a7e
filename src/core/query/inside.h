// Whether a point is inside anything.
#pragma once

#include "core/query/visit.h"

// Whether a collider is a solid that holds the origin of a visit's ray.
bool rpb_solid_holds(const rpb_visit *visit, const rpb_record *record);

// What the points of a batch share.
typedef struct rpb_inside_query {
    const rpb_world *world;
    const rpb_cast_options *options;
    const rpb_vec3 *points;
    size_t count;
    uint32_t mask;
    bool may_meet_open; // False only if the mask sees no open mesh and no skin.
} rpb_inside_query;

rpb_inside_query rpb_inside_query_for(const rpb_world *world, const rpb_vec3 *points, size_t count,
                                      uint32_t mask, const rpb_cast_options *options);

enum { RPB_INSIDE_GROUP = 16 };

// rpb_contains for the points of a batch from `first` on, up to a group of them. Returns a bit for
// each.
uint32_t rpb_find_inside(const rpb_inside_query *query, size_t first);
