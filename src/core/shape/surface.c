// Tests eight boxes against a query's reach.
#include "core/shape/surface.h"

// The low or the high sides of the boxes along an axis.
RPB_INLINE rpb_f8 sides_of(const float *planes, size_t axis, size_t is_high)
{
    return rpb_f8_load(planes + (2 * axis + is_high) * RPB_NODE_WIDTH);
}

// Gaps are capped, so that their squares cannot overflow.
RPB_INLINE rpb_f8 measure_boxes(const rpb_rough_point *point, const float *planes)
{
    rpb_f8 zero = rpb_f8_splat(0), cap = rpb_f8_splat(0x1p60f), squared = zero, widest = zero;
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++) {
        rpb_f8 at = rpb_f8_splat(point->position[k]);
        rpb_f8 gap = rpb_f8_max(rpb_f8_sub(sides_of(planes, k, 0), at),
                                rpb_f8_sub(at, sides_of(planes, k, 1)));
        gap = rpb_f8_max(rpb_f8_sub(gap, rpb_f8_splat(point->slack[k])), zero);
        rpb_f8 weighed = rpb_f8_min(rpb_f8_mul(gap, rpb_f8_splat(point->weights[k])), cap);
        squared = rpb_f8_mul_add(weighed, weighed, squared);
        if (point->is_sheared)
            widest = rpb_f8_max(rpb_f8_mul(gap, rpb_f8_splat(point->across[k])), widest);
    }
    return rpb_f8_mul(rpb_f8_max(widest, rpb_f8_sqrt(squared)), rpb_f8_splat(1 - 0x1p-16f));
}

static void part_along_frame(box_spans *spans, const rpb_frame *frame, const float *planes)
{
    rpb_f8 middles[3], halves[3], half = rpb_f8_splat(0.5f);
    for (size_t k = 0; k < 3; k++) {
        rpb_f8 low = sides_of(planes, k, 0), high = sides_of(planes, k, 1);
        rpb_f8 rounding =
            rpb_f8_mul(rpb_f8_add(rpb_f8_abs(low), rpb_f8_abs(high)), rpb_f8_splat(0x1p-19f));
        middles[k] = rpb_f8_mul(rpb_f8_add(low, high), half);
        halves[k] = rpb_f8_mul_add(rpb_f8_sub(high, low), half, rounding);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *row = frame->rows[axis];
        rpb_f8 middle = rpb_f8_splat(row[3]), reach = rpb_f8_splat(frame->half[axis]);
        for (size_t k = 0; k < 3; k++) {
            middle = rpb_f8_mul_add(middles[k], rpb_f8_splat(row[k]), middle);
            reach = rpb_f8_mul_add(halves[k], rpb_f8_splat(fabsf(row[k])), reach);
        }
        rpb_narrow_spans(spans, rpb_f8_sub(middle, reach), rpb_f8_add(middle, reach),
                         rpb_f8_splat(frame->pace[axis]));
    }
}

void rpb_find_near_boxes(const rpb_reach *reach, const void *planes, uint32_t lanes,
                         rpb_near_boxes *boxes)
{
    if (RPB_RARELY(reach->kind == RPB_REACH_TEST)) {
        *boxes = (rpb_near_boxes){.lanes = reach->test.keep(reach->test.context, planes, lanes)};
        return;
    }
    box_spans spans;
    if (reach->kind == RPB_REACH_POINT) {
        spans = (box_spans){measure_boxes(&reach->point, planes), rpb_f8_splat(reach->line->max)};
    } else {
        spans = cross_boxes(planes, &reach->ray, reach->line->min, reach->line->max);
        if (reach->kind == RPB_REACH_TURNED) part_along_frame(&spans, &reach->frame, planes);
    }
    boxes->lanes = lanes & rpb_f8_at_most(spans.enter, spans.leave);
    rpb_f8_store(boxes->distances, spans.enter);
}
