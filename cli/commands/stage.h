// A scene made ready for tracing, with its camera and lights, for render and pack.
#pragma once

#include "commands/dcl_scene.h"
#include "commands/sites.h"

typedef struct shot_settings {
    given_pair size;
    given_vec3 eye, target, up;
    given_float fov;
    uint32_t samples, bounces;
    uint32_t max_pixels;
} shot_settings;

extern const shot_settings default_shot;

// Rows for the options of a command whose `settings` have a shot_settings named `shot`.
// clang-format off
#define SHOT_OPTIONS(settings) \
    {"--size", "WxH", option_size, offsetof(settings, shot.size), \
     "the picture's size in pixels (960x540)", false}, \
    {"--max-pixels", "N", option_max_pixels, offsetof(settings, shot.max_pixels), \
     "the most pixels that --size may ask for (134217728)", false}, \
    {"--samples", "N", option_limit, offsetof(settings, shot.samples), \
     "samples a pixel, rounded up to 1, 4, 9 or 16 (4)", false}, \
    {"--bounces", "N", option_bounces, offsetof(settings, shot.bounces), \
     "the most mirror bounces, from 0 to 16 (4)", false}, \
    {"--eye", "X,Y,Z", option_vec3, offsetof(settings, shot.eye), \
     "where the camera is", false}, \
    {"--target", "X,Y,Z", option_vec3, offsetof(settings, shot.target), \
     "the point that it looks at", false}, \
    {"--up", "X,Y,Z", option_vec3, offsetof(settings, shot.up), \
     "the direction that shows as up (0,1,0)", false}, \
    {"--fov", "DEG", option_distance, offsetof(settings, shot.fov), \
     "the vertical field of view", false}
// clang-format on

option_parser option_bounces;    // uint32_t
option_parser option_max_pixels; // uint32_t

// Returns what is wrong with the settings, or NULL.
const char *find_shot_misuse(const shot_settings *shot);

// It points into itself, so it must not be copied.
typedef struct stage {
    rpb_scene *scene; // One of these two is open.
    dcl_scene dcl;
    rpb_dvec origin; // Of the tracer and the frame, in the file's coordinates.
    rpb_tracer *tracer;
    rpb_frame frame;
    rpb_lighting lighting;
    rpb_light spare_lights[RPB_SPARE_LIGHTS];
} stage;

// These report what goes wrong, and return an exit status. Close the stage whatever they return.

// Opens a scene file or a model, and makes its tracer about the site that the shot is at.
int stage_open(stage *self, const scene_settings *settings, const shot_settings *shot);

// The same for a Decentraland scene's folder, with the colliders that are on some layer.
int stage_open_dcl(stage *self, const scene_settings *settings);

// Makes the frame and the lighting.
int stage_aim(stage *self, const shot_settings *shot);

void stage_close(stage *self);
