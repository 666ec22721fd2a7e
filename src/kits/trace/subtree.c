// Builds a shape's subtree, and tells which instances can share one.
#include "kits/trace/subtree.h"

#include "core/base/memory.h"
#include "kits/trace/primitives.h"
#include "kits/trace/tessellate.h"

// A surface's name makes no difference.
enum { SURFACE_BYTES = offsetof(rpb_model_surface, color) + 3 * sizeof(float) };

// FNV-1a.
static uint32_t hash_bytes(uint32_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
    return hash;
}

uint32_t rpb_subtree_key_hash(const rpb_subtree_key *key)
{
    uint32_t hash = hash_bytes(2166136261u, &key->applied, sizeof key->applied);
    for (size_t i = 0; i < key->surface_count; i++)
        hash = hash_bytes(hash, &key->surfaces[i], SURFACE_BYTES);
    return hash_bytes(hash, &key->shape, sizeof key->shape);
}

bool rpb_subtree_keys_equal(const rpb_subtree_key *a, const rpb_subtree_key *b)
{
    if (a->shape != b->shape || a->surface_count != b->surface_count ||
        a->tolerance != b->tolerance || memcmp(&a->applied, &b->applied, sizeof a->applied) != 0)
        return false;
    for (size_t i = 0; i < a->surface_count && a->surfaces != b->surfaces; i++)
        if (memcmp(&a->surfaces[i], &b->surfaces[i], SURFACE_BYTES) != 0) return false;
    return true;
}

static size_t draft_size(const rpb_subtree *subtree)
{
    return (size_t)RPB_NODE_FLOATS * subtree->node_count +
           (size_t)RPB_RECORD_FLOATS * subtree->record_count;
}

// A triangle whose first two corners are one, as at a height field's hole, is left out. Others with
// no area stay, since they may stitch a T-junction.
static uint32_t list_items(const rpb_subtree_key *key, rpb_triangles *triangles, rpb_box *items)
{
    uint32_t count = 0;
    bool is_applied = !rpb_is_translation(&key->applied);
    for (uint32_t i = 0; i < triangles->count; i++) {
        rpb_vec3 *corners = &triangles->corners[3 * (size_t)i];
        rpb_bounds bounds = rpb_empty_bounds();
        bool is_finite = true;
        for (int k = 0; k < 3; k++) {
            if (is_applied) corners[k] = rpb_transform_point(&key->applied, corners[k]);
            is_finite &= rpb_vec3_is_finite(corners[k]);
            rpb_bounds_include(&bounds, corners[k]);
        }
        if (is_finite && !rpb_vec3_equal(corners[0], corners[1]))
            items[count++] = rpb_bounds_item(&bounds, i);
    }
    return count;
}

static void put_triangle(const rpb_subtree_key *key, const rpb_triangles *triangles,
                         uint32_t number, float *to)
{
    enum { OWN_ALBEDO = 4 * RPB_SLOT_FLOATS + 3 };
    const rpb_model_surface *surface = rpb_find_surface(key->surfaces, key->surface_count, number);
    rpb_gpu_primitive triangle = {.type = RPB_OCCLUDER_TRIANGLE};
    rpb_material material = {0};
    memcpy(triangle.points, &triangles->corners[3 * (size_t)number], sizeof triangle.points);
    if (surface) memcpy(&material.albedo, surface->color, sizeof material.albedo);
    rpb_put_primitive(to, &triangle, &material, number);
    to[OWN_ALBEDO] = surface ? 1 : 0;
}

static rpb_status write_draft(rpb_subtree *subtree, rpb_triangles *triangles, size_t most_records,
                              const rpb_allocator *allocator)
{
    rpb_box *items = rpb_allocate(allocator, triangles->count, sizeof *items);
    uint32_t count = items ? list_items(&subtree->key, triangles, items) : 0;
    rpb_status status = count > most_records ? RPB_ERROR_LIMIT : RPB_ERROR_OUT_OF_MEMORY;
    rpb_packed_node *nodes = items && count <= most_records
                                 ? rpb_allocate(allocator, 2 * (size_t)count, sizeof *nodes)
                                 : NULL;
    if (nodes) {
        subtree->record_count = count;
        subtree->node_count = rpb_write_tree(items, count, RPB_PACKED_LEAF_SHIFT, nodes);
        subtree->draft = rpb_allocate(allocator, draft_size(subtree), sizeof(float));
    }
    if (nodes && subtree->draft) {
        if (count > 0) subtree->bounds = (rpb_bounds){nodes->min, nodes->max};
        memcpy(subtree->draft, nodes, subtree->node_count * sizeof *nodes);
        float *to = subtree->draft + (size_t)RPB_NODE_FLOATS * subtree->node_count;
        for (uint32_t i = 0; i < count; i++, to += RPB_RECORD_FLOATS)
            put_triangle(&subtree->key, triangles, rpb_item_number(&items[i]), to);
        uint32_t for_nodes = (subtree->node_count + RPB_NODES_A_BLOCK - 1) / RPB_NODES_A_BLOCK;
        uint32_t for_records = (count + RPB_RECORDS_A_BLOCK - 1) / RPB_RECORDS_A_BLOCK;
        subtree->block_count = for_nodes > for_records ? for_nodes : for_records;
        status = RPB_OK;
    }
    rpb_release(allocator, nodes, 2 * (size_t)count, sizeof *nodes);
    rpb_release(allocator, items, triangles->count, sizeof *items);
    return status;
}

// The surfaces follow it in the same allocation.
static size_t size_with(size_t surface_count)
{
    size_t size = sizeof(rpb_subtree) + surface_count * sizeof(rpb_model_surface);
    return (size + _Alignof(rpb_subtree) - 1) / _Alignof(rpb_subtree) * _Alignof(rpb_subtree);
}

rpb_status rpb_subtree_create(const rpb_subtree_key *key, size_t most_records,
                              const rpb_allocator *allocator, rpb_subtree **subtree)
{
    *subtree = NULL;
    if (rpb_has_more_triangles(key->shape, most_records)) return RPB_ERROR_LIMIT;
    rpb_subtree *made = rpb_allocate(allocator, 1, size_with(key->surface_count));
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    *made = (rpb_subtree){.key = *key};
    rpb_shape_retain(key->shape);
    if (key->surface_count > 0)
        made->key.surfaces =
            memcpy(made + 1, key->surfaces, key->surface_count * sizeof *key->surfaces);

    rpb_triangles triangles;
    rpb_status status = rpb_tessellate(key->shape, key->tolerance, allocator, &triangles);
    if (status == RPB_OK) status = write_draft(made, &triangles, most_records, allocator);
    rpb_triangles_release(&triangles, allocator);
    if (status == RPB_OK)
        *subtree = made;
    else
        rpb_subtree_destroy(made, allocator);
    return status;
}

void rpb_subtree_drop_draft(rpb_subtree *subtree, const rpb_allocator *allocator)
{
    rpb_release(allocator, subtree->draft, draft_size(subtree), sizeof(float));
    subtree->draft = NULL;
}

void rpb_subtree_destroy(rpb_subtree *subtree, const rpb_allocator *allocator)
{
    rpb_subtree_drop_draft(subtree, allocator);
    rpb_shape_release(subtree->key.shape);
    rpb_release(allocator, subtree, 1, size_with(subtree->key.surface_count));
}
