// Casts a packet: rays that leave one point nearly together, as a camera's or a lidar's do. They go
// down the trees as one beam, and part only at the triangles and solids that it meets.
#pragma once

#include "core/query/field_walk.h"
#include "core/query/kernel.h"
#include "core/query/packet_search.h"
#include "core/query/stack.h"
#include "core/world/world.h"

// A beam may meet far more than its rays do. It is given up at about the cost of casting them
// apart, counted in nodes.
enum { PACKET_BUDGET = 320, LEAF_COST = 2, TRIANGLE_COST = 2, MESH_COST = 8, SOLID_COST = 16 };

// The most that a component of the unit directions may vary.
#define PACKET_WIDTH 0.25f

typedef struct packet {
    packet_search rays;
    _Alignas(64) beam world_beam;
    _Alignas(64) beam placed_beam;
    const beam *mesh_beam; // One of those two.
    rpb_f4 origin;
    float max;                     // The farthest that any ray still looks.
    const rpb_record *record;      // Of the mesh that the packet is in.
    const rpb_merged_tree *merged; // If that mesh is the merged tree; or NULL.
    uint32_t admitted;             // If not, a bit for each ray that the mesh is there for.
    rpb_blocks blocks;             // Of the world's store.
    int budget;
    group *top;
    group stack[STACK_GROUPS];
} packet;

// Follows crossings: drops what is now too far for every ray.
RPB_INLINE void narrow_packet(packet *p)
{
    rpb_f4 most = rpb_f4_load(p->rays.maxes);
    RPB_UNROLL
    for (size_t i = 4; i < BEAM_RAYS; i += 4)
        most = rpb_f4_max(most, rpb_f4_load(p->rays.maxes + i));
    p->max = rpb_f4_x(rpb_f4_max(rpb_f4_max3(most), rpb_f4_wwww(most)));
    p->top = prune(p->stack, p->top, p->max);
}

// Pushes those of a node's `lanes` that the beam meets.
RPB_INLINE void packet_at_node(packet *p, const rpb_node *node, uint32_t lanes, const beam *b)
{
    box_spans spans = beam_boxes(node, b, p->max);
    lanes &= rpb_f8_at_most(spans.enter, spans.leave);
    uint64_t order = order_for(node, &b->facing);
    group *above = p->top + 1;
    above->children = node->children;
    rpb_f8_store(above->distances, spans.enter);
    p->top = leave_waiting(above, order & in_every_byte(lanes));
    p->budget--;
}

RPB_INLINE void packet_at_solid(packet *p, const rpb_record *record)
{
    packet_search *s = &p->rays;
    rpb_axes axes = rpb_axes_of(&record->transform);
    rough_ray local = rough_ray_at_solid(record, &axes, p->origin, rpb_f4_splat(0));
    uint32_t touching = rays_at_solid(&p->world_beam, &axes, local, s->mins, s->maxes);
    p->budget -= SOLID_COST;
    if (!touching) return;
    for (size_t i = 0; i < BEAM_RAYS; i++)
        touching &= ~((uint32_t) !(record->layers & s->rays[i].mask) << i);
    search_apart(s, touching, &(rpb_facet){.record = record});
    narrow_packet(p);
}

// Takes the beam into a collider's space; false if it cannot be tested there.
RPB_INLINE bool place_beam(packet *p, const rpb_record *record, const rpb_merged_tree *merged)
{
    p->mesh_beam = &p->world_beam;
    if (record->placement == RPB_PLACED_AS_IS) return true;
    p->mesh_beam = &p->placed_beam;
    space own = mesh_space(record, merged);
    for (size_t i = 0; i < BEAM_RAYS; i += 8) {
        RPB_UNROLL
        for (size_t axis = 0; axis < 3; axis++)
            rpb_f8_store(p->placed_beam.directions[axis] + i,
                         local_directions(&p->world_beam, i, own.columns, axis));
    }
    return aim_beam(&p->placed_beam, rough_local_ray(&own, p->origin, rpb_f4_splat(0)));
}

RPB_LONG_INLINE void aim_packet_at_mesh(packet *p, const rpb_record *record,
                                        const rpb_merged_tree *merged)
{
    if (!place_beam(p, record, merged)) p->budget = 0;
    p->record = record;
    p->merged = merged;
    p->top = push_refs(p->top, &record->shape->root, 1);
}

RPB_INLINE void packet_at_mesh(packet *p, const rpb_record *record)
{
    p->admitted = rays_admitting(&p->rays, record);
    p->budget -= MESH_COST;
    if (p->admitted) aim_packet_at_mesh(p, record, NULL);
}

// Returns false unless the rays from `first` on are valid, and make a packet.
RPB_INLINE bool start_packet(packet *p, const rpb_ray_batch *batch, size_t first)
{
    if (!start_packet_search(&p->rays, batch->rays, first, p->world_beam.directions)) return false;
    p->origin = rpb_f4_load(&batch->rays[first].origin);
    if (!aim_beam(&p->world_beam, rough_world_ray(p->origin, rpb_f4_splat(0))) ||
        !(rpb_f4_x(rpb_f4_max3(rpb_f4_load(p->world_beam.spread))) <= PACKET_WIDTH / 2))
        return false;

    const rpb_world *world = batch->world;
    const rpb_merged_tree *merged = rpb_merged_tree_for(&world->merge, p->rays.layers);
    p->budget = PACKET_BUDGET;
    p->top = merged ? push_refs(p->stack, world->roots_beside, RPB_TREE_COUNT)
                    : push_refs(p->stack, world->entries, RPB_TREE_COUNT + 1);
    narrow_packet(p);
    if (merged) aim_packet_at_mesh(p, &merged->placed, merged);
    return true;
}

// Crosses a lane's triangle with those of some rays that its collider is there for.
RPB_INLINE void packet_at_triangle(packet *p, uint32_t rays, const rpb_leaf *leaf, uint32_t lane)
{
    rpb_facet facet = rpb_facet_at(p->record, leaf, lane);
    if (p->merged && !rpb_merged_facet(p->merged, p->blocks, leaf, lane, &facet)) return;
    rays &= p->merged ? rays_admitting(&p->rays, facet.record) : p->admitted;
    if (rays) search_together(&p->rays, rays, &facet);
}

RPB_LONG_INLINE void packet_at_leaf(packet *p, const rpb_leaf *leaf)
{
    leaf_view view = view_leaf(leaf, p->mesh_beam);
    uint32_t crossed = 0, lanes = beam_triangles(leaf, &view, p->mesh_beam, p->max);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = rpb_lowest_bit(lanes);
        uint32_t rays = rays_at_triangle(&view, lane, p->mesh_beam, p->rays.maxes);
        if (rays) packet_at_triangle(p, rays, leaf, lane);
        crossed |= rays;
        p->budget -= TRIANGLE_COST;
    }
    if (crossed) narrow_packet(p);
    p->budget -= LEAF_COST;
}

RPB_NOINLINE void packet_at_field(packet *p)
{
    field_walk f;
    for (uint32_t stop = enter_field_with_beam(&f, p->record->shape->data, p->mesh_beam, p->max);
         p->budget > 0 && descend_field(&f, stop, true); stop = advance_in_field(&f)) {
        rpb_leaf leaf;
        make_field_leaf(&f, &leaf);
        packet_at_leaf(p, &leaf);
        prune_field(&f, p->max, true);
    }
}

// Starts fetching a little of where the hits go, and of the next packet's rays. Fetching it all at
// once would stall, as the processor can wait for only a few lines.
RPB_INLINE void fetch_ahead(const packet *p, const rpb_hit *hits, size_t turn)
{
    enum { EACH_TURN = 2 };
    size_t i = turn * EACH_TURN % BEAM_RAYS;
    rpb_fetch_lines(hits, i * sizeof *hits, EACH_TURN);
    rpb_fetch_lines(p->rays.rays, (BEAM_RAYS + i) * sizeof(rpb_ray), EACH_TURN);
}

// Returns false if the packet was given up, as it is at a skin. The world has no passages.
RPB_INLINE bool walk_packet(packet *p, const rpb_hit *hits)
{
    rpb_blocks blocks = p->blocks;
    for (size_t turn = 0; p->budget > 0; turn++) {
        rpb_ref ref = pop(&p->top);
        if (ref == RPB_NO_REF) return true;
        fetch_ahead(p, hits, turn);
        rpb_step step = rpb_ref_step(ref);
        if (step == RPB_STEP_NODE || step == RPB_STEP_LEAF) {
            const void *item = (const char *)p->record->shape->data + rpb_ref_offset(ref);
            if (step == RPB_STEP_NODE) packet_at_node(p, item, 0xFF, p->mesh_beam);
            if (step == RPB_STEP_LEAF) packet_at_leaf(p, item);
        } else if (step == RPB_STEP_BRANCH) {
            const rpb_branch *branch = rpb_blocks_read(blocks, ref);
            packet_at_node(p, &branch->node, rpb_branch_lanes_on(branch, p->rays.layers),
                           &p->world_beam);
        } else if (step == RPB_STEP_SOLID) {
            packet_at_solid(p, rpb_blocks_read(blocks, ref));
        } else if (step == RPB_STEP_MESH) {
            packet_at_mesh(p, rpb_blocks_read(blocks, ref));
        } else if (step == RPB_STEP_UNSTORED) {
            if (rpb_shape_is_skin(p->record->shape)) return false;
            packet_at_field(p);
        }
    }
    return false;
}

// Casts packets from ray `*next` on, for as long as they pay. Returns how many rays hit.
RPB_NOINLINE size_t cast_packets(const rpb_ray_batch *batch, size_t *next)
{
    packet p;
    p.rays.options = batch->options;
    p.blocks = batch->world->store.blocks;
    size_t hit_count = 0;
    for (; batch->count - *next >= BEAM_RAYS; *next += BEAM_RAYS) {
        rpb_hit *hits = batch->hits + *next;
        if (!start_packet(&p, batch, *next) || !walk_packet(&p, hits)) break;
        hit_count += report_packet_search(&p.rays, hits);
    }
    return hit_count;
}
