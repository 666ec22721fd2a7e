// Copies the movers' tree, and finds the other changes in the blocks that two ticks do not share.
#include "core/history/interval.h"

#include "core/base/blend.h"
#include "core/base/memory.h"
#include "core/history/joints.h"
#include "core/shape/skin.h"
#include "core/world/copy.h"
#include "core/world/index.h"
#include "core/world/passage.h"
#include "core/world/place.h"
#include "core/world/refit.h"

typedef struct comparison {
    const rpb_world *earlier, *later;
    rpb_world *changes;
    rpb_ref_list others; // The passages for its main tree.
    rpb_ref_list *ended;
} comparison;

static bool append(const comparison *c, rpb_ref_list *list, rpb_ref ref)
{
    rpb_ref *refs = rpb_grow(&c->changes->store.allocator, list->refs, &list->capacity,
                             list->count + 1, sizeof *refs);
    if (!refs) return false;
    list->refs = refs;
    refs[list->count++] = ref;
    return true;
}

// A collider's record in the other tick, or NULL. It is nearly always in the same place.
RPB_INLINE const rpb_record *same_collider_in(const rpb_world *world, const rpb_record *record,
                                              rpb_ref place)
{
    const rpb_record *guess =
        rpb_store_block_of(&world->store, rpb_ref_block(place), &rpb_record_blocks);
    if (guess) guess += rpb_ref_offset(place) % RPB_BLOCK_SIZE / sizeof *guess;
    if (guess && rpb_record_has_key(guess, rpb_record_key(record))) return guess;
    rpb_ref ref = rpb_id_map_find(&world->ids, rpb_record_key(record));
    return ref ? rpb_store_read(&world->store, ref) : NULL;
}

// Writes a record of the interval that is like one of a tick's.
RPB_INLINE void write_like(rpb_record *made, const rpb_record *model, rpb_course course)
{
    *made = *model;
    made->course = (uint8_t)course;
    made->streak = 0; // With the flags of a passage.
    made->changed_in = 0;
    rpb_shape_retain(made->shape);
}

// Returns room for a record that goes in the main tree, or NULL if memory runs out.
static rpb_record *add_other(comparison *c)
{
    rpb_store *store = &c->changes->store;
    rpb_pool *pool = &c->changes->trees[RPB_MAIN].records;
    if (rpb_pool_reserve(store, pool, 1) != RPB_OK) return NULL;
    rpb_ref ref = rpb_pool_take(store, pool, RPB_STEP_NONE);
    return append(c, &c->others, ref) ? rpb_store_edit(store, ref) : NULL;
}

// Writes a passage from a collider's earlier record to `end`, with a shape of the caller's choice.
static void write_from(rpb_record *passage, const rpb_record *old, rpb_course course,
                       rpb_shape *shape, const rpb_transform *end)
{
    rpb_record model = *old;
    model.shape = shape;
    write_like(passage, &model, course);
    rpb_record_place(passage, end);
    passage->before = old->transform;
    rpb_skin_way *way = rpb_shape_way(shape);
    passage->has_way = way != NULL;
    if (way) rpb_blend_plan_make(&old->transform, end, &way->plan);
}

// For a collider that has done more than move. One passage serves a skin that was only posed, since
// its way ends in its later shape. Any other arrives in place of what it was.
static bool write_replaced(comparison *c, const rpb_record *old, const rpb_record *now,
                           bool continues, bool blends, rpb_record *made)
{
    bool is_posed = continues && rpb_shape_is_skin(now->shape);
    rpb_shape *shape =
        is_posed ? rpb_skin_between(old->shape, now->shape) : rpb_shape_retain(old->shape);
    if (!shape) return false;
    const rpb_skin_way *way = rpb_shape_way(shape);
    bool is_whole = way && way->to == now->shape && blends && old->layers == now->layers;
    if (!is_whole) write_like(made, now, RPB_COURSE_ARRIVING);
    rpb_record *passage = is_whole ? made : add_other(c);
    if (passage) {
        write_from(passage, old, is_whole ? RPB_COURSE_BLENDED : RPB_COURSE_SUPERSEDED, shape,
                   blends ? &now->transform : &old->transform);
        passage->gives_up_shape = old->shape != now->shape;
        c->changes->has_posed_skins |= is_whole;
    }
    rpb_shape_release(shape);
    return passage != NULL;
}

// Whether two transforms of a collider blend. Its placements nearly always tell.
RPB_INLINE bool is_blending(const rpb_record *old, const rpb_record *now)
{
    bool is_sure = old->placement == now->placement && now->placement <= RPB_PLACED_MIRRORED;
    return is_sure || rpb_transforms_blend(&old->transform, &now->transform);
}

static bool has_changed(const comparison *c, const rpb_record *now)
{
    return now->changed_in >= c->earlier->generation;
}

// Writes what the interval holds for a record of the later tick; false if memory runs out.
static bool write_change(comparison *c, rpb_ref ref, rpb_record *made)
{
    const rpb_record *now = rpb_store_read(&c->later->store, ref);
    const rpb_record *old = same_collider_in(c->earlier, now, ref);
    bool continues = old && old->jumped_in == now->jumped_in &&
                     (old->shape == now->shape || rpb_shapes_are_versions(old->shape, now->shape));
    bool only_moves = continues && old->shape == now->shape && old->layers == now->layers;
    if (only_moves && rpb_same_transform(old, &now->transform) &&
        !(now->shape->is_attached && has_changed(c, now))) {
        write_like(made, now, RPB_COURSE_FIXED);
        return true;
    }
    bool blends = continues && is_blending(old, now);
    if (blends && only_moves) {
        write_like(made, now, RPB_COURSE_BLENDED);
        made->before = old->transform;
        return true;
    }
    if (old) return write_replaced(c, old, now, continues, blends, made);
    write_like(made, now, RPB_COURSE_ARRIVING);
    return true;
}

static bool copy_mover(void *context, rpb_ref original, rpb_ref copy)
{
    comparison *c = context;
    return write_change(c, original, rpb_store_edit(&c->changes->store, copy));
}

RPB_INLINE bool note_change(comparison *c, rpb_ref ref, const rpb_record *now)
{
    if (now->tree == RPB_MOVING || !has_changed(c, now)) return true;
    rpb_record *made = add_other(c);
    return made && write_change(c, ref, made);
}

RPB_INLINE bool note_end(comparison *c, rpb_ref ref, const rpb_record *old)
{
    const rpb_record *now = same_collider_in(c->later, old, ref);
    if (now && !has_changed(c, now)) return true;
    if (old->tree != RPB_MOVING && !append(c, c->ended, ref)) return false;
    if (now) return true;
    rpb_record *passage = add_other(c);
    if (!passage) return false;
    write_like(passage, old, RPB_COURSE_LEAVING);
    passage->gives_up_shape = true;
    return true;
}

// Compares a block that the ticks do not share. Unless the world has shrunk, a record that has not
// changed is where it was, which spares reading the earlier tick's.
static bool compare_block(comparison *c, uint32_t block)
{
    const rpb_record *now = rpb_store_block_of(&c->later->store, block, &rpb_record_blocks);
    const rpb_record *old = rpb_store_block_of(&c->earlier->store, block, &rpb_record_blocks);
    bool has_shrunk = c->later->shrink_count != c->earlier->shrink_count;
    for (size_t i = 0; (now || old) && i < RPB_BLOCK_RECORDS; i++) {
        bool is_held = now && now[i].shape;
        if (is_held && !has_changed(c, &now[i]) && !has_shrunk) continue;
        if (is_held && now[i].tree == RPB_MOVING && old && old[i].tree == RPB_MOVING &&
            rpb_record_has_key(&old[i], rpb_record_key(&now[i])))
            continue;
        rpb_ref ref = rpb_record_ref(block, i);
        if (is_held && !note_change(c, ref, &now[i])) return false;
        if (old && old[i].shape && !note_end(c, ref, &old[i])) return false;
    }
    return true;
}

static bool compare(comparison *c)
{
    const rpb_store *longer = &c->later->store, *shorter = &c->earlier->store;
    if (longer->block_count < shorter->block_count) longer = shorter, shorter = &c->later->store;
    for (uint32_t block = 0;
         (block = rpb_store_next_apart(longer, shorter, block)) < longer->block_count; block++)
        if (!compare_block(c, block)) return false;
    return true;
}

// Enlarges the boxes of the passages that blend, which have been those at their ends. Returns
// whether any is attached to a joint.
static bool enclose_passages(rpb_store *store)
{
    bool has_attachments = false;
    for (uint32_t block = 0; block < store->block_count; block++) {
        const rpb_record *records = rpb_store_block_of(store, block, &rpb_record_blocks);
        for (size_t i = 0; records && i < RPB_BLOCK_RECORDS; i++) {
            const rpb_record *passage = &records[i];
            if (!rpb_passage_blends(passage)) continue;
            rpb_box end =
                passage->has_way ? rpb_record_box(passage) : rpb_box_in_tree(store, passage);
            rpb_node_set_box(rpb_store_edit(store, passage->slot), rpb_slot_lane(passage->slot),
                             rpb_passage_box(passage, end));
            has_attachments |= passage->shape->is_attached;
        }
    }
    return has_attachments;
}

rpb_status rpb_interval_make(rpb_world *changes, const rpb_world *earlier, const rpb_world *later,
                             rpb_ref_list *ended)
{
    comparison c = {earlier, later, changes, .ended = ended};
    rpb_store *store = &changes->store;
    // Comparing reads the movers in order, which brings them into the cache for their copy.
    bool is_made = compare(&c) && rpb_tree_copy(&later->store, &later->trees[RPB_MOVING], store,
                                                &changes->trees[RPB_MOVING], copy_mover, &c);
    rpb_ref *others = c.others.refs;
    for (size_t i = 0; is_made && i < c.others.count; i++)
        others[i] = rpb_ref_with(others[i], rpb_record_step(rpb_store_read(store, others[i])));
    is_made =
        is_made &&
        rpb_tree_rebuild(store, &changes->trees[RPB_MAIN], others, c.others.count) == RPB_OK &&
        rpb_index_build(store, rpb_world_count(changes), &changes->ids) == RPB_OK;
    if (is_made && enclose_passages(store)) is_made = rpb_tie_attachments(changes, later);
    if (is_made) {
        rpb_refit_whole(changes, RPB_MAIN);
        rpb_refit_whole(changes, RPB_MOVING);
    }
    rpb_world_find_entries(changes);
    rpb_release(&store->allocator, others, c.others.capacity, sizeof *others);
    return is_made ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}

typedef struct memory_visit {
    const rpb_world *changes;
    rpb_block_visitor *visit;
    void *context;
} memory_visit;

static bool keep_arriving_shape(void *shape, rpb_ref ref, const rpb_record *record)
{
    (void)ref;
    if (record->course == RPB_COURSE_ARRIVING) *(const rpb_shape **)shape = record->shape;
    return true;
}

static bool visit_if_given_up(void *context, rpb_ref ref, const rpb_record *record)
{
    (void)ref;
    const memory_visit *v = context;
    if (!record->gives_up_shape) return true;
    const rpb_shape *successor = record->has_way ? rpb_shape_way(record->shape)->to : NULL;
    rpb_index_visit(&v->changes->store, &v->changes->ids, rpb_record_key(record),
                    keep_arriving_shape, &successor);
    rpb_shape_visit_blocks(record->shape, successor, v->visit, v->context);
    return true;
}

void rpb_interval_visit_given_up(const rpb_world *changes, rpb_block_visitor *visit, void *context)
{
    memory_visit v = {changes, visit, context};
    rpb_tree_visit(&changes->store, changes->trees[RPB_MAIN].root, visit_if_given_up, &v);
    if (changes->has_posed_skins)
        rpb_tree_visit(&changes->store, changes->trees[RPB_MOVING].root, visit_if_given_up, &v);
}
