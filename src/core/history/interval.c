// Finds what changed between two ticks by looking only at the blocks that they do not share.
#include "core/history/interval.h"

#include "core/base/blend.h"
#include "core/base/memory.h"
#include "core/world/passage.h"
#include "core/world/tree.h"

typedef struct comparison {
    rpb_world *interval;
    rpb_ref *gone; // The passages for the RPB_GONE tree.
    size_t gone_count, gone_capacity;
} comparison;

// What is done with each collider of one world, given that of the same name in the other or NULL.
typedef bool pair_step(comparison *c, rpb_ref ref, const rpb_record *record,
                       const rpb_record *other);

static bool lasts_to_the_end(const rpb_record *record)
{
    return record->shape && record->course < RPB_COURSE_SUPERSEDED;
}

// `guess` is the record in the same place, if there is one, and is nearly always the answer.
static const rpb_record *same_collider_in(const rpb_world *world, const rpb_record *record,
                                          const rpb_record *guess)
{
    if (guess && lasts_to_the_end(guess) && guess->id == record->id && guess->part == record->part)
        return guess;
    rpb_ref ref = rpb_id_map_find(&world->ids, (rpb_key){record->id, record->part});
    const rpb_record *found = ref ? rpb_store_read(&world->store, ref) : NULL;
    return found && lasts_to_the_end(found) ? found : NULL;
}

static inline bool compare(comparison *c, const rpb_world *world, const rpb_world *other,
                           pair_step *step)
{
    const rpb_store *store = &world->store;
    for (uint32_t block = 0;
         (block = rpb_store_next_apart(store, &other->store, block)) < store->block_count;
         block++) {
        const rpb_record *records = rpb_store_block_of(store, block, &rpb_record_blocks);
        const rpb_record *guesses = rpb_store_block_of(&other->store, block, &rpb_record_blocks);
        for (size_t i = 0; records && i < RPB_BLOCK_RECORDS; i++) {
            if (!lasts_to_the_end(&records[i])) continue;
            uint64_t offset = (uint64_t)block * RPB_BLOCK_SIZE + i * sizeof *records;
            if (!step(c, rpb_ref_make(offset, RPB_STEP_PASSAGE), &records[i],
                      same_collider_in(other, &records[i], guesses ? &guesses[i] : NULL)))
                return false;
        }
    }
    return true;
}

// Adds a passage for a collider as the earlier tick had it, which goes as far as `end`.
static rpb_ref add_gone(comparison *c, const rpb_record *old, const rpb_transform *end,
                        rpb_course course)
{
    rpb_store *store = &c->interval->store;
    rpb_pool *pool = &c->interval->trees[RPB_GONE].records;
    rpb_ref *gone =
        rpb_grow(&store->allocator, c->gone, &c->gone_capacity, c->gone_count + 1, sizeof *gone);
    if (!gone) return RPB_NO_REF;
    c->gone = gone;
    if (rpb_pool_reserve(store, pool, 1) != RPB_OK) return RPB_NO_REF;

    rpb_ref ref = gone[c->gone_count++] = rpb_pool_take(store, pool, RPB_STEP_PASSAGE);
    rpb_record *passage = rpb_store_edit(store, ref);
    *passage = (rpb_record){.id = old->id,
                            .shape = rpb_shape_retain(old->shape),
                            .part = old->part,
                            .tree = RPB_GONE,
                            .course = course & RPB_COURSE_MASK,
                            .layers = old->layers};
    rpb_record_place(passage, end);
    passage->before = old->transform;
    return ref;
}

// Makes queries see a record as a passage, in a box that holds it all the way.
static void mark_passage(rpb_store *store, rpb_tree *tree, rpb_ref ref, float swing)
{
    const rpb_record *passage = rpb_store_read(store, ref);
    rpb_node *node = rpb_store_edit(store, passage->slot);
    uint32_t lane = rpb_slot_lane(passage->slot);
    node->children[lane] = ref;
    if (tree->count == 1) tree->entry = ref;
    if (passage->course == RPB_COURSE_ARRIVING) return;
    rpb_box end = rpb_node_box(node, lane);
    rpb_tree_update(store, passage->slot, rpb_passage_box(passage, swing, end));
}

static bool note_change(comparison *c, rpb_ref ref, const rpb_record *now, const rpb_record *old)
{
    bool continues = old && old->shape == now->shape && old->jump == now->jump;
    bool keeps_layers = continues && old->layers == now->layers;
    if (keeps_layers && rpb_same_transform(old, &now->transform)) return true;

    rpb_store *store = &c->interval->store;
    if (!rpb_tree_make_writable(store, ref)) return false;
    rpb_record *passage = rpb_store_edit(store, ref);
    float swing = continues ? rpb_swing_between(&old->transform, &now->transform) : INFINITY;
    bool blends =
        swing < 1 || (continues && rpb_transforms_blend(&old->transform, &now->transform));
    // The merged tree has a member only as it is at the end, so the way there is a record apart.
    if (blends && keeps_layers && !rpb_world_has_member(c->interval, now)) {
        passage->course = RPB_COURSE_BLENDED;
        passage->before = old->transform;
    } else {
        passage->course = RPB_COURSE_ARRIVING;
        passage->superseded = old ? add_gone(c, old, blends ? &now->transform : &old->transform,
                                             RPB_COURSE_SUPERSEDED)
                                  : RPB_NO_REF;
        if (old && !passage->superseded) return false;
    }
    mark_passage(store, &c->interval->trees[now->tree], ref, swing);
    return true;
}

static bool note_removal(comparison *c, rpb_ref ref, const rpb_record *old, const rpb_record *now)
{
    if (now) return true;
    rpb_key key = {old->id, old->part};
    if (rpb_id_map_reserve(&c->interval->ids, 1) != RPB_OK ||
        !rpb_id_map_make_writable(&c->interval->ids, key))
        return false;
    ref = add_gone(c, old, &old->transform, RPB_COURSE_LEAVING);
    if (ref) rpb_id_map_set(&c->interval->ids, key, ref);
    return ref != RPB_NO_REF;
}

rpb_status rpb_interval_make(rpb_world *snapshot, const rpb_world *world, const rpb_world *earlier)
{
    comparison c = {.interval = snapshot};
    rpb_store *store = &snapshot->store;
    rpb_tree *gone = &snapshot->trees[RPB_GONE];
    bool is_made = compare(&c, world, earlier, note_change) &&
                   compare(&c, earlier, world, note_removal) &&
                   rpb_tree_rebuild(store, gone, c.gone, c.gone_count) == RPB_OK;
    for (size_t i = 0; is_made && i < c.gone_count; i++)
        mark_passage(store, gone, c.gone[i], INFINITY);
    for (int i = 0; i < RPB_TREE_COUNT; i++)
        rpb_tree_refit(store, &snapshot->trees[i]);
    snapshot->has_passages = true;
    rpb_world_find_entries(snapshot);
    rpb_release(&store->allocator, c.gone, c.gone_capacity, sizeof *c.gone);
    return is_made ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}

static void visit_given_up(const rpb_world *interval, rpb_ref ref, rpb_shape_visitor *visit,
                           void *context)
{
    if (rpb_ref_step(ref) == RPB_STEP_BRANCH) {
        const rpb_node *node = rpb_store_read(&interval->store, ref);
        for (int lane = 0; lane < RPB_NODE_WIDTH; lane++)
            visit_given_up(interval, node->children[lane], visit, context);
    } else if (rpb_ref_step(ref) == RPB_STEP_PASSAGE) {
        const rpb_record *old = rpb_store_read(&interval->store, ref);
        const rpb_record *now = same_collider_in(interval, old, NULL);
        if (!now || now->shape != old->shape) visit(context, old->shape);
    }
}

void rpb_interval_visit_given_up(const rpb_world *interval, rpb_shape_visitor *visit, void *context)
{
    visit_given_up(interval, interval->trees[RPB_GONE].root, visit, context);
}
