// Writes the packed scene: a binary tree with escape links, and records in the order of its leaves.
#include "rayprobe/gpu.h"

#include "core/base/memory.h"
#include "core/bvh/split.h"
#include "kits/trace/primitives.h"

// Below MOST_FREE_DEPTH, splits are even, so that the recursion is bounded.
enum { LEAF_SHIFT = 2, MOST_FREE_DEPTH = 48, NODE_FLOATS = 12, HEADER_FLOATS = 4 };

typedef struct packed_node {
    rpb_box box;
    uint32_t start, count, escape;
} packed_node;

typedef struct packer {
    const rpb_tracer *tracer;
    rpb_primitives primitives;
    rpb_box *items;     // One for each primitive; they end in the order of the leaves.
    packed_node *nodes; // A tree has fewer than twice as many as it has primitives.
    uint32_t node_count;
} packer;

static rpb_box build(packer *p, uint32_t start, uint32_t count, uint32_t depth)
{
    packed_node *node = &p->nodes[p->node_count++];
    rpb_box *items = p->items + start;
    *node = (packed_node){.box = rpb_box_empty()};
    if (count <= 1u << LEAF_SHIFT) {
        node->start = start;
        node->count = count;
        for (uint32_t i = 0; i < count; i++)
            node->box = rpb_box_join(node->box, items[i]);
    } else {
        uint32_t first = depth < MOST_FREE_DEPTH ? rpb_split_cheapest(items, count, LEAF_SHIFT) : 0;
        if (first == 0) first = rpb_split_evenly(items, count, LEAF_SHIFT);
        rpb_box left = build(p, start, first, depth + 1);
        node->box = rpb_box_join(left, build(p, start + first, count - first, depth + 1));
    }
    node->escape = p->node_count;
    return node->box;
}

static float *put_corner(float *to, rpb_f4 corner, uint32_t number)
{
    rpb_f4_store(to, corner);
    to[3] = (float)number;
    return to + 4;
}

static float *put_record(const packer *p, uint32_t number, float *to)
{
    const rpb_gpu_primitive *primitive = &p->primitives.items[number];
    const rpb_vec3 zero = {0, 0, 0}, *points = primitive->points;
    rpb_material material =
        rpb_occluder_material(&p->tracer->occluders[primitive->occluder], primitive->triangle);
    rpb_vec3 first = zero, second = zero;
    if (primitive->type == RPB_OCCLUDER_SPHERE) first = points[0], second.x = primitive->radius;
    if (primitive->type == RPB_OCCLUDER_BOX)
        first = primitive->bounds.min, second = primitive->bounds.max;

    size_t step = primitive->type == RPB_OCCLUDER_TRIANGLE; // The others repeat their first point.
    to = rpb_put_slot(to, first, (float)primitive->type);
    to = rpb_put_slot(to, second, (float)material.kind);
    to = rpb_put_slot(to, points[0], (float)number);
    to = rpb_put_slot(to, points[step], 0);
    to = rpb_put_slot(to, points[2 * step], 0);
    to = rpb_put_slot(to, material.albedo, material.specular);
    to = rpb_put_slot(to, material.emissive, material.shininess);
    return rpb_put_slot(to, zero, 0);
}

static void write_scene(const packer *p, float *to)
{
    size_t count = p->primitives.count;
    to = rpb_put_slot(
        to, (rpb_vec3){(float)p->node_count, (float)count, (float)(1 + 3 * p->node_count)}, 0);
    if (count == 0) rpb_put_slot(to, (rpb_vec3){0, 0, 0}, 0);
    for (const packed_node *node = p->nodes; node < p->nodes + p->node_count; node++) {
        to = put_corner(to, node->box.min, node->start);
        to = put_corner(to, node->box.max, node->count);
        to = rpb_put_slot(to, (rpb_vec3){(float)node->escape, 0, 0}, 0);
    }
    for (size_t i = 0; i < count; i++)
        to = put_record(p, rpb_item_number(&p->items[i]), to);
}

// Within 2^27 floats, every count and index is below 2^24, and so is exact as a float.
static rpb_status build_and_write(packer *p, rpb_packed *packed, const char **reason)
{
    uint32_t count = (uint32_t)p->primitives.count;
    for (uint32_t i = 0; i < count; i++) {
        rpb_vec3 min = p->primitives.items[i].bounds.min, max = p->primitives.items[i].bounds.max;
        p->items[i] = rpb_item(
            (rpb_box){rpb_f4_set(min.x, min.y, min.z, 0), rpb_f4_set(max.x, max.y, max.z, 0)}, i);
    }
    if (count > 0) build(p, 0, count, 0);
    size_t size =
        HEADER_FLOATS + (size_t)NODE_FLOATS * p->node_count + (size_t)RPB_RECORD_FLOATS * count;
    if (count == 0) size += HEADER_FLOATS;
    if (size > RPB_MOST_PACKED_FLOATS) {
        *reason = RPB_TOO_MANY_FLOATS;
        return RPB_ERROR_LIMIT;
    }
    float *floats = rpb_allocate(&packed->allocator, size, sizeof *floats);
    if (!floats) return RPB_ERROR_OUT_OF_MEMORY;
    write_scene(p, floats);
    packed->floats = floats;
    packed->float_count = size;
    return RPB_OK;
}

static rpb_status pack(const rpb_tracer *tracer, double tolerance, rpb_packed *packed,
                       const char **reason)
{
    const rpb_allocator *allocator = &tracer->allocator;
    uint32_t *firsts = rpb_allocate(allocator, tracer->count + 1, sizeof *firsts);
    *packed = (rpb_packed){
        .first_primitives = firsts, .occluder_count = tracer->count, .allocator = *allocator};
    packer p = {.tracer = tracer};
    rpb_status status = firsts
                            ? rpb_list_primitives(tracer, tolerance, &p.primitives, firsts, reason)
                            : RPB_ERROR_OUT_OF_MEMORY;
    size_t count = p.primitives.count;
    if (status == RPB_OK) {
        p.items = rpb_allocate(allocator, count, sizeof *p.items);
        p.nodes = rpb_allocate(allocator, 2 * count, sizeof *p.nodes);
        status = p.items && p.nodes ? build_and_write(&p, packed, reason) : RPB_ERROR_OUT_OF_MEMORY;
    }
    rpb_release(allocator, p.items, count, sizeof *p.items);
    rpb_release(allocator, p.nodes, 2 * count, sizeof *p.nodes);
    rpb_release(allocator, p.primitives.items, p.primitives.capacity, sizeof *p.primitives.items);
    if (status != RPB_OK) rpb_packed_destroy(packed);
    return status;
}

rpb_status rpb_tracer_pack(const rpb_tracer *tracer, const rpb_pack_options *options,
                           rpb_packed *packed, const char **reason)
{
    const rpb_pack_options defaults = {0};
    const char *cause = NULL;
    if (!options) options = &defaults;
    if (packed) *packed = (rpb_packed){0};
    rpb_status status = tracer && packed ? RPB_OK : RPB_ERROR_NULL;
    float tolerance = status == RPB_OK && options->tolerance != 0 ? options->tolerance : 0.003f;
    if (!(tolerance >= 1e-5f && tolerance <= 0.25f)) {
        status = RPB_ERROR_ARGUMENT;
        cause = "the tolerance must be from 0.00001 to 0.25";
    }
    if (status == RPB_OK) status = pack(tracer, tolerance, packed, &cause);
    if (reason) *reason = cause || status == RPB_OK ? cause : rpb_status_text(status);
    return status;
}

void rpb_packed_destroy(rpb_packed *packed)
{
    if (!packed) return;
    rpb_release(&packed->allocator, packed->floats, packed->float_count, sizeof(float));
    rpb_release(&packed->allocator, packed->first_primitives, packed->occluder_count + 1,
                sizeof(uint32_t));
    *packed = (rpb_packed){0};
}
