// A world and its history under seeded edits, beside a plain copy of the colliders for every tick.
#ifndef TESTS_HISTORY_REPLAY_H
#define TESTS_HISTORY_REPLAY_H

#include "history/answers.h"

enum { REPLAY_COLLIDERS = 8192, REPLAY_TICKS = 256, EDIT_COLLIDERS = 1024 };

typedef enum edit_kind {
    EDIT_ADD,
    EDIT_ADD_PARTS, // All to one id.
    EDIT_NUDGE,     // A little way, without turning.
    EDIT_SPIN,      // By any angle.
    EDIT_THROW,     // To anywhere, with any scale, shear, mirroring or flatness.
    EDIT_TELEPORT,  // In a batch, mixed with plain moves.
    EDIT_SET_SHAPE,
    EDIT_SET_LAYERS,
    EDIT_REMOVE,
    EDIT_REMOVE_ID,
    EDIT_OPTIMIZE,
    EDIT_KINDS,
} edit_kind;

// One call: the batch function if there is more than one collider. Each is as the edit leaves it.
typedef struct edit {
    edit_kind kind;
    size_t count;
    rpb_collider_desc colliders[EDIT_COLLIDERS];
} edit;

typedef struct collider_copy {
    rpb_collider_desc collider;
    uint32_t run; // Changes when the collider is added or teleported.
} collider_copy;

typedef struct tick_copy {
    double time;
    collider_copy *colliders; // In order of id and part.
    size_t count;
} tick_copy;

typedef struct replay_plan {
    uint64_t seed;
    size_t count;
    rpb_world_options world;
    rpb_history_options history;
} replay_plan;

typedef struct replay {
    random_scene *scene;
    rpb_world *world;
    rpb_history *history;
    uint32_t runs[REPLAY_COLLIDERS], next_run; // One for each of the scene's members.
    tick_copy ticks[REPLAY_TICKS];
    size_t tick_count;
    edit next;
} replay;

replay *replay_create(replay_plan plan);
void replay_destroy(replay *play);

// An edit in three steps, for tests that come between them: choose it, call the world, and make the
// same change to the scene. A batch may name a collider twice.
void replay_choose(replay *play, edit_kind kind, size_t count);
rpb_status replay_call(replay *play);
void replay_note(replay *play);

// All three.
void replay_edit(replay *play, edit_kind kind, size_t count);

// A few edits of any kinds and sizes, now and then with colliders removed and added again.
void replay_stir(replay *play);

// Copies the scene as a tick. The second also records it.
void replay_note_tick(replay *play, double time);
void replay_record(replay *play, double time);

// A fresh world with what the copies say there was at a time between the first and the last.
rpb_world *replay_world_at(const replay *play, double time);

// What a fresh world of the scene answers, and the one of replay_world_at.
answers replay_answers_now(const replay *play, const questions *asked);
answers replay_answers_at(const replay *play, const questions *asked, double time);

// Asserts that the history's snapshot at a time gives these answers.
void assert_history_answers(const rpb_history *history, double time, const questions *asked,
                            answers expected);

rpb_history_info history_info(const rpb_history *history);

#endif
