// Ties the passages of attached colliders to the skin that carries their pose, and bounds them.
#include "core/history/joints.h"

#include "core/base/memory.h"
#include "core/shape/skin.h"
#include "core/world/axes.h"
#include "core/world/figure.h"
#include "core/world/index.h"
#include "core/world/passage.h"
#include "core/world/place.h"

typedef struct tying {
    rpb_store *store;
    const rpb_record *skin;    // Its passage, which stays as it was if it jumped or does not blend.
    const rpb_record *carrier; // That skin in the later tick,
    const rpb_record *arrived; // and the part that is being tied.
    const rpb_pose *poses[2];  // At each end of the skin's passage.
    rpb_sway *sways;           // NULL if those are the same.
} tying;

static rpb_box box_under(const rpb_shape *shape, const rpb_transform *transform)
{
    rpb_record placed = {.shape = (rpb_shape *)shape};
    rpb_record_place(&placed, transform);
    return rpb_record_box(&placed);
}

// In the figure's space. A shape that is flat at a tick has no box there, so its bounds stand in.
static rpb_box box_of_way(const tying *t, const rpb_shape *shape, const rpb_transform joints[2])
{
    const rpb_attachment *attachment = rpb_attachment_of(shape);
    const rpb_shape outline = {.kind = t->skin->shape->kind,
                               .bounds = shape->bounds,
                               .reach = shape->reach,
                               .core_half_height = shape->core_half_height};
    rpb_box box = rpb_box_empty();
    for (int end = 0; end < 2; end++) {
        rpb_transform placed = rpb_transform_multiply(&joints[end], &attachment->offset);
        box = rpb_box_join(box, box_under(&outline, &placed));
    }
    if (!t->sways) return box;
    rpb_bounds own = rpb_box_bounds(box_under(&outline, &attachment->offset));
    float radius = rpb_saturate(rpb_length(rpb_bounds_extent(&own)));
    return rpb_box_pad(rpb_box_grow(box, rpb_sway_stray(&t->sways[attachment->joint], radius)));
}

// Takes a box through all the way of the figure.
static rpb_box carry_box(const rpb_record *skin, rpb_box box)
{
    rpb_shape carried = {
        .kind = skin->shape->kind, .bounds = rpb_box_bounds(box), .reach = FLT_MAX};
    rpb_record passage = {.shape = &carried, .before = skin->before, .transform = skin->transform};
    return rpb_passage_box(&passage, box_under(&carried, &skin->transform));
}

static bool tie_passage(void *context, rpb_ref ref, const rpb_record *record)
{
    const tying *t = context;
    if (!rpb_passage_blends(record) || !record->shape->is_attached || record->shape->is_empty)
        return true;
    const rpb_attachment *attachment = rpb_attachment_of(record->shape);
    rpb_transform joints[2], start, end;
    for (int i = 0; i < 2; i++)
        if (rpb_pose_get_joint(t->poses[i], attachment->joint, &joints[i]) != RPB_OK) return true;
    start = rpb_attachment_place(attachment, &t->skin->before, &joints[0]);
    if (!rpb_transforms_equal(&start, &record->before) ||
        !rpb_place_on_joint(t->carrier, record->shape, &end) ||
        !rpb_transforms_equal(&end, &t->arrived->transform))
        return true;

    rpb_record *passage = rpb_store_edit(t->store, ref);
    passage->is_tied = true;
    passage->carrier = t->skin;
    rpb_box way = carry_box(t->skin, box_of_way(t, passage->shape, joints));
    rpb_node_set_box(rpb_store_edit(t->store, passage->slot), rpb_slot_lane(passage->slot),
                     rpb_box_join(way, rpb_record_box(passage)));
    return true;
}

static bool tie_figure(rpb_world *changes, const rpb_world *later, const rpb_record *skin)
{
    size_t part_count;
    const rpb_record *first = rpb_first_skin(later, skin->id, &part_count);
    if (part_count < 2 || !first || first->part != skin->part) return true;

    const rpb_skin *data = rpb_skin_of(skin->shape);
    const rpb_allocator *allocator = &changes->store.allocator;
    tying t = {&changes->store, skin, first, NULL, {data->pose, data->pose}, NULL};
    const rpb_skin_way *way = rpb_way_of(data);
    if (way) {
        t.poses[0] = rpb_skin_of(way->from)->pose;
        t.poses[1] = rpb_skin_of(way->to)->pose;
        t.sways = rpb_allocate(allocator, t.poses[0]->count, sizeof *t.sways);
        if (!t.sways) return false;
        rpb_find_sways(t.poses[0], t.poses[1], t.sways);
    }
    for (rpb_parts parts = rpb_parts_of(later, skin->id); rpb_next_part(&parts);) {
        t.arrived = parts.record;
        if (t.arrived->shape->is_attached)
            rpb_index_visit(t.store, &changes->ids, rpb_record_key(t.arrived), tie_passage, &t);
    }
    if (t.sways) rpb_release(allocator, t.sways, t.poses[0]->count, sizeof *t.sways);
    return true;
}

bool rpb_tie_attachments(rpb_world *changes, const rpb_world *later)
{
    for (uint32_t block = 0; block < changes->store.block_count; block++) {
        const rpb_record *records = rpb_store_block_of(&changes->store, block, &rpb_record_blocks);
        for (size_t i = 0; records && i < RPB_BLOCK_RECORDS; i++)
            if (rpb_passage_blends(&records[i]) && rpb_shape_is_skin(records[i].shape) &&
                !tie_figure(changes, later, &records[i]))
                return false;
    }
    return true;
}
