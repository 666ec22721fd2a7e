// Puts rays and frames to the shaders, and holds their answers to the CPU's.
#ifndef TESTS_GPU_COMPARE_H
#define TESTS_GPU_COMPARE_H

#include "gpu/suites.h"
#include "rayprobe/gpu.h"

enum { PICTURE_WIDTH = 192, PICTURE_HEIGHT = 144 };

typedef struct test_scene {
    rpb_tracer *tracer;
    rpb_packed packed;
} test_scene;

// Whether scene_of packs as instances, with the default tolerance. Each suite is run both ways.
extern bool packs_instanced;

test_scene scene_of(const rpb_occluder *occluders, size_t count);
void scene_release(test_scene *scene);

void cast_rays(const rpb_packed *packed, const shader_ray *rays, size_t count,
               shader_answer *answers);

// Of rays from within and around the scene, 99.9% must get the CPU's primitive and occlusion.
// Some of them must hit, and some miss.
void assert_rays_agree(const char *name, const test_scene *scene);

// 99.5% of pixels must be within 2 of the CPU's in every channel. If RAYPROBE_PICTURES names a
// folder, the shaders' picture goes there as NAME.ppm, with the CPU's under it.
void assert_pictures_agree(const char *name, const test_scene *scene, const rpb_frame *frame);

// The same for the sum of the frame's passes.
void assert_passes_agree(const char *name, const test_scene *scene, const rpb_frame *frame);

#endif
