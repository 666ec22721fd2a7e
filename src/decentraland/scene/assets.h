// The models that a scene has asked for, each loaded once and kept as shapes.
#pragma once

#include "decentraland/scene/scene.h"

enum { RPB_MOST_PATH_BYTES = 1023 };

// A node with triangles.
typedef struct rpb_asset_part {
    uint32_t node;
    bool is_invisible;  // It takes the mask for invisible meshes.
    rpb_transform rest; // From its space to the model's.
} rpb_asset_part;

struct rpb_asset {
    rpb_asset *next;
    char path[RPB_MOST_PATH_BYTES + 1];
    uint32_t users;
    uint64_t asked_in; // The frame in which the loader last said that it is still loading.
    rpb_dcl_loading state;

    // The model is set once the loader has given it, and the rest once the state is RPB_DCL_LOADED.
    const rpb_model *model;
    rpb_shape **shapes; // For each mesh; NULL for one that no part uses.
    rpb_asset_part *parts;
    size_t part_count;
    bool is_animated;
};

// Finds the asset at a path that a scene gave, or starts one, and counts the caller as a user.
// Gives NULL, with a state and a `refusal`, for a path that is not within the scene or for one
// model too many.
rpb_status rpb_asset_claim(rpb_dcl_scene *scene, rpb_slice path, rpb_asset **asset,
                           rpb_dcl_loading *state, const char **refusal);

bool rpb_asset_is_at(const rpb_asset *asset, rpb_slice path);

// Asks the loader, if the asset is still loading.
rpb_status rpb_asset_poll(rpb_dcl_scene *scene, rpb_asset *asset);

// Frees them all, as a scene ends.
void rpb_assets_free(rpb_dcl_scene *scene);

// Lets go of an entity's asset and animator. Its colliders are the caller's to remove.
void rpb_drop_model(rpb_dcl_scene *scene, rpb_entity *entity);
