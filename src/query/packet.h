// Casts a packet: rays that leave one point nearly together, as a camera's or a lidar's do. They go
// down the trees as one beam, and part only at the triangles and solids that it meets.
#ifndef RPB_QUERY_PACKET_H
#define RPB_QUERY_PACKET_H

#include "query/beam.h"
#include "query/kernel.h"
#include "query/walk.h"

// A beam may meet far more than its rays do. It is given up at about the cost of casting them
// apart, counted in nodes.
enum { PACKET_BUDGET = 320, LEAF_COST = 2, TRIANGLE_COST = 2, MESH_COST = 8, SOLID_COST = 16 };

// The most that a component of the unit directions may vary.
#define PACKET_WIDTH 0.25f

typedef struct packet {
    _Alignas(64) float maxes[BEAM_RAYS]; // The end of each search's range.
    beam world_beam, mesh_beam;
    rpb_f4 origin, directions[BEAM_RAYS];
    float max;                // The greatest of `maxes`.
    const rpb_record *record; // Of the mesh that the packet is in.
    uint32_t admitted;        // A bit for each ray that this mesh is there for.
    int budget;
    const rpb_cast_options *options;
    group *top;
    group stack[STACK_GROUPS];
    rpb_search searches[BEAM_RAYS];
} packet;

RPB_INLINE bool share_origin(const rpb_ray *a, const rpb_ray *b)
{
    rpb_f4 gap = rpb_f4_abs(rpb_f4_sub(rpb_f4_load(&a->origin), rpb_f4_load(&b->origin)));
    return (rpb_f4_at_most(gap, rpb_f4_splat(0)) & 7) == 7;
}

// Follows crossings: drops what is now too far for every ray.
RPB_INLINE void narrow_packet(packet *p)
{
    rpb_f4 most = rpb_f4_load(p->maxes);
    RPB_UNROLL
    for (size_t i = 4; i < BEAM_RAYS; i += 4)
        most = rpb_f4_max(most, rpb_f4_load(p->maxes + i));
    p->max = rpb_f4_x(rpb_f4_max(rpb_f4_max3(most), rpb_f4_wwww(most)));
    p->top = prune(p->stack, p->top, p->max);
}

// Returns false unless the rays from `first` on are valid, and make a packet.
RPB_INLINE bool start_packet(packet *p, const rpb_batch *batch, size_t first)
{
    const rpb_ray *rays = batch->rays + first;
    for (size_t i = 0; i < BEAM_RAYS; i++) {
        rpb_search *search = &p->searches[i];
        if (RPB_RARELY(!rpb_search_start(search, &rays[i], first + i) ||
                       !share_origin(rays, &rays[i])))
            return false;
        p->maxes[i] = search->line.max;
        p->directions[i] = unit_direction(search);
        float direction[4];
        rpb_f4_store(direction, p->directions[i]);
        RPB_UNROLL
        for (size_t axis = 0; axis < 3; axis++)
            p->world_beam.directions[axis][i] = direction[axis];
        rpb_fetch_lines(&rays[i], BEAM_RAYS * sizeof *rays, 1);
        rpb_fetch_lines(&batch->hits[first + i], 0, 1);
    }
    p->origin = rpb_f4_load(&rays->origin);
    p->options = batch->options;
    p->budget = PACKET_BUDGET;
    p->top = push_refs(p->stack, batch->world->entries, RPB_TREE_COUNT + 1);
    narrow_packet(p);
    return aim_beam(&p->world_beam, rough_world_ray(p->origin, p->directions[0])) &&
           rpb_f4_x(rpb_f4_max3(rpb_f4_load(p->world_beam.spread))) <= PACKET_WIDTH / 2;
}

RPB_INLINE void packet_at_node(packet *p, const rpb_node *node, const beam *b)
{
    box_spans spans = beam_boxes(node, b, p->max);
    uint64_t order = order_for(node, &b->facing);
    group *above = p->top + 1;
    above->children = node->children;
    rpb_f8_store(above->distances, spans.enter);
    p->top = leave_waiting(above, order & in_every_byte(rpb_f8_at_most(spans.enter, spans.leave)));
    p->budget--;
}

RPB_INLINE void packet_at_solid(packet *p, const rpb_record *record)
{
    uint32_t touching = 0;
    for (size_t i = 0; i < BEAM_RAYS; i++) {
        const rpb_search *search = &p->searches[i];
        rough_ray local = rough_local_ray(record, p->origin, p->directions[i]);
        bool seen = (record->layers & search->ray->mask) != 0;
        touching |= (uint32_t)(seen & may_touch_solid(local, search->line.min, p->maxes[i])) << i;
    }
    for (; touching; touching &= touching - 1) {
        size_t i = rpb_lowest_bit(touching);
        rpb_search_solid(&p->searches[i], p->options, record);
        p->maxes[i] = p->searches[i].line.max;
    }
    narrow_packet(p);
    p->budget -= SOLID_COST;
}

// Takes the beam into a collider's space; false if it cannot be tested there.
RPB_INLINE bool place_beam(packet *p, const rpb_record *record)
{
    if (record->placement == RPB_PLACED_AS_IS) {
        p->mesh_beam = p->world_beam;
        return true;
    }
    const float *m = record->inverse;
    for (size_t i = 0; i < BEAM_RAYS; i += 8) {
        const beam *outside = &p->world_beam;
        vectors d = vectors_load(outside->directions[0] + i, outside->directions[1] + i,
                                 outside->directions[2] + i);
        RPB_UNROLL
        for (size_t k = 0; k < 3; k++)
            rpb_f8_store(p->mesh_beam.directions[k] + i,
                         vectors_dot(vectors_splat(m[k], m[3 + k], m[6 + k]), d));
    }
    return aim_beam(&p->mesh_beam, rough_local_ray(record, p->origin, p->directions[0]));
}

RPB_INLINE void packet_at_mesh(packet *p, const rpb_record *record)
{
    uint32_t admitted = 0;
    for (size_t i = 0; i < BEAM_RAYS; i++) {
        const rpb_search *search = &p->searches[i];
        if ((record->layers & search->ray->mask) && rpb_search_admits(search, p->options, record))
            admitted |= 1u << i;
    }
    p->budget -= MESH_COST;
    if (!admitted) return;
    if (!place_beam(p, record)) p->budget = 0;
    p->record = record;
    p->admitted = admitted;
    p->top = push_refs(p->top, &record->shape->root, 1);
}

RPB_INLINE void packet_at_leaf(packet *p, const rpb_leaf *leaf)
{
    leaf_view view = view_leaf(leaf, &p->mesh_beam);
    uint32_t crossed = 0, lanes = beam_triangles(leaf, &view, &p->mesh_beam, p->max);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = rpb_lowest_bit(lanes);
        uint32_t rays = rays_at_triangle(&view, lane, &p->mesh_beam, p->maxes) & p->admitted;
        for (crossed |= rays; rays; rays &= rays - 1) {
            size_t i = rpb_lowest_bit(rays);
            rpb_search_triangle(&p->searches[i], p->options, p->record, leaf, lane);
            p->maxes[i] = p->searches[i].line.max;
        }
        p->budget -= TRIANGLE_COST;
    }
    if (crossed) narrow_packet(p);
    p->budget -= LEAF_COST;
}

// Returns false if the packet was given up. The world has no passages.
RPB_INLINE bool walk_packet(packet *p, const rpb_table *table)
{
    for (rpb_ref ref; p->budget > 0;) {
        if ((ref = pop(&p->top)) == RPB_NO_REF) return true;
        rpb_step step = rpb_ref_step(ref);
        if (step == RPB_STEP_NODE || step == RPB_STEP_LEAF) {
            const void *item = (const char *)p->record->shape->data + rpb_ref_offset(ref);
            if (step == RPB_STEP_NODE) packet_at_node(p, item, &p->mesh_beam);
            if (step == RPB_STEP_LEAF) packet_at_leaf(p, item);
        } else if (step == RPB_STEP_BRANCH) {
            packet_at_node(p, rpb_table_read(table, ref), &p->world_beam);
        } else if (step == RPB_STEP_SOLID) {
            packet_at_solid(p, rpb_table_read(table, ref));
        } else if (step == RPB_STEP_MESH) {
            packet_at_mesh(p, rpb_table_read(table, ref));
        }
    }
    return false;
}

// Casts packets from ray `*next` on, for as long as they pay. Returns how many rays hit.
RPB_NOINLINE size_t cast_packets(const rpb_batch *batch, size_t *next)
{
    packet p;
    size_t hit_count = 0;
    for (; batch->count - *next >= BEAM_RAYS; *next += BEAM_RAYS) {
        if (!start_packet(&p, batch, *next) || !walk_packet(&p, batch->world->store.table)) break;
        for (size_t i = 0; i < BEAM_RAYS; i++) {
            hit_count += p.searches[i].best != NULL;
            rpb_search_report(&p.searches[i], &batch->hits[*next + i]);
        }
    }
    return hit_count;
}

#endif
