// The helpers of replay.h.
#include "history/replay.h"

#include <stdlib.h>

replay *replay_create(replay_plan plan)
{
    replay *play = allocate(1, sizeof *play);
    play->scene = scene_create((scene_plan){.seed = plan.seed, .count = plan.count});
    play->world = scene_world(play->scene, &plan.world);
    assert_ok(rpb_history_create(&plan.history, &play->history));
    for (size_t i = 0; i < plan.count; i++)
        play->runs[i] = play->next_run++;
    return play;
}

void replay_destroy(replay *play)
{
    for (size_t i = 0; i < play->tick_count; i++)
        free(play->ticks[i].colliders);
    rpb_world_destroy(play->world);
    rpb_history_destroy(play->history);
    scene_destroy(play->scene);
    free(play);
}

static rpb_collider_desc any_collider(random_scene *scene)
{
    return scene->members[rng_below(&scene->random, (uint32_t)scene->count)].collider;
}

static rpb_collider_desc new_collider(random_scene *scene)
{
    rpb_collider_desc collider = scene_add_random(scene)->collider;
    scene_remove(scene, scene->count - 1);
    return collider;
}

// Half of them are meshes, since a world holds those differently from solids.
static rpb_shape *other_shape(random_scene *scene, const rpb_shape *shape)
{
    bool mesh = rng_below(&scene->random, 2);
    for (;;) {
        const specimen *other = &scene->specimens[rng_below(&scene->random, SCENE_SPECIMENS)];
        if (other->shape != shape && (other->type == RPB_SHAPE_MESH) == mesh) return other->shape;
    }
}

static rpb_collider_desc changed_collider(random_scene *scene, edit_kind kind)
{
    rng *random = &scene->random;
    rpb_collider_desc collider = any_collider(scene);
    rpb_transform *place = &collider.transform;
    rpb_vec3 position = vec3_along(place->position, rng_vec3(random, -1, 1), 0.3f);
    if (kind == EDIT_SPIN) {
        rpb_transform turn = placed(V(0, 0, 0), rng_bits(random), V(1, 1, 1));
        *place = rpb_transform_multiply(&turn, place);
    }
    if (kind == EDIT_NUDGE || kind == EDIT_SPIN) place->position = position;
    if (kind == EDIT_THROW || kind == EDIT_TELEPORT) *place = scene_transform(scene);
    if (kind == EDIT_SET_SHAPE) collider.shape = other_shape(scene, collider.shape);
    if (kind == EDIT_SET_LAYERS) collider.layers = rng_below(random, 4) << rng_below(random, 31);
    return collider;
}

void replay_choose(replay *play, edit_kind kind, size_t count)
{
    random_scene *scene = play->scene;
    edit *next = &play->next;
    bool adds = kind == EDIT_ADD || kind == EDIT_ADD_PARTS;
    assert_in_range(count, 1, EDIT_COLLIDERS);
    next->kind = kind;
    next->count = kind == EDIT_SET_SHAPE || kind == EDIT_REMOVE_ID ? 1 : count;
    if (scene->count == 0 && !adds) next->count = 0;
    uint64_t shared_id = scene->count ? any_collider(scene).id : 0;
    for (size_t i = 0; i < next->count; i++) {
        next->colliders[i] = adds ? new_collider(scene) : changed_collider(scene, kind);
        if (kind != EDIT_ADD_PARTS) continue;
        next->colliders[i].id = shared_id;
        next->colliders[i].part = 100 + scene->serial;
    }
}

static bool teleports(const edit *change, size_t i)
{
    return change->kind == EDIT_TELEPORT && (change->count == 1 || change->colliders[i].part != 0);
}

static rpb_status call_for_one(rpb_world *world, edit_kind kind, const rpb_collider_desc *one)
{
    switch (kind) {
    case EDIT_ADD:
    case EDIT_ADD_PARTS:
        return rpb_world_add(world, one);
    case EDIT_TELEPORT:
        return rpb_world_teleport(world, one->id, one->part, &one->transform);
    case EDIT_SET_SHAPE:
        return rpb_world_set_shape(world, one->id, one->part, one->shape);
    case EDIT_SET_LAYERS:
        return rpb_world_set_layers(world, one->id, one->part, one->layers);
    case EDIT_REMOVE:
        return rpb_world_remove(world, one->id, one->part);
    case EDIT_REMOVE_ID:
        return rpb_world_remove_id(world, one->id);
    default:
        return rpb_world_move(world, one->id, one->part, &one->transform);
    }
}

rpb_status replay_call(replay *play)
{
    const edit *next = &play->next;
    if (next->kind == EDIT_OPTIMIZE) return rpb_world_optimize(play->world);
    if (next->count == 0) return RPB_OK;
    if (next->count == 1) return call_for_one(play->world, next->kind, next->colliders);

    rpb_move moves[EDIT_COLLIDERS];
    rpb_key keys[EDIT_COLLIDERS];
    uint32_t layers[EDIT_COLLIDERS];
    for (size_t i = 0; i < next->count; i++) {
        const rpb_collider_desc *one = &next->colliders[i];
        uint32_t flags = teleports(next, i) ? RPB_MOVE_TELEPORT : 0;
        moves[i] = (rpb_move){one->id, one->part, flags, one->transform};
        keys[i] = (rpb_key){one->id, one->part};
        layers[i] = one->layers;
    }
    switch (next->kind) {
    case EDIT_ADD:
    case EDIT_ADD_PARTS:
        return rpb_world_add_batch(play->world, next->colliders, next->count);
    case EDIT_SET_LAYERS:
        return rpb_world_set_layers_batch(play->world, keys, layers, next->count);
    case EDIT_REMOVE:
        return rpb_world_remove_batch(play->world, keys, next->count);
    default:
        return rpb_world_move_batch(play->world, moves, next->count);
    }
}

static void note_added(replay *play, rpb_collider_desc collider, uint32_t run)
{
    assert_true(play->scene->count < REPLAY_COLLIDERS);
    play->runs[play->scene->count] = run;
    scene_add(play->scene, collider);
}

// Returns the run of the last one removed.
static uint32_t note_removed(replay *play, const rpb_collider_desc *collider, bool every_part)
{
    random_scene *scene = play->scene;
    uint32_t run = 0;
    for (size_t i = scene->count; i-- > 0;) {
        const rpb_collider_desc *member = &scene->members[i].collider;
        if (member->id != collider->id || (!every_part && member->part != collider->part)) continue;
        run = play->runs[i];
        scene_remove(scene, i);
        play->runs[i] = play->runs[scene->count];
        if (!every_part) break;
    }
    return run;
}

void replay_note(replay *play)
{
    const edit *next = &play->next;
    edit_kind kind = next->kind;
    bool adds = kind == EDIT_ADD || kind == EDIT_ADD_PARTS;
    for (size_t i = 0; i < next->count && kind != EDIT_OPTIMIZE; i++) {
        uint32_t run = adds ? 0 : note_removed(play, &next->colliders[i], kind == EDIT_REMOVE_ID);
        if (adds || teleports(next, i)) run = play->next_run++;
        if (kind != EDIT_REMOVE && kind != EDIT_REMOVE_ID)
            note_added(play, next->colliders[i], run);
    }
}

void replay_edit(replay *play, edit_kind kind, size_t count)
{
    replay_choose(play, kind, count);
    assert_ok(replay_call(play));
    replay_note(play);
}

// The removal names a collider that has been nudged, and that is what comes back.
static void remove_and_add_again(replay *play)
{
    static const edit_kind steps[] = {EDIT_REMOVE, EDIT_ADD};
    replay_choose(play, EDIT_NUDGE, 1);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        play->next.kind = steps[i];
        assert_ok(replay_call(play));
        replay_note(play);
    }
}

void replay_stir(replay *play)
{
    rng *random = &play->scene->random;
    uint32_t usual = (uint32_t)play->scene->plan.count;
    for (uint32_t left = rng_below(random, 12); left > 0; left--) {
        edit_kind kind = (edit_kind)rng_below(random, EDIT_KINDS);
        if (kind == EDIT_OPTIMIZE && rng_below(random, 3)) kind = EDIT_NUDGE;
        uint32_t most = kind >= EDIT_NUDGE && kind <= EDIT_THROW ? usual / 2 : usual / 12;
        if (kind == EDIT_REMOVE) most *= 2;
        if (most >= EDIT_COLLIDERS) most = EDIT_COLLIDERS - 1;
        replay_edit(play, kind, rng_below(random, 3) ? 1 + rng_below(random, most + 1) : 1);
        if (rng_below(random, 4) == 0) remove_and_add_again(play);
    }
}

static int compare_keys(const void *first, const void *second)
{
    const rpb_collider_desc *a = &((const collider_copy *)first)->collider;
    const rpb_collider_desc *b = &((const collider_copy *)second)->collider;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

void replay_note_tick(replay *play, double time)
{
    assert_true(play->tick_count < REPLAY_TICKS);
    size_t count = play->scene->count;
    collider_copy *copies = allocate(count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = (collider_copy){play->scene->members[i].collider, play->runs[i]};
    qsort(copies, count, sizeof *copies, compare_keys);
    play->ticks[play->tick_count++] = (tick_copy){time, copies, count};
}

void replay_record(replay *play, double time)
{
    assert_ok(rpb_history_record(play->history, play->world, time));
    replay_note_tick(play, time);
}

rpb_world *replay_world_at(const replay *play, double time)
{
    const tick_copy *before = &play->ticks[play->tick_count - 1];
    while (before->time > time)
        before--;
    rpb_collider_desc *colliders = allocate(before->count, sizeof *colliders);
    size_t count = 0;
    for (size_t i = 0; i < before->count; i++) {
        const collider_copy *from = &before->colliders[i];
        colliders[count] = from->collider;
        if (time > before->time) {
            const tick_copy *after = before + 1;
            const collider_copy *to =
                bsearch(from, after->colliders, after->count, sizeof *from, compare_keys);
            if (!to) continue;
            double share = (time - before->time) / (after->time - before->time);
            // Rounding must not bring the later tick early.
            share = fmin(share, nextafter(1, 0));
            if (to->run == from->run && to->collider.shape == from->collider.shape)
                colliders[count].transform =
                    rpb_transform_blend(&from->collider.transform, &to->collider.transform, share);
        }
        count++;
    }
    rpb_world *world = make_world();
    assert_ok(rpb_world_add_batch(world, colliders, count));
    free(colliders);
    return world;
}

static answers last_answers_of(rpb_world *world, const questions *asked)
{
    answers found = answers_of(world, asked);
    rpb_world_destroy(world);
    return found;
}

answers replay_answers_now(const replay *play, const questions *asked)
{
    return last_answers_of(scene_world(play->scene, NULL), asked);
}

answers replay_answers_at(const replay *play, const questions *asked, double time)
{
    return last_answers_of(replay_world_at(play, time), asked);
}

void assert_history_answers(const rpb_history *history, double time, const questions *asked,
                            answers expected)
{
    const rpb_world *snapshot;
    assert_ok(rpb_history_snapshot(history, time, &snapshot));
    assert_answers(snapshot, asked, expected);
    rpb_snapshot_release(snapshot);
}

rpb_history_info history_info(const rpb_history *history)
{
    rpb_history_info info = {0};
    assert_ok(rpb_history_get_info(history, &info));
    return info;
}
