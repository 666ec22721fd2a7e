// Whether a point is inside anything.
#pragma once

#include "core/query/visit.h"

// Whether a collider is a solid that holds the origin of a visit's ray.
bool rpb_solid_holds(const rpb_visit *visit, const rpb_record *record);

// What the points of a batch share.
typedef struct rpb_inside_query {
    const rpb_world *world;
    const rpb_cast_options *options;
    uint32_t mask;
    bool may_meet_open; // False only if the mask sees no open mesh and no skin.
} rpb_inside_query;

rpb_inside_query rpb_inside_query_for(const rpb_world *world, size_t point_count, uint32_t mask,
                                      const rpb_cast_options *options);

// rpb_contains for the point at `index` in a batch.
bool rpb_is_inside(const rpb_inside_query *query, rpb_vec3 point, size_t index);
