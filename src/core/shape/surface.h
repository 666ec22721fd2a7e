// What a query asks of a surface: the triangles near a ray, a swept volume or a point. The same
// test of boxes takes it down the trees of a world.
#pragma once

#include "core/bvh/slab.h"
#include "core/shape/crossing.h"
#include "core/shape/leaf.h"

// A point in some space, with lower bounds on how distances there grow in the world's.
typedef struct rpb_rough_point {
    float position[4];
    float slack[4];  // How far along each axis the true point may be from this one.
    float shrink;    // No distance is shorter in the world than this share of it,
    float across[3]; // nor any gap along one axis than this share.
} rpb_rough_point;

// The part of a space that a query can still reach. A swept volume is a ray with the volume's box
// for its slack.
typedef struct rpb_reach {
    const rpb_line *line; // Only its range counts, which shrinks as the query finds hits.
    bool is_around_point;
    union {
        box_aim ray;
        rpb_rough_point point;
    };
} rpb_reach;

struct rpb_surface_query {
    rpb_reach reach; // In the surface's own space.
    // The leaf need only last for the call.
    void (*take)(rpb_surface_query *query, const rpb_leaf *leaf, uint32_t number);
};

// Those of eight boxes that wait to be visited.
typedef struct rpb_near_boxes {
    uint32_t lanes;
    float distances[RPB_NODE_WIDTH]; // In the world. Nothing in a box is nearer.
} rpb_near_boxes;

void rpb_point_to_boxes(const rpb_rough_point *point, const void *planes,
                        float distances[RPB_NODE_WIDTH]);

// Tests those of eight boxes that `lanes` has a bit for. `planes` are laid out as a node's.
static inline rpb_near_boxes rpb_find_near_boxes(const rpb_reach *reach, const void *planes,
                                                 uint32_t lanes)
{
    rpb_near_boxes boxes;
    if (reach->is_around_point) {
        rpb_point_to_boxes(&reach->point, planes, boxes.distances);
        lanes &= rpb_f8_at_most(rpb_f8_load(boxes.distances), rpb_f8_splat(reach->line->max));
    } else {
        box_spans spans = cross_boxes(planes, &reach->ray, reach->line->min, reach->line->max);
        rpb_f8_store(boxes.distances, spans.enter);
        lanes &= rpb_f8_at_most(spans.enter, spans.leave);
    }
    boxes.lanes = lanes;
    return boxes;
}

// Takes out the nearest box; false if none is still within reach.
static inline bool rpb_take_nearest_box(const rpb_reach *reach, rpb_near_boxes *boxes,
                                        uint32_t *lane)
{
    if (boxes->lanes == 0) return false;
    uint32_t nearest = rpb_lowest_bit(boxes->lanes);
    for (uint32_t rest = boxes->lanes; (rest &= rest - 1) != 0;) {
        uint32_t other = rpb_lowest_bit(rest);
        if (boxes->distances[other] < boxes->distances[nearest]) nearest = other;
    }
    boxes->lanes ^= 1u << nearest;
    *lane = nearest;
    return boxes->distances[nearest] <= reach->line->max;
}
