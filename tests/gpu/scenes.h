// The scenes that the shaders are tested on.
#ifndef TESTS_GPU_SCENES_H
#define TESTS_GPU_SCENES_H

#include "gpu/compare.h"

// Every kind of primitive and material, with mirrors, on a floor that is 10 times `unit` across.
test_scene mixed_scene(float unit);

// One of each kind, for that scene.
void mixed_lights(float unit, rpb_light lights[3]);

// Two hundred colliders of a few shapes, under all sorts of transforms.
test_scene crowd_scene(void);

enum { BALL_RINGS = 32, BALL_SECTORS = 64 };

// A closed, bumpy mesh about the origin, with a radius from 0.85 to 1.15 times `size`.
test_scene ball_scene(float size);

// One of its vertices. Rings 0 and BALL_RINGS are its poles.
rpb_vec3 ball_vertex(float size, int ring, int sector);

// One shiny mesh collider.
test_scene mesh_scene(const rpb_mesh_desc *mesh);

#endif
