// Lays out an instanced scene's floats, and keeps track of those that change.
#include "kits/trace/canvas.h"

#include "core/base/memory.h"

// One more upload costs more than this many floats do.
enum { WORD_BITS = 32, LEAST_GAP = 16 };

static size_t word_count(const rpb_canvas *canvas)
{
    return canvas->float_count / RPB_SLOT_FLOATS / WORD_BITS + 1;
}

rpb_status rpb_canvas_create(size_t capacity, size_t block_count, const rpb_allocator *allocator,
                             rpb_canvas *canvas)
{
    uint64_t top_nodes = capacity ? 2 * (uint64_t)capacity - 1 : 0;
    uint64_t nodes = top_nodes + RPB_NODES_A_BLOCK * (uint64_t)block_count;
    uint64_t records = capacity + RPB_RECORDS_A_BLOCK * (uint64_t)block_count;
    uint64_t floats = RPB_SLOT_FLOATS + RPB_NODE_FLOATS * nodes + RPB_RECORD_FLOATS * records;
    if (capacity == 0) floats += RPB_SLOT_FLOATS;
    if (floats > RPB_MOST_PACKED_FLOATS) return RPB_ERROR_LIMIT;

    *canvas = (rpb_canvas){.capacity = (uint32_t)capacity,
                           .block_count = (uint32_t)block_count,
                           .top_node_count = (uint32_t)top_nodes,
                           .node_count = (uint32_t)nodes,
                           .float_count = (size_t)floats};
    size_t bytes = capacity * (sizeof(rpb_box) + sizeof(rpb_key)) +
                   (canvas->float_count + capacity + 1 + word_count(canvas)) * sizeof(float);
    canvas->size = bytes / sizeof(rpb_box) + 1;
    canvas->items = rpb_allocate(allocator, canvas->size, sizeof(rpb_box));
    if (!canvas->items) return RPB_ERROR_OUT_OF_MEMORY;
    memset(canvas->items, 0, bytes);
    canvas->floats = (float *)(canvas->items + capacity);
    canvas->keys = (rpb_key *)(canvas->floats + floats);
    canvas->first_primitives = (uint32_t *)(canvas->keys + capacity);
    canvas->rewritten = canvas->first_primitives + capacity + 1;
    for (uint32_t i = 0; i <= capacity; i++)
        canvas->first_primitives[i] = i;
    canvas->floats[0] = (float)canvas->node_count;
    canvas->floats[1] = (float)(uint32_t)records;
    canvas->floats[2] = (float)(1 + 3 * canvas->node_count);
    rpb_canvas_mark(canvas, canvas->floats, canvas->float_count);
    return RPB_OK;
}

void rpb_canvas_destroy(rpb_canvas *canvas, const rpb_allocator *allocator)
{
    rpb_release(allocator, canvas->items, canvas->size, sizeof(rpb_box));
}

void rpb_canvas_mark(rpb_canvas *canvas, const void *first, size_t float_count)
{
    size_t slot = (size_t)((const float *)first - canvas->floats) / RPB_SLOT_FLOATS;
    for (size_t end = slot + float_count / RPB_SLOT_FLOATS; slot < end; slot++)
        canvas->rewritten[slot / WORD_BITS] |= 1u << slot % WORD_BITS;
}

void rpb_canvas_clear(rpb_canvas *canvas, void *first, size_t float_count)
{
    rpb_canvas_mark(canvas, memset(first, 0, float_count * sizeof(float)), float_count);
}

void rpb_canvas_write(rpb_canvas *canvas, void *first, const void *floats, size_t float_count)
{
    size_t size = float_count * sizeof(float);
    if (memcmp(first, floats, size) != 0)
        rpb_canvas_mark(canvas, memcpy(first, floats, size), float_count);
}

void rpb_canvas_put_subtree(rpb_canvas *canvas, const rpb_canvas *old, rpb_subtree *subtree,
                            uint32_t block)
{
    const rpb_packed_node *nodes = (const rpb_packed_node *)subtree->draft;
    uint32_t old_root = nodes ? 0 : rpb_block_node(old, subtree->first_block);
    uint32_t old_start = nodes ? 0 : rpb_block_record(old, subtree->first_block);
    const void *records =
        nodes ? (const void *)(nodes + subtree->node_count) : rpb_canvas_record(old, old_start);
    if (!nodes) nodes = rpb_canvas_node(old, old_root);

    uint32_t root = rpb_block_node(canvas, block), start = rpb_block_record(canvas, block);
    for (uint32_t i = 0; i < subtree->node_count; i++) {
        rpb_packed_node node = nodes[i];
        node.escape += (float)root - (float)old_root;
        if (node.count > 0) node.start += (float)start - (float)old_start;
        rpb_canvas_write(canvas, rpb_canvas_node(canvas, root + i), &node, RPB_NODE_FLOATS);
    }
    rpb_canvas_write(canvas, rpb_canvas_record(canvas, start), records,
                     (size_t)RPB_RECORD_FLOATS * subtree->record_count);
    subtree->first_block = block;
}

void rpb_canvas_clear_subtree(rpb_canvas *canvas, const rpb_subtree *subtree)
{
    uint32_t block = subtree->first_block;
    rpb_canvas_clear(canvas, rpb_canvas_node(canvas, rpb_block_node(canvas, block)),
                     (size_t)RPB_NODE_FLOATS * subtree->node_count);
    rpb_canvas_clear(canvas, rpb_canvas_record(canvas, rpb_block_record(canvas, block)),
                     (size_t)RPB_RECORD_FLOATS * subtree->record_count);
}

// Adds a range to the end of a list, as part of the last one if that ends within `gap` of it.
static size_t append(rpb_packed_range *ranges, size_t count, rpb_packed_range range, size_t gap)
{
    if (count > 0) {
        rpb_packed_range *last = &ranges[count - 1];
        size_t ahead = range.first_float - last->first_float;
        if (ahead - last->float_count <= gap) {
            last->float_count = ahead + range.float_count;
            return count;
        }
    }
    ranges[count] = range;
    return count + 1;
}

size_t rpb_canvas_take_changes(rpb_canvas *canvas, rpb_packed_range changes[RPB_MOST_CHANGES])
{
    size_t count = 0, gap = LEAST_GAP;
    for (size_t word = 0, words = word_count(canvas); word < words; word++) {
        for (uint32_t *bits = &canvas->rewritten[word]; *bits; *bits &= *bits - 1) {
            while (count == RPB_MOST_CHANGES) {
                gap *= 2;
                count = 0;
                for (size_t i = 0; i < RPB_MOST_CHANGES; i++)
                    count = append(changes, count, changes[i], gap);
            }
            size_t first = RPB_SLOT_FLOATS * (word * WORD_BITS + rpb_lowest_bit(*bits));
            count = append(changes, count, (rpb_packed_range){first, RPB_SLOT_FLOATS}, gap);
        }
    }
    return count;
}
