// One way to run either language's shaders.
#ifndef TESTS_GPU_BACKEND_H
#define TESTS_GPU_BACKEND_H

#include "support/support.h"

// Rows of so many pixels meet the alignment of 256 bytes that WebGPU asks for.
enum { RAYS_A_ROW = 64 };

typedef enum draw_kind {
    DRAW_PICTURE, // From a packed frame to RGBA bytes, top row first.
    DRAW_PASS,    // From a pass of one to RGBA floats, likewise.
    DRAW_RAYS,    // From a `shader_ray` for each pixel to a `shader_answer`.
} draw_kind;

typedef struct shader_ray {
    rpb_vec3 origin;
    float t_min;
    rpb_vec3 direction;
    float t_max;
} shader_ray;

typedef struct shader_answer {
    float index; // -1 on a miss.
    float t;
    float slope; // The normal's dot product with the direction.
    float is_occluded;
} shader_answer;

typedef struct draw_call {
    draw_kind kind;
    uint32_t width, height; // The width is a multiple of RAYS_A_ROW, and for rays equal to it.
    const void *scene, *input;
    size_t scene_bytes, input_bytes;
} draw_call;

typedef struct backend {
    void (*draw)(const draw_call *call, void *output); // Fails the running test if it cannot.
    void (*close)(void);
    bool limits_loops;
} backend;

// Each returns 0, or else prints why not and returns EXIT_SKIPPED if something is not installed.
int open_glsl(backend *opened);
int open_wgsl(backend *opened);

#endif
