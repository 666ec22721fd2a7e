// A host with one Decentraland scene, opened from its folder, for the dcl commands.
#pragma once

#include "rayprobe/dcl_folder.h"

#include "commands/load.h"

// Zeros are the library's defaults.
typedef struct dcl_settings {
    const char *path;
    rpb_read_options read;
    output_guard guard;
    rpb_dcl_host_options host;
    rpb_dcl_scene_options scene;
    bool waits; // Tick 0 is left to the caller.
} dcl_settings;

// Rows for the options of a command whose `settings` have a dcl_settings named `dcl`.
// clang-format off
#define DCL_ARGUMENT(settings) \
    {"DIR", NULL, option_string, offsetof(settings, dcl.path), \
     "the scene's folder, with scene.json and main.crdt if it has them", true}
#define DCL_OPTIONS(settings) \
    {"--hit-back-faces", NULL, option_flag, offsetof(settings, dcl.host.hit_back_faces), \
     "rays also hit the backs of models' triangles", false}, \
    {"--max-entities", "N", option_limit, offsetof(settings, dcl.scene.max_entities), \
     "the most entities (262144)", false}, \
    {"--max-models", "N", option_limit, offsetof(settings, dcl.scene.max_models), \
     "the most different models in use (4096)", false}, \
    {"--max-colliders", "N", option_limit, offsetof(settings, dcl.scene.max_colliders), \
     "the most colliders (1048576)", false}, \
    {"--max-batch-bytes", "N", option_bytes, offsetof(settings, dcl.scene.max_batch_bytes), \
     "the longest batch (67108864)", false}, \
    {"--max-state-bytes", "N", option_bytes, offsetof(settings, dcl.scene.max_state_bytes), \
     "the most bytes of components to keep (268435456)", false}, \
    READ_LIMITS(offsetof(settings, dcl.read))
// clang-format on

// The folder points at its guard, so it must not be copied.
typedef struct dcl_scene {
    output_guard guard;
    rpb_dcl_folder *folder;
    rpb_dcl_host *host;
    rpb_dcl_scene *scene;
    rpb_dcl_parcel base;
} dcl_scene;

// Opens a scene and, unless it waits, runs its tick 0, at time 0. Reports what goes wrong and
// returns an exit status; on failure there is nothing to close.
int dcl_scene_open(const dcl_settings *settings, dcl_scene *opened);

// Lets `seconds` pass and runs the tick that is waiting. Reports a failure.
bool dcl_scene_tick(const dcl_scene *opened, double seconds);

void dcl_scene_close(dcl_scene *opened);
