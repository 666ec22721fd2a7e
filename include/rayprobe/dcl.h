// The renderer's side of Decentraland's raycasts: a scene's CRDT batches in, the replies out.
//
// A host holds scenes. Give a scene each batch that its code sends, and call rpb_dcl_host_frame
// once a frame; each batch is one tick, and is answered through the scene's `reply` callback.
// A host and its scenes are for one thread at a time. This needs only libc and libm.
//
// Axes are Decentraland's: left-handed, in metres, with +Y up and +Z forward. What the embedder
// supplies is in world coordinates; all else is relative to the corner of a scene's base parcel.
#ifndef RAYPROBE_DCL_H
#define RAYPROBE_DCL_H

#include "cast.h"
#include "model.h"

typedef struct rpb_dcl_host rpb_dcl_host;
typedef struct rpb_dcl_scene rpb_dcl_scene;

typedef struct rpb_dcl_host_options {
    const rpb_allocator *allocator;
    rpb_isa isa;
    bool default_mask_is_all;       ///< A Raycast with no mask sees every layer, and not 1 and 2.
    bool hit_back_faces;            ///< Rays also hit the backs of models' triangles.
    uint32_t window_idle_component; ///< The id to send WindowIdle under; 0 not to send it.

    /// The work that all scenes together may do in a frame; 0 for no limit but their own.
    uint64_t frame_quota;
    /// If set, quotas are in this clock's units, such as microseconds, and not in units of work.
    uint64_t (*clock)(void *context);
    void *context;
} rpb_dcl_host_options;

/// Makes a host with no scenes, or sets `*host` to NULL and returns the cause.
RPB_API rpb_status rpb_dcl_host_create(const rpb_dcl_host_options *options, rpb_dcl_host **host);

/// Frees a host and its scenes. NULL is allowed.
RPB_API void rpb_dcl_host_destroy(rpb_dcl_host *host);

/// Lets `seconds` pass, and gives each scene its quota of work: global scenes first, then the
/// nearest to the player. A scene finishes at most one tick a frame.
/// @return RPB_ERROR_OUT_OF_MEMORY if a scene had to stop. It goes on from there next frame.
RPB_API rpb_status rpb_dcl_host_frame(rpb_dcl_host *host, double seconds);

/// How a model's loading stands. The values are those of GltfContainerLoadingState.
typedef enum rpb_dcl_loading {
    RPB_DCL_LOADING = 1, ///< Not there yet: ask again next frame. Tick 0 waits; later ticks go on.
    RPB_DCL_NOT_FOUND = 2,
    RPB_DCL_FAILED = 3,
    RPB_DCL_LOADED = 4,
} rpb_dcl_loading;

/// Where a scene's models come from.
typedef struct rpb_dcl_loader {
    /// Finds a model, once however often it is placed. `path` is relative to the scene's folder and
    /// within it, with forward slashes and no `.` or `..`, in lower case. Match it whatever the
    /// case.
    rpb_dcl_loading (*load)(void *context, const char *path, const rpb_model **model);
    /// Takes back a model that was loaded. May be NULL.
    void (*release)(void *context, const rpb_model *model);
    void *context;
} rpb_dcl_loader;

/// A parcel of 16 x 16 m, whose corner is at world (16 x, 0, 16 y).
typedef struct rpb_dcl_parcel {
    int32_t x, y;
} rpb_dcl_parcel;

/// Callbacks come only from rpb_dcl_host_frame, except that `loader.release` also comes when a
/// scene is destroyed. They may call rpb_dcl_scene_receive, and nothing else that changes the host.
typedef struct rpb_dcl_scene_options {
    bool is_global; ///< Like a portable experience: it goes before the scenes on land.
    rpb_dcl_parcel base;
    const rpb_dcl_parcel *parcels; ///< Its land, for finding the nearest scene; NULL for the base.
    size_t parcel_count;
    const void *initial_state; ///< The bytes of main.crdt, which are copied.
    size_t initial_state_size;
    rpb_dcl_loader loader; ///< With no `load`, every model is not found.

    /// Gets the CRDT batch that ends a tick, which lasts only for the call. The first is tick 0's:
    /// the initial state, then the host's own components.
    void (*reply)(void *context, const void *batch, size_t size);
    /// Hears of each message that was skipped, and why, in one line of plain ASCII.
    void (*warn)(void *context, const char *message);
    void *context;

    /// The work that it may do in a frame; default 10,000. A message, a ray, each hit beyond a
    /// ray's first, and each entity or collider that moves are one unit each.
    uint64_t quota;
    uint32_t max_entities;    ///< Counting those only named as parents. Default 262,144.
    uint32_t max_models;      ///< Different ones, in use at once. Default 4,096.
    uint32_t max_colliders;   ///< Counting each mesh node of each placed model. Default 1,048,576.
    uint64_t max_batch_bytes; ///< Of one batch, and of all that wait for a tick. Default 64 MiB.
    uint64_t max_state_bytes; ///< Of the components that are kept. Default 256 MiB.
} rpb_dcl_scene_options;

/// Adds a scene, whose tick 0 starts with the next frame; or sets `*scene` to NULL.
RPB_API rpb_status rpb_dcl_scene_create(rpb_dcl_host *host, const rpb_dcl_scene_options *options,
                                        rpb_dcl_scene **scene);

/// Takes a scene out of its host and frees it. NULL is allowed.
RPB_API void rpb_dcl_scene_destroy(rpb_dcl_scene *scene);

/// Copies a batch, which may be empty, for a tick of its own after those that are waiting.
/// @return RPB_ERROR_LIMIT if it does not fit in `max_batch_bytes`; it then gets no tick.
RPB_API rpb_status rpb_dcl_scene_receive(rpb_dcl_scene *scene, const void *batch, size_t size);

/// How many ticks are still to be answered, counting one in progress, and tick 0.
RPB_API size_t rpb_dcl_scene_pending(const rpb_dcl_scene *scene);

/// The scene's colliders, in its own coordinates, with those on no layer too. They change with
/// each frame. Their ids and parts are the host's own, and may change between releases.
RPB_API const rpb_world *rpb_dcl_scene_world(const rpb_dcl_scene *scene);

/// A place in the world. Doubles keep a far parcel as exact as a near one.
typedef struct rpb_dcl_pose {
    double x, y, z;
    rpb_quat rotation; ///< All zeros is taken as no rotation.
} rpb_dcl_pose;

/// How many values AvatarAnchorPointType has.
#define RPB_DCL_ANCHOR_COUNT 26

typedef struct rpb_dcl_avatar {
    const char *id;    ///< As AvatarAttach names it, in any case; up to 127 bytes. May be NULL.
    rpb_dcl_pose pose; ///< At the feet.
    float height;      ///< Of its upright capsule, caps included; default 1.6.
    float radius;      ///< Default 0.3.
    const rpb_dcl_pose *anchors; ///< By AvatarAnchorPointType. Those left out are at `pose`.
    size_t anchor_count;
} rpb_dcl_avatar;

typedef enum rpb_dcl_camera_mode {
    RPB_DCL_FIRST_PERSON = 0,
    RPB_DCL_THIRD_PERSON = 1,
    RPB_DCL_CINEMATIC = 2,
} rpb_dcl_camera_mode;

/// A scene sees this camera unless it uses a VirtualCamera, and this mode unless it has the player
/// in a CameraModeArea. Its replies then have the pose and the mode that it sees, on entity 2.
typedef struct rpb_dcl_camera {
    rpb_dcl_pose pose; ///< It looks along its own +Z.
    rpb_dcl_camera_mode mode;
    bool pointer_is_locked;
    bool window_is_idle;
} rpb_dcl_camera;

typedef struct rpb_dcl_insets {
    float top, left, right, bottom;
} rpb_dcl_insets;

typedef struct rpb_dcl_canvas {
    int32_t width, height;    ///< Default 1920 by 1080.
    float device_pixel_ratio; ///< Default 1.
    rpb_dcl_insets interactable_area;
    rpb_dcl_insets screen_inset_area;
} rpb_dcl_canvas;

typedef struct rpb_dcl_pointer {
    double x, y, z;     ///< Where its ray starts.
    rpb_vec3 direction; ///< Any length; zero if it points at nothing.
} rpb_dcl_pointer;

/// These copy what they are given, and scenes see it in their next tick. Until the player and the
/// camera are set, each scene has them at its own origin, and the player has no capsule.
RPB_API rpb_status rpb_dcl_host_set_player(rpb_dcl_host *host, const rpb_dcl_avatar *player);
RPB_API rpb_status rpb_dcl_host_set_camera(rpb_dcl_host *host, const rpb_dcl_camera *camera);
RPB_API rpb_status rpb_dcl_host_set_canvas(rpb_dcl_host *host, const rpb_dcl_canvas *canvas);
RPB_API rpb_status rpb_dcl_host_set_pointer(rpb_dcl_host *host, const rpb_dcl_pointer *pointer);

/// What RealmInfo says. Each string is UTF-8, of up to 4,095 bytes. NULL is an empty one, except
/// that a NULL `room` is left out.
typedef struct rpb_dcl_realm {
    const char *base_url, *realm_name, *comms_adapter, *room;
    int32_t network_id;
    bool is_preview, is_connected_scene_room;
} rpb_dcl_realm;

/// Copies a realm, which scenes see in their next tick. Until it is set, they have no RealmInfo.
RPB_API rpb_status rpb_dcl_host_set_realm(rpb_dcl_host *host, const rpb_dcl_realm *realm);

/// Replaces the list of other people's avatars. In a TriggerAreaResult each is an entity from 32 to
/// 255, which it keeps while its id is listed; or with no id, while it has its place in the list.
/// Those for which none is free trigger nothing.
RPB_API rpb_status rpb_dcl_host_set_avatars(rpb_dcl_host *host, const rpb_dcl_avatar *avatars,
                                            size_t count);

/// Presses or lets go of a button, with the pointer where it now is.
/// @param action An InputAction: 0 is the pointer, 1 primary and 2 secondary. Not 3, which is any.
RPB_API rpb_status rpb_dcl_host_press(rpb_dcl_host *host, uint32_t action, bool is_down);

/// Whether a scene's ray would hit a collider on its line, or the first reason why not.
typedef enum rpb_dcl_verdict {
    RPB_DCL_HIT = 0,
    RPB_DCL_MASKED = 1,
    RPB_DCL_STARTED_INSIDE = 2,
    RPB_DCL_BACK_FACE = 3,
    RPB_DCL_OUT_OF_RANGE = 4,
} rpb_dcl_verdict;

/// In place of an entity, for someone else's avatar.
#define RPB_DCL_NO_ENTITY 0xFFFFFFFFu

typedef struct rpb_dcl_finding {
    rpb_hit hit; ///< Where the ray hits it, or else where its line first meets it.
    rpb_dcl_verdict verdict;
    uint32_t entity;
    uint32_t layers;
    const char *mesh_name; ///< Until the next frame; NULL unless it is part of a model.
} rpb_dcl_finding;

/// Lists every collider that a ray's line meets ahead of its origin, nearest first, and says what a
/// Raycast along it would make of each. Only the ray's origin, direction, mask and `max_distance`
/// count. If `findings` is too short it holds the nearest.
/// @param total Gets how many there are.
RPB_API rpb_status rpb_dcl_scene_explain(const rpb_dcl_scene *scene, const rpb_ray *ray,
                                         rpb_dcl_finding *findings, size_t capacity, size_t *total);

#endif
