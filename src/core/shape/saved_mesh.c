// Saves a mesh with its tree.
//
// After the counts of triangles, leaves and nodes comes the root. A node is a word with four bits
// for each lane, then its leaves, then its nodes. A leaf is its triangles' numbers, then their
// corners. No offset, box or flag is stored, so the bytes cannot get one wrong, or make a cycle.
#include "core/base/memory.h"
#include "core/shape/mesh.h"
#include "core/shape/saved_types.h"

// A lane's bits are 0 for no child, the size of a leaf, or NODE.
enum { LANE_BITS = 4, NODE = RPB_LEAF_SIZE + 1 };

enum { TRIANGLE_SIZE = sizeof(uint32_t) + 3 * sizeof(rpb_vec3) };

static uint32_t lane_of(uint32_t lanes, uint32_t lane)
{
    return lanes >> lane * LANE_BITS & ((1u << LANE_BITS) - 1);
}

static uint32_t size_of(const rpb_leaf *leaf)
{
    uint32_t size = 1;
    while (size < RPB_LEAF_SIZE && leaf->triangles[size] != RPB_LANE_EMPTY)
        size++;
    return size;
}

static void save_leaf(const rpb_leaf *leaf, uint32_t size, rpb_writer *writer)
{
    uint32_t numbers[RPB_LEAF_SIZE];
    rpb_vec3 corners[3 * RPB_LEAF_SIZE];
    for (uint32_t i = 0; i < 3 * size; i++) {
        numbers[i / 3] = leaf->triangles[i / 3] & ~RPB_LANE_IDLE;
        corners[i] = rpb_leaf_corner(leaf, i / 3, (int)(i % 3));
    }
    rpb_write_bytes(writer, numbers, size * sizeof *numbers);
    rpb_write_bytes(writer, corners, size * (3 * sizeof *corners));
}

// It recurses no deeper than the tree is tall.
static void save_node(const char *data, rpb_ref ref, rpb_writer *writer)
{
    const rpb_ref *children = ((const rpb_node *)(data + rpb_ref_offset(ref)))->children;
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        const void *child = data + rpb_ref_offset(children[lane]);
        rpb_step step = rpb_ref_step(children[lane]);
        if (step != RPB_STEP_NONE)
            lanes |= (step == RPB_STEP_LEAF ? size_of(child) : NODE) << lane * LANE_BITS;
    }
    rpb_write_word(writer, lanes);
    for (uint32_t turn = 0; turn < 2 * RPB_NODE_WIDTH; turn++) {
        uint32_t lane = turn % RPB_NODE_WIDTH, kind = lane_of(lanes, lane);
        if (kind == 0 || (kind == NODE) != (turn >= RPB_NODE_WIDTH)) continue;
        if (kind == NODE) {
            save_node(data, children[lane], writer);
        } else {
            save_leaf((const rpb_leaf *)(data + rpb_ref_offset(children[lane])), kind, writer);
        }
    }
}

static uint64_t tree_size(uint64_t triangle_count, uint64_t node_count)
{
    return triangle_count * TRIANGLE_SIZE + node_count * sizeof(uint32_t);
}

void rpb_save_mesh(const rpb_shape *shape, rpb_writer *writer)
{
    size_t nodes_size = shape->memory - RPB_SHAPE_HEADER_SIZE - rpb_ref_offset(shape->root);
    uint32_t node_count = (uint32_t)(nodes_size / sizeof(rpb_node));
    rpb_write_word(writer, shape->triangle_count);
    rpb_write_word(writer, (uint32_t)rpb_mesh_leaf_count(shape));
    rpb_write_word(writer, node_count);
    if (!writer->bytes) writer->size += tree_size(shape->triangle_count, node_count);
    if (writer->bytes && !shape->is_empty) save_node(shape->data, shape->root, writer);
}

typedef struct loader {
    rpb_reader *reader;
    char *data;
    size_t next_leaf, leaves_end, next_node, nodes_end; // Offsets in the data.
    uint8_t *is_seen;                                   // A bit for each triangle.
    uint32_t triangle_count, seen_count;
} loader;

// These two give the tight box around what they made, or return RPB_NO_REF for bad bytes.
static rpb_ref load_leaf(loader *l, uint32_t size, rpb_box *box)
{
    const uint32_t *numbers = rpb_read_items(l->reader, size, TRIANGLE_SIZE);
    if (!numbers || l->next_leaf == l->leaves_end) return RPB_NO_REF;
    rpb_leaf *leaf = (rpb_leaf *)(l->data + l->next_leaf);
    uint32_t places[RPB_LEAF_SIZE];
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++)
        places[lane] = lane < size ? lane : RPB_LANE_EMPTY;
    if (!rpb_leaf_fill(leaf, &(rpb_mesh_desc){.vertices = numbers + size}, places))
        return RPB_NO_REF;
    for (uint32_t lane = 0; lane < size; lane++) {
        uint32_t number = numbers[lane];
        if (number >= l->triangle_count || l->is_seen[number / 8] >> number % 8 & 1)
            return RPB_NO_REF;
        l->is_seen[number / 8] |= (uint8_t)(1u << number % 8);
        leaf->triangles[lane] = number | (leaf->triangles[lane] & RPB_LANE_IDLE);
    }
    l->seen_count += size;
    float planes[3][2][RPB_LEAF_SIZE];
    rpb_leaf_boxes(leaf, planes);
    *box = rpb_planes_bounds(planes);
    l->next_leaf += sizeof *leaf;
    return rpb_ref_make(l->next_leaf - sizeof *leaf, RPB_STEP_LEAF);
}

static rpb_ref load_node(loader *l, uint32_t depth, rpb_box *whole)
{
    uint32_t lanes = rpb_read_word(l->reader);
    size_t offset = l->next_node;
    if (lanes == 0 || depth == RPB_MESH_MAX_HEIGHT || offset == l->nodes_end) return RPB_NO_REF;
    rpb_node *node = (rpb_node *)(l->data + offset);
    l->next_node += sizeof *node;
    rpb_node_clear(node);
    *whole = rpb_box_empty();
    for (uint32_t turn = 0; turn < 2 * RPB_NODE_WIDTH; turn++) {
        uint32_t lane = turn % RPB_NODE_WIDTH, kind = lane_of(lanes, lane);
        if (kind > NODE) return RPB_NO_REF;
        if (kind == 0 || (kind == NODE) != (turn >= RPB_NODE_WIDTH)) continue;
        rpb_box box;
        rpb_ref child = kind == NODE ? load_node(l, depth + 1, &box) : load_leaf(l, kind, &box);
        if (child == RPB_NO_REF) return RPB_NO_REF;
        node->children[lane] = child;
        rpb_node_set_box(node, lane, rpb_box_pad(box));
        *whole = rpb_box_join(*whole, box);
    }
    rpb_node_sort(node);
    return rpb_ref_make(offset, RPB_STEP_NODE);
}

static rpb_status load_tree(loader *l, rpb_shape *shape)
{
    size_t seen_size = l->triangle_count / 8 + 1;
    l->is_seen = rpb_allocate(&shape->allocator, seen_size, 1);
    if (!l->is_seen) return RPB_ERROR_OUT_OF_MEMORY;
    memset(l->is_seen, 0, seen_size);
    rpb_box bounds;
    shape->root = load_node(l, 0, &bounds);
    rpb_release(&shape->allocator, l->is_seen, seen_size, 1);
    if (shape->root == RPB_NO_REF || l->seen_count != l->triangle_count ||
        l->next_leaf != l->leaves_end || l->next_node != l->nodes_end)
        return RPB_ERROR_FORMAT;
    shape->triangle_count = l->triangle_count;
    rpb_mesh_set_bounds(shape, bounds);
    return RPB_OK;
}

rpb_status rpb_load_mesh(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape)
{
    uint32_t triangle_count = rpb_read_word(reader);
    uint64_t leaf_count = rpb_read_word(reader), node_count = rpb_read_word(reader);
    uint64_t leaves_size = leaf_count * sizeof(rpb_leaf);
    uint64_t size = leaves_size + node_count * sizeof(rpb_node);
    if (triangle_count > RPB_MAX_TRIANGLES || leaf_count > triangle_count || size > RPB_REF_RANGE ||
        tree_size(triangle_count, node_count) > reader->left)
        return RPB_ERROR_FORMAT;
    if (triangle_count == 0) return rpb_shape_mesh(&(rpb_mesh_desc){.allocator = allocator}, shape);

    rpb_status status = rpb_shape_create_version(&rpb_mesh_class, allocator, size, NULL, shape);
    if (status != RPB_OK) return status;
    loader l = {.reader = reader,
                .data = (*shape)->data,
                .leaves_end = (size_t)leaves_size,
                .next_node = (size_t)leaves_size,
                .nodes_end = (size_t)size,
                .triangle_count = triangle_count};
    return load_tree(&l, *shape);
}
