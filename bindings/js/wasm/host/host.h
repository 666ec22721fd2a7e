// What the Decentraland module adds to the library. Each instance hosts one scene, and is freed by
// being dropped. src/dcl/wasm/exports.ts declares the same functions, and the js_ ones.
#pragma once

#include "rayprobe/dcl.h"

#include <jansson.h>

void js_reply(void *context, const void *batch, size_t size);
void js_warn(void *context, const char *message);
void js_release_model(void *context, const rpb_model *model);

// scene.c

// Tick 0 starts with the first frame.
rpb_status open_scene(int32_t base_x, int32_t base_y, const rpb_dcl_parcel *parcels,
                      size_t parcel_count, const void *initial_state, size_t initial_state_size);

rpb_dcl_scene *get_scene(void);

// Takes a frame of `dcl serve` that is not a batch. Returns NULL, or why it was skipped.
const char *apply_input(uint32_t kind, json_t *frame);

// As rpb_dcl_host_frame, but the tick stops with RPB_ERROR_NOT_FOUND when it needs a model.
rpb_status run_frame(double seconds);

// loader.c

// The scene's `load`, which gives what resume_frame was given.
rpb_dcl_loading take_answer(void *context, const char *path, const rpb_model **model);

// The path of the model that a tick has stopped for, as a loader is given it.
const char *get_awaited_path(void);

// Answers for the loader, and goes on with the same frame.
rpb_status resume_frame(rpb_dcl_loading outcome, const rpb_model *model);

// Changes text in place, by the rules that paths match by.
void lower_text(char *letters, size_t size);

// inspect.c

// Writes every collider, in order of id and then part. `count` must be how many there are.
void list_colliders(rpb_collider_desc *colliders, size_t count);

// These say what a key stands for, as an rpb_dcl_finding does.
uint32_t get_entity(uint64_t id);
const char *get_mesh_name(uint64_t id, uint32_t part);

// Writes an entity's world matrix, as four columns of four, and then its rotation's x, y, z and w.
// Returns false if there is no such entity.
bool get_place(uint32_t id, double place[5][4]);
