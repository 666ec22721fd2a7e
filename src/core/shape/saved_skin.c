// Saves a skin as its description, in which each corner is a vertex, and then its pose. Its tree is
// built afresh.
#include "core/shape/saved_types.h"
#include "core/shape/skin.h"

typedef struct counts {
    uint32_t triangles, influences_per_corner, bindings, is_mirrored;
    uint32_t has_pose, pose_joints;
} counts;

// Where a corner is stored, by its number in the description.
typedef struct corner {
    const rpb_skin_leaf *leaf;
    uint32_t lane, index;
} corner;

static corner find_corner(const rpb_skin_tree *tree, uint32_t number)
{
    uint32_t place = rpb_skin_places(tree)[number / 3], index = number % 3;
    return (corner){rpb_skin_item(tree, rpb_skin_leaf_refs(tree)[place / RPB_LEAF_SIZE]),
                    place % RPB_LEAF_SIZE, tree->is_mirrored ? (3 - index) % 3 : index};
}

// Writes a corner's influences, and then zeros up to `room` of them. Returns how many it has.
static uint32_t save_influences(corner c, uint32_t room, rpb_writer *writer)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < c.leaf->joint_count; i++) {
        const rpb_joint_weights *joint = &c.leaf->joints[i];
        rpb_model_influence influence = {joint->binding, joint->at[c.index][c.lane]};
        if (influence.weight == 0) continue;
        rpb_write_bytes(writer, &influence, sizeof influence);
        count++;
    }
    for (uint32_t i = count; i < room; i++)
        rpb_write_bytes(writer, &(rpb_model_influence){0}, sizeof(rpb_model_influence));
    return count;
}

static void save_rows(const rpb_rows *rows, rpb_writer *writer)
{
    rpb_transform transform = rpb_rows_transform(rows);
    rpb_write_bytes(writer, &transform, sizeof transform);
}

void rpb_save_skin(const rpb_shape *shape, rpb_writer *writer)
{
    const rpb_skin_way *way = rpb_shape_way(shape);
    const rpb_skin *skin = rpb_skin_of(way ? way->from : shape);
    const rpb_skin_tree *tree = skin->tree;
    const rpb_pose *pose = skin->pose;
    counts n = {tree->triangle_count,  1, tree->binding_count, tree->is_mirrored, pose != NULL,
                pose ? pose->count : 0};
    for (uint32_t i = 0; i < 3 * n.triangles; i++) {
        uint32_t count = save_influences(find_corner(tree, i), 0, &(rpb_writer){0});
        if (count > n.influences_per_corner) n.influences_per_corner = count;
    }
    rpb_write_bytes(writer, &n, sizeof n);
    for (uint32_t i = 0; i < 3 * n.triangles; i++) {
        corner c = find_corner(tree, i);
        rpb_vec3 vertex = rpb_leaf_corner(&c.leaf->bound, c.lane, (int)c.index);
        rpb_write_bytes(writer, &vertex, sizeof vertex);
    }
    for (uint32_t i = 0; i < 3 * n.triangles; i++)
        save_influences(find_corner(tree, i), n.influences_per_corner, writer);
    for (uint32_t i = 0; i < n.bindings; i++) {
        rpb_write_word(writer, rpb_skin_bindings(tree)[i].joint);
        save_rows(&rpb_skin_bindings(tree)[i].inverse_bind, writer);
    }
    for (uint32_t i = 0; i < n.pose_joints; i++)
        rpb_write_word(writer, pose->parents[i] == RPB_ROOT ? RPB_NO_JOINT : pose->parents[i]);
    for (uint32_t i = 0; i < n.pose_joints; i++)
        save_rows(&pose->placed[i], writer);
}

rpb_status rpb_load_skin(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape)
{
    counts n;
    rpb_read_bytes(reader, &n, sizeof n);
    if (n.triangles > RPB_MAX_TRIANGLES) return RPB_ERROR_FORMAT;
    uint32_t corners = 3 * n.triangles;
    rpb_skin_desc desc = {.mesh = {.allocator = allocator, .vertex_count = corners},
                          .influences_per_vertex = n.influences_per_corner,
                          .joint_count = n.bindings,
                          .is_mirrored = n.is_mirrored != 0};
    rpb_pose_desc posing = {.allocator = allocator, .joint_count = n.pose_joints};
    desc.mesh.vertices = rpb_read_items(reader, corners, sizeof(rpb_vec3));
    desc.influences = rpb_read_items(reader, (uint64_t)corners * n.influences_per_corner,
                                     sizeof *desc.influences);
    desc.joints = rpb_read_items(reader, n.bindings, sizeof *desc.joints);
    posing.parents = rpb_read_items(reader, n.pose_joints, sizeof *posing.parents);
    posing.transforms = rpb_read_items(reader, n.pose_joints, sizeof *posing.transforms);
    if (reader->has_failed) return RPB_ERROR_FORMAT;

    rpb_status status = rpb_skin_make(&desc, true, shape);
    if (status != RPB_OK || !n.has_pose) return status;
    rpb_shape *bound = *shape;
    rpb_pose *pose;
    status = rpb_pose_create(&posing, &pose);
    if (status != RPB_OK) return status;
    status = rpb_skin_pose(bound, pose, shape);
    rpb_pose_release(pose);
    rpb_shape_release(bound);
    return status;
}
