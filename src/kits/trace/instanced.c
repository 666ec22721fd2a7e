// Revises an instanced scene in two steps: all that can fail, and then all that writes its floats.
#include "kits/trace/instanced.h"

#include "core/base/memory.h"
#include "kits/trace/primitives.h"

// A scene that is to change gets a quarter more room than it needs, and these besides. It is laid
// out again once it has more than MOST_SLACK times as much as that.
enum { SPARE_INSTANCES = 16, SPARE_BLOCKS = 64, MOST_SLACK = 3 };

typedef struct reviser {
    rpb_instanced *scene;
    const rpb_revision *revision;
    const char **reason;
    rpb_subtree **buckets; // A hash table of every subtree, made when one is first looked for.
    size_t bucket_count;
    size_t drafted_records;
    rpb_canvas fresh; // Has floats if the scene is to be laid out again.
} reviser;

// Exchanges an edit's instance with the scene's, so that doing it again undoes it.
static void exchange(rpb_instanced *scene, rpb_instance_edit *edit)
{
    rpb_instance old = scene->instances[edit->index];
    scene->instances[edit->index] = edit->instance;
    edit->instance = old;
}

static rpb_subtree **bucket_of(const reviser *r, const rpb_subtree_key *key)
{
    return &r->buckets[rpb_subtree_key_hash(key) % r->bucket_count];
}

static void add_to_bucket(const reviser *r, rpb_subtree *subtree)
{
    rpb_subtree **bucket = bucket_of(r, &subtree->key);
    subtree->next_in_bucket = *bucket;
    *bucket = subtree;
}

static rpb_status find_subtree(reviser *r, const rpb_subtree_key *key, rpb_subtree **found)
{
    rpb_instanced *scene = r->scene;
    if (*found && rpb_subtree_keys_equal(&(*found)->key, key)) return RPB_OK;
    if (!r->buckets) {
        r->bucket_count = (scene->count + r->revision->count) | 1;
        r->buckets = rpb_allocate(&scene->allocator, r->bucket_count, sizeof *r->buckets);
        if (!r->buckets) return RPB_ERROR_OUT_OF_MEMORY;
        memset(r->buckets, 0, r->bucket_count * sizeof *r->buckets);
        for (rpb_subtree *subtree = scene->subtrees; subtree; subtree = subtree->next)
            add_to_bucket(r, subtree);
    }
    for (*found = *bucket_of(r, key); *found; *found = (*found)->next_in_bucket)
        if (rpb_subtree_keys_equal(&(*found)->key, key)) return RPB_OK;

    rpb_status status =
        rpb_subtree_create(key, RPB_MOST_PRIMITIVES - r->drafted_records, &scene->allocator, found);
    if (!*found) return status;
    r->drafted_records += (*found)->record_count;
    (*found)->next = scene->subtrees;
    scene->subtrees = *found;
    add_to_bucket(r, *found);
    return RPB_OK;
}

static rpb_status prepare_instance(reviser *r, rpb_instance *instance)
{
    rpb_subtree_key key;
    rpb_status status = rpb_check_packable(&instance->occluder, r->reason);
    if (status != RPB_OK) return status;
    if (rpb_instance_classify(instance, r->revision->tolerance, &key))
        status = find_subtree(r, &key, &instance->subtree);
    else
        instance->subtree = NULL;
    if (status != RPB_OK) return status;
    const rpb_subtree *subtree = instance->subtree;
    instance->occluder.surfaces = subtree ? subtree->key.surfaces : NULL;
    instance->occluder.surface_count = subtree ? subtree->key.surface_count : 0;
    if (rpb_instance_bound(instance)) return RPB_OK;
    *r->reason = RPB_BEYOND_FLOATS;
    return RPB_ERROR_LIMIT;
}

// Returns how many blocks those in use take.
static size_t mark_used_subtrees(const reviser *r)
{
    size_t block_count = 0;
    for (rpb_subtree *subtree = r->scene->subtrees; subtree; subtree = subtree->next)
        subtree->is_used = false;
    for (size_t i = 0; i < r->revision->count; i++) {
        rpb_subtree *subtree = r->scene->instances[i].subtree;
        if (!subtree || subtree->is_used) continue;
        subtree->is_used = true;
        block_count += subtree->block_count;
    }
    return block_count;
}

// Takes the first free run from `*cursor` on, or failing that from the start.
static bool take_blocks(uint8_t *is_taken, uint32_t block_count, uint32_t *cursor,
                        rpb_subtree *subtree)
{
    for (int lap = 0; lap < 2; lap++, *cursor = 0) {
        uint32_t run = 0;
        while (run < subtree->block_count && *cursor < block_count)
            run = is_taken[(*cursor)++] ? 0 : run + 1;
        if (run < subtree->block_count) continue;
        subtree->first_block = *cursor - run;
        memset(is_taken + subtree->first_block, 1, run);
        return true;
    }
    return false;
}

// Finds room for the drafts, counting that of subtrees that are no longer used. Gives
// RPB_ERROR_LIMIT if there is too little.
static rpb_status place_drafts(const rpb_instanced *scene)
{
    if (!scene->subtrees || !scene->subtrees->draft) return RPB_OK; // Drafts come first.
    uint32_t block_count = scene->canvas.block_count, cursor = 0;
    uint8_t *is_taken = rpb_allocate(&scene->allocator, block_count, 1);
    if (!is_taken) return RPB_ERROR_OUT_OF_MEMORY;
    memset(is_taken, 0, block_count);
    for (const rpb_subtree *subtree = scene->subtrees; subtree; subtree = subtree->next)
        if (subtree->is_used && !subtree->draft)
            memset(is_taken + subtree->first_block, 1, subtree->block_count);
    bool fits = true;
    for (rpb_subtree *subtree = scene->subtrees; subtree && fits; subtree = subtree->next)
        if (subtree->is_used && subtree->draft)
            fits = take_blocks(is_taken, block_count, &cursor, subtree);
    rpb_release(&scene->allocator, is_taken, block_count, 1);
    return fits ? RPB_OK : RPB_ERROR_LIMIT;
}

static rpb_status find_room(reviser *r)
{
    const rpb_instanced *scene = r->scene;
    const rpb_canvas *canvas = &scene->canvas;
    size_t count = r->revision->count, blocks = mark_used_subtrees(r);
    size_t ample_count = count + count / 4 + SPARE_INSTANCES;
    size_t ample_blocks = blocks + blocks / 4 + SPARE_BLOCKS;
    rpb_status status = RPB_ERROR_LIMIT;
    if (count > 0 && count <= canvas->capacity &&
        canvas->capacity + canvas->block_count <= MOST_SLACK * (ample_count + ample_blocks))
        status = place_drafts(scene);
    if (status == RPB_ERROR_LIMIT && count > 0 && (scene->is_of_world || canvas->floats))
        status = rpb_canvas_create(ample_count, ample_blocks, &scene->allocator, &r->fresh);
    if (status == RPB_ERROR_LIMIT)
        status = rpb_canvas_create(count, blocks, &scene->allocator, &r->fresh);
    return status;
}

// Destroys the drafts if the revision has failed, and else the subtrees that are not used.
static void drop_subtrees(rpb_instanced *scene, bool has_failed)
{
    for (rpb_subtree **link = &scene->subtrees; *link;) {
        rpb_subtree *subtree = *link;
        if (has_failed ? !subtree->draft : subtree->is_used) {
            link = &subtree->next;
            continue;
        }
        if (!subtree->draft) rpb_canvas_clear_subtree(&scene->canvas, subtree);
        *link = subtree->next;
        rpb_subtree_destroy(subtree, &scene->allocator);
    }
}

static void write_subtrees(reviser *r)
{
    rpb_instanced *scene = r->scene;
    rpb_canvas *canvas = r->fresh.floats ? &r->fresh : &scene->canvas;
    uint32_t next_block = 0;
    drop_subtrees(scene, false);
    for (rpb_subtree *subtree = scene->subtrees; subtree; subtree = subtree->next) {
        if (!r->fresh.floats && !subtree->draft) break;
        rpb_canvas_put_subtree(canvas, &scene->canvas, subtree,
                               r->fresh.floats ? next_block : subtree->first_block);
        rpb_subtree_drop_draft(subtree, &scene->allocator);
        next_block += subtree->block_count;
    }
    if (!r->fresh.floats) return;
    rpb_canvas_destroy(&scene->canvas, &scene->allocator);
    scene->canvas = r->fresh;
}

static void write_instance(rpb_instanced *scene, size_t index)
{
    rpb_canvas *canvas = &scene->canvas;
    const rpb_instance *instance = &scene->instances[index];
    float record[RPB_RECORD_FLOATS];
    uint32_t root = instance->subtree ? rpb_block_node(canvas, instance->subtree->first_block) : 0;
    rpb_put_instance(record, instance, (uint32_t)index, root);
    rpb_canvas_write(canvas, rpb_canvas_record(canvas, index), record, RPB_RECORD_FLOATS);
    canvas->keys[index].id = instance->occluder.id;
    canvas->keys[index].part = instance->occluder.part;
}

static void commit(reviser *r)
{
    rpb_instanced *scene = r->scene;
    const rpb_revision *revision = r->revision;
    bool is_fresh = r->fresh.floats != NULL;
    write_subtrees(r);
    for (size_t i = revision->count; i < scene->count; i++) {
        rpb_shape_release(scene->instances[i].occluder.shape);
        if (!is_fresh)
            rpb_canvas_clear(&scene->canvas, rpb_canvas_record(&scene->canvas, i),
                             RPB_RECORD_FLOATS);
    }
    scene->count = revision->count;
    scene->tolerance = revision->tolerance;
    for (size_t i = 0; i < (is_fresh ? scene->count : revision->edit_count); i++)
        write_instance(scene, is_fresh ? i : revision->edits[i].index);
    (is_fresh || revision->is_anew ? rpb_top_tree_build : rpb_top_tree_refit)(
        &scene->canvas, scene->instances, (uint32_t)scene->count, &scene->built);
}

static rpb_status make_room_for_instances(rpb_instanced *scene, size_t count)
{
    rpb_instance *instances =
        rpb_grow(&scene->allocator, scene->instances, &scene->capacity, count, sizeof *instances);
    if (!instances) return RPB_ERROR_OUT_OF_MEMORY;
    scene->instances = instances;
    for (size_t i = scene->count; i < count; i++)
        instances[i] = (rpb_instance){0};
    return RPB_OK;
}

static rpb_status revise(reviser *r)
{
    rpb_instanced *scene = r->scene;
    const rpb_revision *revision = r->revision;
    rpb_status status = make_room_for_instances(scene, revision->count);
    size_t made = 0;
    for (; made < revision->edit_count && status == RPB_OK; made++) {
        rpb_instance_edit *edit = &revision->edits[made];
        rpb_shape_retain(edit->instance.occluder.shape);
        status = prepare_instance(r, &edit->instance);
        exchange(scene, edit);
    }
    rpb_release(&scene->allocator, r->buckets, r->bucket_count, sizeof *r->buckets);
    if (status == RPB_OK) status = find_room(r);
    if (status == RPB_OK)
        commit(r);
    else
        drop_subtrees(scene, true);
    while (made-- > 0) {
        if (status != RPB_OK) exchange(scene, &revision->edits[made]);
        rpb_shape_release(revision->edits[made].instance.occluder.shape);
    }
    return status;
}

rpb_status rpb_instanced_revise(rpb_packed *packed, const rpb_revision *revision,
                                const char **reason)
{
    rpb_instanced *scene = packed->instanced;
    reviser r = {.scene = scene, .revision = revision, .reason = reason};
    bool has_changes = revision->is_anew || revision->edit_count > 0;
    rpb_status status = has_changes ? revise(&r) : RPB_OK;
    if (status != RPB_OK) return status;
    packed->floats = scene->canvas.floats;
    packed->float_count = scene->canvas.float_count;
    packed->first_primitives = scene->canvas.first_primitives;
    packed->occluder_count = scene->count;
    packed->keys = scene->canvas.keys;
    packed->has_new_keys = revision->is_anew;
    packed->changes = scene->changes;
    packed->change_count =
        has_changes ? rpb_canvas_take_changes(&scene->canvas, scene->changes) : 0;
    return RPB_OK;
}

void rpb_instanced_destroy(rpb_instanced *scene)
{
    rpb_allocator allocator = scene->allocator;
    for (size_t i = 0; i < scene->count; i++)
        rpb_shape_release(scene->instances[i].occluder.shape);
    while (scene->subtrees) {
        rpb_subtree *subtree = scene->subtrees;
        scene->subtrees = subtree->next;
        rpb_subtree_destroy(subtree, &allocator);
    }
    rpb_canvas_destroy(&scene->canvas, &allocator);
    rpb_release(&allocator, scene->instances, scene->capacity, sizeof *scene->instances);
    rpb_release(&allocator, scene, 1, sizeof *scene);
}
