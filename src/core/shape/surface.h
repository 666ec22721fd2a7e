// What a query asks of a surface: the triangles near a ray, a swept volume or a point. The same
// test of boxes takes it down the trees of a world.
#pragma once

#include "core/bvh/slab.h"
#include "core/shape/crossing.h"
#include "core/shape/leaf.h"

// A point in some space, with lower bounds on how gaps there grow in the world's.
typedef struct rpb_rough_point {
    float position[4];
    float slack[4];   // How far along each axis the true point may be from this one.
    float weights[4]; // No distance is shorter in the world than with each axis scaled by these,
    float across[4];  // nor, where the space is sheared, than its part along one axis by these.
    bool is_sheared;
} rpb_rough_point;

// A query's own space, in which its volume is upright and starts at the origin. Lengths there are
// the world's. Its sizes take in the rounding of the way there, and of one test along an axis.
typedef struct rpb_frame {
    float rows[3][4];            // From the space that is searched; the fourth column is added.
    bool is_only_moved;          // The other three are then the identity's.
    float direction[4], pace[4]; // Of the motion, and one over that.
    float half[4];               // Of the box that holds the volume.
    bool is_round;               // It is then also within `radius` of a segment,
    float core, radius;          // which runs this far either way along y.
    float drift; // What its sizes gain for each unit that a triangle reaches from the origin.
    int steps;   // In which to close in on a round volume's contact.
} rpb_frame;

typedef enum rpb_reach_kind {
    RPB_REACH_RAY,    // A swept volume is a ray with the volume's box for its slack.
    RPB_REACH_TURNED, // The same, where the frame's axes cut off much of that box.
    RPB_REACH_POINT,
    RPB_REACH_TEST, // A region that judges boxes itself. All that it keeps are at a distance of 0.
} rpb_reach_kind;

typedef struct rpb_box_test {
    // Those of `lanes` whose boxes may be in the region. `planes` are laid out as a node's.
    uint32_t (*keep)(const void *context, const void *planes, uint32_t lanes);
    const void *context;
} rpb_box_test;

// The part of a space that a query can still reach.
typedef struct rpb_reach {
    const rpb_line *line; // Only its range counts, which shrinks as the query finds hits.
    rpb_reach_kind kind;
    union {
        box_aim ray;
        rpb_rough_point point;
        rpb_box_test test;
    };
    bool has_frame; // Not for a bare ray, or where floats would overflow.
    rpb_frame frame;
} rpb_reach;

struct rpb_surface_query {
    rpb_reach reach; // In the surface's own space.
    double share;    // Read only by a surface that changes over an interval: how much has passed.
    // The leaf need only last for the call.
    void (*take)(rpb_surface_query *query, const rpb_leaf *leaf, uint32_t number);
};

// Those of eight boxes that wait to be visited.
typedef struct rpb_near_boxes {
    uint32_t lanes;
    float distances[RPB_NODE_WIDTH]; // In the world. Nothing in a box is nearer.
} rpb_near_boxes;

// Narrows spans to where the query is between `low` and `high` along some axis.
RPB_INLINE void rpb_narrow_spans(box_spans *spans, rpb_f8 low, rpb_f8 high, rpb_f8 pace)
{
    rpb_f8 first = rpb_f8_mul(low, pace), second = rpb_f8_mul(high, pace);
    spans->enter = rpb_f8_max(rpb_f8_min(first, second), spans->enter);
    spans->leave = rpb_f8_min(rpb_f8_max(first, second), spans->leave);
}

// Tests those of eight boxes that `lanes` has a bit for. `planes` are laid out as a node's.
void rpb_find_near_boxes(const rpb_reach *reach, const void *planes, uint32_t lanes,
                         rpb_near_boxes *boxes);

// A bit for each of the nearest boxes that wait, of which there is at least one.
RPB_INLINE uint32_t rpb_nearest_lanes(const rpb_near_boxes *boxes)
{
#define BAR(bits, lane) (((bits) >> (lane)&1) ? 0 : INFINITY)
#define BARS(bits)                                                                                 \
    {                                                                                              \
        BAR(bits, 0), BAR(bits, 1), BAR(bits, 2), BAR(bits, 3)                                     \
    }
#define FOUR_BARS(bits) BARS(bits), BARS((bits) + 1), BARS((bits) + 2), BARS((bits) + 3)
    static const float bars[16][4] = {FOUR_BARS(0), FOUR_BARS(4), FOUR_BARS(8), FOUR_BARS(12)};
#undef FOUR_BARS
#undef BARS
#undef BAR
    rpb_f4 low = rpb_f4_max(rpb_f4_load(boxes->distances), rpb_f4_load(bars[boxes->lanes & 15]));
    rpb_f4 high =
        rpb_f4_max(rpb_f4_load(boxes->distances + 4), rpb_f4_load(bars[boxes->lanes >> 4]));
    rpb_f4 least = rpb_f4_min(low, high);
    least = rpb_f4_xxxx(rpb_f4_min(rpb_f4_min3(least), rpb_f4_wwww(least)));
    return (rpb_f4_at_most(low, least) | rpb_f4_at_most(high, least) << 4) & boxes->lanes;
}

// Takes out the nearest box; false if none is still within reach.
RPB_INLINE bool rpb_take_nearest_box(const rpb_reach *reach, rpb_near_boxes *boxes, uint32_t *lane)
{
    if (boxes->lanes == 0) return false;
    *lane = rpb_lowest_bit(rpb_nearest_lanes(boxes));
    boxes->lanes ^= 1u << *lane;
    return boxes->distances[*lane] <= reach->line->max;
}
