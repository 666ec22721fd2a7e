// Fuzzes the Decentraland host. An input is CRDT messages, and one of type 0 ends a batch. The
// first batch is the initial state, and each of the others gets a tick.
#include "replies.h"

#include "rayprobe/dcl.h"

#include <string.h>

enum { HEADER_SIZE = 8, MOST_BATCHES = 12, MOST_FRAMES = 4000 };

#define STILL                                                                                      \
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}, {0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, false

static const rpb_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
static const uint32_t indices[] = {0, 1, 2, 0, 3, 2};
static const rpb_model_surface surface = {0, 2, {1, 1, 1, 1}, ""};
static const rpb_model_mesh mesh = {"wall", corners, 4, indices, 2, &surface, .surface_count = 1};
static const rpb_model_node nodes[] = {{"wall", RPB_MODEL_NONE, 0, 0, STILL, .skin = NULL},
                                       {"door_collider", 0, 0, 1, STILL, .skin = NULL}};
static const float times[] = {0, 1}, slide[] = {0, 0, 0, 0, 0, 2},
                   turn[] = {0, 0, 0, 1, 0, 1, 0, 0};
static const rpb_model_channel channels[] = {
    {1, RPB_MODEL_POSITION, RPB_MODEL_LINEAR, 2, times, slide},
    {1, RPB_MODEL_ROTATION, RPB_MODEL_LINEAR, 2, times, turn},
    {0, RPB_MODEL_SCALE, RPB_MODEL_STEP, 2, times, slide}};
static const rpb_model_clip clips[] = {{"open", 1, channels, 2, NULL, 0},
                                       {"shut", 1, channels + 1, 2, NULL, 0}};
static const rpb_model door = {&mesh, 1, nodes, 2, clips, .clip_count = 2};

typedef struct embedder {
    rpb_dcl_host *host;
    rpb_dcl_scene *scene;
    size_t replies, loads, models_held;
    bool results_are_own;
    trigger_log triggers;
} embedder;

// A path's first letter says how it fares.
static rpb_dcl_loading load(void *context, const char *path, const rpb_model **model)
{
    embedder *self = context;
    REQUIRE(*path && *path != '/' && !strchr(path, '\\'));
    REQUIRE(strncmp(path, "../", 3) != 0 && !strstr(path, "/../") && !strstr(path, "/./"));
    if (*path == 'n') return RPB_DCL_NOT_FOUND;
    if (*path == 'f') return RPB_DCL_FAILED;
    if (*path == 's' && self->loads++ < 3) return RPB_DCL_LOADING;
    self->models_held++;
    *model = &door;
    return RPB_DCL_LOADED;
}

static void release(void *context, const rpb_model *model)
{
    embedder *self = context;
    REQUIRE(model == &door && self->models_held > 0);
    self->models_held--;
}

static void take_reply(void *context, const void *batch, size_t size)
{
    embedder *self = context;
    self->replies++;
    check_reply(batch, size, self->results_are_own);
    if (self->results_are_own) check_triggers(&self->triggers, batch, size);
}

// Bytes that are not messages stay in the batch, for the host to refuse.
static size_t batch_size(const uint8_t *data, size_t size)
{
    for (size_t at = 0; size - at >= HEADER_SIZE;) {
        uint32_t length = word_at(data + at), type = word_at(data + at + 4);
        if (length < HEADER_SIZE || length > size - at) break;
        at += length;
        if (type == 0) return at;
    }
    return size;
}

static void start(embedder *self, const uint8_t *state, size_t size, bool is_cramped)
{
    rpb_dcl_host_options host = {.window_idle_component = 9, .hit_back_faces = is_cramped};
    rpb_dcl_scene_options scene = {.initial_state = state,
                                   .initial_state_size = size,
                                   .loader = {load, release, self},
                                   .reply = take_reply,
                                   .warn = check_message,
                                   .context = self};
    if (is_cramped) {
        scene.quota = 3;
        scene.max_entities = 12;
        scene.max_models = 2;
        scene.max_colliders = 6;
        scene.max_state_bytes = 2000;
    }
    REQUIRE(rpb_dcl_host_create(&host, &self->host) == RPB_OK);
    REQUIRE(rpb_dcl_scene_create(self->host, &scene, &self->scene) == RPB_OK);
}

// The player paces to and fro, the camera turns, and the others come, change places and go.
static void move_everyone(rpb_dcl_host *host, size_t tick)
{
    const rpb_dcl_pose hand = {.x = 2, .y = 1, .rotation = {0, 1, 0, (float)tick}};
    const rpb_dcl_avatar player = {.id = "me",
                                   .pose = {.x = 2.0 - (double)(tick % 3), .y = -1},
                                   .anchors = &hand,
                                   .anchor_count = 1};
    const rpb_dcl_avatar others[] = {{.id = "you", .pose = {.z = 9}}, {.pose = {.z = 1}}};
    const rpb_dcl_camera camera = {.pose.rotation = {0, (float)(tick % 4), 0, 1},
                                   .pointer_is_locked = tick % 5 == 4};
    REQUIRE(rpb_dcl_host_set_player(host, &player) == RPB_OK);
    REQUIRE(rpb_dcl_host_set_avatars(host, others + (tick % 4 == 2), 1 + tick % 2) == RPB_OK);
    REQUIRE(rpb_dcl_host_set_camera(host, &camera) == RPB_OK);
}

static void finish_tick(const embedder *self, size_t tick)
{
    move_everyone(self->host, tick);
    rpb_dcl_pointer pointer = {.direction = {tick % 3 == 2, 0, 1}};
    REQUIRE(rpb_dcl_host_set_pointer(self->host, &pointer) == RPB_OK);
    REQUIRE(rpb_dcl_host_press(self->host, 0, tick % 2) == RPB_OK);
    for (int frame = 0; rpb_dcl_scene_pending(self->scene) > 0; frame++)
        REQUIRE(frame < MOST_FRAMES && rpb_dcl_host_frame(self->host, 0.25) == RPB_OK);
    REQUIRE(self->replies == tick + 1);
}

static void check_scene(const rpb_dcl_scene *scene)
{
    check_world(rpb_dcl_scene_world(scene));
    rpb_ray ray = rpb_ray_from((rpb_vec3){0}, (rpb_vec3){0, 0, 1});
    rpb_dcl_finding findings[MOST_HITS];
    size_t total;
    REQUIRE(rpb_dcl_scene_explain(scene, &ray, findings, MOST_HITS, &total) == RPB_OK);
    for (size_t i = 0; i < total && i < MOST_HITS; i++)
        check_hit(&findings[i].hit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    embedder self = {.results_are_own = !names_a_result(data, size)};
    size_t at = batch_size(data, size);
    start(&self, data, at, size % 4 == 0);
    finish_tick(&self, 0);

    // The last batch is empty, so that what is in motion gets another tick.
    for (size_t tick = 1, length = 1; length > 0 && tick < MOST_BATCHES; tick++, at += length) {
        length = batch_size(data + at, size - at);
        REQUIRE(rpb_dcl_scene_receive(self.scene, data + at, length) == RPB_OK);
        finish_tick(&self, tick);
    }
    check_scene(self.scene);
    rpb_dcl_host_destroy(self.host);
    REQUIRE(self.models_held == 0);
    return 0;
}
