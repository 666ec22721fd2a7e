// The memory of an instanced scene: where each part lies, and which floats have been rewritten.
//
// The nodes are the top tree's and then the blocks', and so are the records. An instance's record
// has the instance's own index.
#pragma once

#include "rayprobe/gpu.h"

#include "kits/trace/subtree.h"

enum { RPB_MOST_CHANGES = 64 };

typedef struct rpb_canvas {
    uint32_t capacity, block_count; // The room for instances, and for subtrees.
    uint32_t top_node_count, node_count;
    size_t float_count, size;
    rpb_box *items; // For building the top tree. The rest follow it in one allocation of `size`.
    float *floats;
    rpb_key *keys;
    uint32_t *first_primitives;
    uint32_t *rewritten; // A bit for each slot.
} rpb_canvas;

// Makes one of zeros but for its header, all of it marked as rewritten; or gives RPB_ERROR_LIMIT.
rpb_status rpb_canvas_create(size_t capacity, size_t block_count, const rpb_allocator *allocator,
                             rpb_canvas *canvas);
void rpb_canvas_destroy(rpb_canvas *canvas, const rpb_allocator *allocator);

static inline rpb_packed_node *rpb_canvas_node(const rpb_canvas *canvas, size_t node)
{
    return (rpb_packed_node *)(canvas->floats + RPB_SLOT_FLOATS) + node;
}

static inline float *rpb_canvas_record(const rpb_canvas *canvas, size_t record)
{
    return (float *)rpb_canvas_node(canvas, canvas->node_count) + RPB_RECORD_FLOATS * record;
}

// The first node and the first record of a block.
static inline uint32_t rpb_block_node(const rpb_canvas *canvas, uint32_t block)
{
    return canvas->top_node_count + RPB_NODES_A_BLOCK * block;
}

static inline uint32_t rpb_block_record(const rpb_canvas *canvas, uint32_t block)
{
    return canvas->capacity + RPB_RECORDS_A_BLOCK * block;
}

// These take whole slots of the canvas. Writing marks them only if they differ.
void rpb_canvas_mark(rpb_canvas *canvas, const void *first, size_t float_count);
void rpb_canvas_clear(rpb_canvas *canvas, void *first, size_t float_count);
void rpb_canvas_write(rpb_canvas *canvas, void *first, const void *floats, size_t float_count);

// Copies a subtree to `block` from its draft or, if it has none, from where it is in `old`.
void rpb_canvas_put_subtree(rpb_canvas *canvas, const rpb_canvas *old, rpb_subtree *subtree,
                            uint32_t block);
void rpb_canvas_clear_subtree(rpb_canvas *canvas, const rpb_subtree *subtree);

// Turns the marks into ranges in order, and returns how many there are.
size_t rpb_canvas_take_changes(rpb_canvas *canvas, rpb_packed_range changes[RPB_MOST_CHANGES]);
