// Screens a leaf's eight triangles for a volume or a point, in floats.
//
// It only ever tests whether some axis parts a triangle from the volume. Any axis at all may do
// that, so the search for a good one needs no error bound, and the frame's slack covers the rest.
#pragma once

#include "core/base/vectors.h"
#include "core/shape/surface.h"

// Added to lengths and their squares, so that an axis that underflows parts nothing.
#define LEAST_LENGTH 0x1p-100f

RPB_INLINE rpb_f8 vectors_length(vectors v)
{
    return rpb_f8_sqrt(rpb_f8_add(vectors_dot(v, v), rpb_f8_splat(LEAST_LENGTH)));
}

RPB_INLINE rpb_f8 clamp8(rpb_f8 v, float low, float high)
{
    return rpb_f8_min(rpb_f8_max(v, rpb_f8_splat(low)), rpb_f8_splat(high));
}

// A leaf's triangles in a frame.
typedef struct framed_leaf {
    vectors corners[3], edges[3];
    rpb_f8 low[3], high[3]; // Their boxes,
    rpb_f8 slack;           // and what is added to the frame's sizes for the rounding of these.
} framed_leaf;

RPB_INLINE void frame_leaf(const rpb_leaf *leaf, const rpb_frame *frame, framed_leaf *framed)
{
    const float(*rows)[4] = frame->rows;
    RPB_UNROLL
    for (int i = 0; i < 3; i++)
        framed->corners[i] = leaf_corners(leaf, (size_t)i);
    if (!frame->is_only_moved) {
        RPB_UNROLL
        for (int i = 0; i < 3; i++) {
            vectors v = framed->corners[i];
            framed->corners[i] = (vectors){vectors_dot(v, vectors_from(rows[0])),
                                           vectors_dot(v, vectors_from(rows[1])),
                                           vectors_dot(v, vectors_from(rows[2]))};
        }
    }
    vectors origin = vectors_from((const float[3]){-rows[0][3], -rows[1][3], -rows[2][3]});
    RPB_UNROLL
    for (int i = 0; i < 3; i++)
        framed->corners[i] = vectors_sub(framed->corners[i], origin);
    const vectors *p = framed->corners;
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        framed->edges[i] = vectors_sub(p[(i + 1) % 3], p[i]);
        framed->low[i] =
            rpb_f8_min3(vectors_part(p[0], i), vectors_part(p[1], i), vectors_part(p[2], i));
        framed->high[i] =
            rpb_f8_max3(vectors_part(p[0], i), vectors_part(p[1], i), vectors_part(p[2], i));
    }
    rpb_f8 low = rpb_f8_min3(framed->low[0], framed->low[1], framed->low[2]);
    rpb_f8 high = rpb_f8_max3(framed->high[0], framed->high[1], framed->high[2]);
    framed->slack = rpb_f8_mul(rpb_f8_max(rpb_f8_abs(low), high), rpb_f8_splat(frame->drift));
}

RPB_INLINE rpb_f8 half_at(const framed_leaf *leaf, const rpb_frame *frame, int axis)
{
    return rpb_f8_add(rpb_f8_splat(frame->half[axis]), leaf->slack);
}

RPB_INLINE rpb_f8 radius_at(const framed_leaf *leaf, const rpb_frame *frame)
{
    return rpb_f8_mul_add(leaf->slack, rpb_f8_splat(2), rpb_f8_splat(frame->radius));
}

// Narrows the spans to where the volume, which reaches `half` either way along some axis, overlaps
// what lies from `low` to `high` along it.
RPB_INLINE void part(box_spans *spans, rpb_f8 low, rpb_f8 high, rpb_f8 half, rpb_f8 pace)
{
    rpb_narrow_spans(spans, rpb_f8_sub(low, half), rpb_f8_add(high, half), pace);
}

RPB_INLINE void part_along(box_spans *spans, const framed_leaf *leaf, const rpb_frame *frame,
                           vectors axis, bool is_round)
{
    const vectors *p = leaf->corners;
    vectors size = vectors_abs(axis);
    vectors box = {half_at(leaf, frame, 0), half_at(leaf, frame, 1), half_at(leaf, frame, 2)};
    rpb_f8 half = is_round
                      ? rpb_f8_mul_add(size.y, rpb_f8_splat(frame->core),
                                       rpb_f8_mul(vectors_length(axis), radius_at(leaf, frame)))
                      : rpb_f8_add(vectors_dot(size, box), rpb_f8_splat(LEAST_LENGTH));
    rpb_f8 a = vectors_dot(axis, p[0]), b = vectors_dot(axis, p[1]), c = vectors_dot(axis, p[2]);
    part(spans, rpb_f8_min3(a, b, c), rpb_f8_max3(a, b, c), half,
         rpb_f8_div(rpb_f8_splat(1), vectors_dot(axis, vectors_from(frame->direction))));
}

// The axis that is square to edge i and to the frame's axis k.
RPB_INLINE void part_across_edge(box_spans *spans, const framed_leaf *leaf, const rpb_frame *frame,
                                 int i, int k)
{
    int u = (k + 1) % 3, v = (k + 2) % 3;
    rpb_f8 on_u = vectors_part(leaf->edges[i], v), on_v = vectors_part(leaf->edges[i], u), at[2];
    RPB_UNROLL
    for (int j = 0; j < 2; j++) {
        vectors corner = leaf->corners[(i + 2 * j) % 3];
        at[j] = rpb_f8_mul_sub(on_u, vectors_part(corner, u),
                               rpb_f8_mul(on_v, vectors_part(corner, v)));
    }
    rpb_f8 half =
        rpb_f8_mul_add(rpb_f8_abs(on_u), half_at(leaf, frame, u), rpb_f8_splat(LEAST_LENGTH));
    half = rpb_f8_mul_add(rpb_f8_abs(on_v), half_at(leaf, frame, v), half);
    rpb_f8 speed = rpb_f8_mul_sub(on_u, rpb_f8_splat(frame->direction[u]),
                                  rpb_f8_mul(on_v, rpb_f8_splat(frame->direction[v])));
    part(spans, rpb_f8_min(at[0], at[1]), rpb_f8_max(at[0], at[1]), half,
         rpb_f8_div(rpb_f8_splat(1), speed));
}

// The shortest way to an edge from the segment that runs `core` either way along y.
RPB_INLINE vectors way_to_edge(vectors start, vectors edge, float core, bool has_core)
{
    rpb_f8 level = rpb_f8_mul_add(edge.x, edge.x, rpb_f8_mul(edge.z, edge.z));
    rpb_f8 ahead = rpb_f8_mul_add(start.x, edge.x, rpb_f8_mul(start.z, edge.z));
    rpb_f8 back = rpb_f8_div(rpb_f8_splat(-1), rpb_f8_mul_add(edge.y, edge.y, level));
    rpb_f8 rise = start.y;
    if (has_core) {
        rpb_f8 share = clamp8(rpb_f8_div(ahead, level), -1, 0);
        rise = rpb_f8_sub(rise, clamp8(rpb_f8_sub(rise, rpb_f8_mul(edge.y, share)), -core, core));
    }
    rpb_f8 share = clamp8(rpb_f8_mul(rpb_f8_mul_add(rise, edge.y, ahead), back), 0, 1);
    vectors way = vectors_along(start, edge, share);
    if (has_core) way.y = rpb_f8_sub(way.y, clamp8(way.y, -core, core));
    return way;
}

RPB_INLINE vectors way_to_edges(const framed_leaf *leaf, vectors from, float core, bool has_core)
{
    vectors best = way_to_edge(vectors_sub(leaf->corners[0], from), leaf->edges[0], core, has_core);
    rpb_f8 least = vectors_dot(best, best);
    RPB_UNROLL
    for (int i = 1; i < 3; i++) {
        vectors way =
            way_to_edge(vectors_sub(leaf->corners[i], from), leaf->edges[i], core, has_core);
        rpb_f8 squared = vectors_dot(way, way);
        best = (vectors){rpb_f8_if_less(squared, least, way.x, best.x),
                         rpb_f8_if_less(squared, least, way.y, best.y),
                         rpb_f8_if_less(squared, least, way.z, best.z)};
        least = rpb_f8_min(squared, least);
    }
    return best;
}

// A round volume goes as far as the plane that faces it from where it has got to, as in Newton's
// method.
RPB_INLINE uint32_t close_in(box_spans *spans, const framed_leaf *leaf, const rpb_frame *frame,
                             uint32_t lanes, bool has_core)
{
    vectors d = vectors_from(frame->direction);
    for (int step = 0; step < frame->steps && lanes; step++) {
        vectors at = {rpb_f8_mul(d.x, spans->enter), rpb_f8_mul(d.y, spans->enter),
                      rpb_f8_mul(d.z, spans->enter)};
        part_along(spans, leaf, frame, way_to_edges(leaf, at, frame->core, has_core), true);
        lanes &= rpb_f8_at_most(spans->enter, spans->leave);
    }
    return lanes;
}

RPB_INLINE uint32_t live_lanes(const rpb_leaf *leaf)
{
    return rpb_f8_bit(rpb_f8_load(leaf->triangles), 31) ^ 0xFF;
}

static void screen_volume(const rpb_leaf *leaf, const rpb_reach *reach, rpb_near_boxes *near)
{
    const rpb_frame *frame = &reach->frame;
    framed_leaf framed;
    frame_leaf(leaf, frame, &framed);
    box_spans spans = {rpb_f8_splat(reach->line->min), rpb_f8_splat(reach->line->max)};
    RPB_UNROLL
    for (int k = 0; k < 3; k++)
        part(&spans, framed.low[k], framed.high[k], half_at(&framed, frame, k),
             rpb_f8_splat(frame->pace[k]));
    part_along(&spans, &framed, frame, vectors_cross(framed.edges[0], framed.edges[1]),
               frame->is_round);
    uint32_t lanes = live_lanes(leaf) & rpb_f8_at_most(spans.enter, spans.leave);
    if (frame->is_round) {
        lanes = frame->core > 0 ? close_in(&spans, &framed, frame, lanes, true)
                                : close_in(&spans, &framed, frame, lanes, false);
    } else if (lanes) {
        RPB_UNROLL
        for (int i = 0; i < 3; i++) {
            RPB_UNROLL
            for (int k = 0; k < 3; k++)
                part_across_edge(&spans, &framed, frame, i, k);
        }
        lanes &= rpb_f8_at_most(spans.enter, spans.leave);
    }
    near->lanes = lanes;
    rpb_f8_store(near->distances, spans.enter);
}

// How far the triangles lie to one side of the origin along an axis; negative if they span it.
RPB_INLINE rpb_f8 gap_along(const framed_leaf *leaf, vectors axis)
{
    const vectors *p = leaf->corners;
    rpb_f8 a = vectors_dot(axis, p[0]), b = vectors_dot(axis, p[1]), c = vectors_dot(axis, p[2]);
    rpb_f8 behind = rpb_f8_sub(rpb_f8_splat(0), rpb_f8_max3(a, b, c));
    return rpb_f8_div(rpb_f8_max(rpb_f8_min3(a, b, c), behind), vectors_length(axis));
}

static void screen_point(const rpb_leaf *leaf, const rpb_reach *reach, rpb_near_boxes *near)
{
    framed_leaf framed;
    frame_leaf(leaf, &reach->frame, &framed);
    vectors to_edges = way_to_edges(&framed, vectors_from((const float[3]){0}), 0, false);
    rpb_f8 gap = rpb_f8_max(gap_along(&framed, to_edges),
                            gap_along(&framed, vectors_cross(framed.edges[0], framed.edges[1])));
    gap = rpb_f8_max(rpb_f8_sub(gap, radius_at(&framed, &reach->frame)), rpb_f8_splat(0));
    near->lanes = live_lanes(leaf) & rpb_f8_at_most(gap, rpb_f8_splat(reach->line->max));
    rpb_f8_store(near->distances, gap);
}
