// Writes one tree over all of a tracer's primitives, and their records in the order of its leaves.
#include "kits/trace/flattened.h"

#include "core/base/memory.h"
#include "kits/trace/primitives.h"

typedef struct packer {
    const rpb_tracer *tracer;
    rpb_primitives primitives;
    rpb_box *items; // One for each primitive; they end in the order of the leaves.
    rpb_packed_node *nodes;
    uint32_t node_count;
} packer;

static void write_scene(const packer *p, float *to)
{
    size_t count = p->primitives.count;
    to = rpb_put_slot(
        to, (rpb_vec3){(float)p->node_count, (float)count, (float)(1 + 3 * p->node_count)}, 0);
    if (count == 0) rpb_put_slot(to, (rpb_vec3){0, 0, 0}, 0);
    memcpy(to, p->nodes, p->node_count * sizeof *p->nodes);
    to += (size_t)RPB_NODE_FLOATS * p->node_count;
    for (size_t i = 0; i < count; i++, to += RPB_RECORD_FLOATS) {
        uint32_t number = rpb_item_number(&p->items[i]);
        const rpb_gpu_primitive *primitive = &p->primitives.items[number];
        rpb_material material =
            rpb_occluder_material(&p->tracer->occluders[primitive->occluder], primitive->triangle);
        rpb_put_primitive(to, primitive, &material, number);
    }
}

static rpb_status build_and_write(packer *p, rpb_packed *packed)
{
    uint32_t count = (uint32_t)p->primitives.count;
    for (uint32_t i = 0; i < count; i++)
        p->items[i] = rpb_bounds_item(&p->primitives.items[i].bounds, i);
    p->node_count = rpb_write_tree(p->items, count, RPB_PACKED_LEAF_SHIFT, p->nodes);
    size_t size = RPB_SLOT_FLOATS + (size_t)RPB_NODE_FLOATS * p->node_count +
                  (size_t)RPB_RECORD_FLOATS * count;
    if (count == 0) size += RPB_SLOT_FLOATS;
    if (size > RPB_MOST_PACKED_FLOATS) return RPB_ERROR_LIMIT;
    float *floats = rpb_allocate(&packed->allocator, size, sizeof *floats);
    if (!floats) return RPB_ERROR_OUT_OF_MEMORY;
    write_scene(p, floats);
    packed->floats = floats;
    packed->float_count = size;
    return RPB_OK;
}

rpb_status rpb_pack_flattened(const rpb_tracer *tracer, double tolerance, rpb_packed *packed,
                              const char **reason)
{
    const rpb_allocator *allocator = &packed->allocator;
    uint32_t *firsts = rpb_allocate(allocator, tracer->count + 1, sizeof *firsts);
    if (!firsts) return RPB_ERROR_OUT_OF_MEMORY;
    packed->first_primitives = firsts;
    packed->occluder_count = tracer->count;
    packer p = {.tracer = tracer};
    rpb_status status =
        rpb_list_primitives(tracer, tolerance, allocator, &p.primitives, firsts, reason);
    size_t count = p.primitives.count;
    if (status == RPB_OK) {
        p.items = rpb_allocate(allocator, count, sizeof *p.items);
        p.nodes = rpb_allocate(allocator, 2 * count, sizeof *p.nodes);
        status = p.items && p.nodes ? build_and_write(&p, packed) : RPB_ERROR_OUT_OF_MEMORY;
    }
    rpb_release(allocator, p.items, count, sizeof *p.items);
    rpb_release(allocator, p.nodes, 2 * count, sizeof *p.nodes);
    rpb_release(allocator, p.primitives.items, p.primitives.capacity, sizeof *p.primitives.items);
    if (status == RPB_ERROR_LIMIT && !*reason)
        *reason = RPB_TOO_MANY_FLOATS "; try is_instanced, which stores each shape once";
    return status;
}
