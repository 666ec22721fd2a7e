// Poses a figure: gives an id's skins a pose, and moves its attached parts to their joints.
#include "core/base/memory.h"
#include "core/shape/skin.h"
#include "core/world/figure.h"

// A skin, with a reference to the shape that it does not have at present.
typedef struct swap {
    uint32_t part;
    rpb_shape *shape;
} swap;

typedef struct posing {
    rpb_world *world;
    rpb_move place; // Of the figure.
    const rpb_pose *pose;
    bool is_new;        // Whether its first skin has another pose.
    uint64_t jumped_in; // Of that skin. Parts that have not jumped since then do so now.
    rpb_move *moves;
    swap *swaps;
    size_t move_count, swap_count;
} posing;

// A planted foot is in the same place at two ticks, yet between them it follows its leg. So it is
// marked as changed, for a history. That alters no answer, so it need not be undone.
static rpb_status mark_if_planted(const posing *p, const rpb_record *record, const rpb_move *move)
{
    rpb_store *store = &p->world->store;
    if (!store->is_shared || !p->is_new || !rpb_same_transform(record, &move->transform))
        return RPB_OK;
    rpb_ref ref = rpb_id_map_find(&p->world->ids, rpb_record_key(record));
    if (!rpb_tree_make_writable(store, ref)) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_world_stamp(p->world, rpb_store_edit(store, ref));
    return RPB_OK;
}

static rpb_status plan_part(posing *p, const rpb_record *record)
{
    rpb_move move = p->place;
    move.part = record->part;
    if (record->jumped_in < p->jumped_in) move.flags |= RPB_MOVE_TELEPORT;
    if (rpb_shape_is_skin(record->shape)) {
        swap *next = &p->swaps[p->swap_count++];
        next->part = record->part;
        p->moves[p->move_count++] = move;
        if (!rpb_poses_equal(rpb_skin_of(record->shape)->pose, p->pose))
            return rpb_skin_pose(record->shape, p->pose, &next->shape);
        next->shape = rpb_shape_retain(record->shape);
    } else if (record->shape->is_attached) {
        const rpb_attachment *attachment = rpb_attachment_of(record->shape);
        rpb_transform joint;
        if (rpb_pose_get_joint(p->pose, attachment->joint, &joint) != RPB_OK)
            return RPB_ERROR_INDEX;
        move.transform = rpb_attachment_place(attachment, &p->place.transform, &joint);
        p->moves[p->move_count++] = move;
        return mark_if_planted(p, record, &move);
    }
    return RPB_OK;
}

// To swap back needs no memory, since what it writes has just been written.
static rpb_status swap_shape(const posing *p, swap *skin)
{
    rpb_shape *old = rpb_world_find(p->world, (rpb_key){p->place.id, skin->part})->shape;
    rpb_shape_retain(old);
    rpb_status status = rpb_world_set_shape(p->world, p->place.id, skin->part, skin->shape);
    rpb_shape_release(status == RPB_OK ? skin->shape : old);
    if (status == RPB_OK) skin->shape = old;
    return status;
}

static rpb_status apply(posing *p)
{
    rpb_status status = RPB_OK;
    for (rpb_parts parts = rpb_parts_of(p->world, p->place.id);
         status == RPB_OK && rpb_next_part(&parts);)
        status = plan_part(p, parts.record);
    for (size_t i = 0; i < p->move_count && status == RPB_OK; i++)
        if (!rpb_transform_is_finite(&p->moves[i].transform)) status = RPB_ERROR_NOT_FINITE;

    size_t swapped = 0;
    while (status == RPB_OK && swapped < p->swap_count) {
        status = swap_shape(p, &p->swaps[swapped]);
        swapped += status == RPB_OK;
    }
    if (status == RPB_OK) status = rpb_world_move_batch(p->world, p->moves, p->move_count);
    while (status != RPB_OK && swapped > 0)
        (void)swap_shape(p, &p->swaps[--swapped]);
    for (size_t i = 0; i < p->swap_count; i++)
        rpb_shape_release(p->swaps[i].shape);
    return status;
}

rpb_status rpb_world_pose(rpb_world *world, uint64_t id, const rpb_pose *pose,
                          const rpb_transform *transform, uint32_t flags)
{
    rpb_status status = pose ? rpb_world_check_live(world) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    if (flags & ~(uint32_t)RPB_MOVE_TELEPORT) return RPB_ERROR_ARGUMENT;
    size_t count;
    const rpb_record *first = rpb_first_skin(world, id, &count);
    if (!first) return RPB_ERROR_NOT_FOUND;

    const rpb_allocator allocator = world->store.allocator;
    posing p = {world,
                {id, 0, flags, transform ? *transform : first->transform},
                pose,
                !rpb_poses_equal(rpb_skin_of(first->shape)->pose, pose),
                first->jumped_in,
                .moves = rpb_allocate(&allocator, count, sizeof(rpb_move)),
                .swaps = rpb_allocate(&allocator, count, sizeof(swap))};
    status = p.moves && p.swaps ? apply(&p) : RPB_ERROR_OUT_OF_MEMORY;
    rpb_release(&allocator, p.moves, count, sizeof(rpb_move));
    rpb_release(&allocator, p.swaps, count, sizeof(swap));
    return status;
}
