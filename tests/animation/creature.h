// Seeded skins that are far wilder than any artist's, and the mannequin's rig.
#ifndef TESTS_CREATURE_H
#define TESTS_CREATURE_H

#include "support/survey.h"

#include "rayprobe/animation.h"

enum { MOST_JOINTS = 150, MOST_VERTICES = 300, MOST_TRIANGLES = 400, MOST_WEIGHTS = 8 };

// A strip of triangles, with stray, repeated and missing weights.
typedef struct creature {
    size_t joint_count;
    uint32_t parents[MOST_JOINTS];
    rpb_model_joint bindings[MOST_JOINTS];
    rpb_vec3 vertices[MOST_VERTICES];
    rpb_model_influence influences[MOST_VERTICES * MOST_WEIGHTS];
    uint32_t indices[3 * MOST_TRIANGLES];
    rpb_skin_desc desc;
} creature;

// For free().
creature *creature_create(rng *random);
rpb_shape *creature_skin(const creature *c);

// Writes joints that are turned, and of which a few are stretched, mirrored or scaled to nothing.
void creature_joints(const creature *c, rng *random, rpb_joint *joints);

// Moves each by up to about that many radians.
void creature_stir(const creature *c, rng *random, float amount, rpb_joint *joints);

// Made from the joints themselves, or else from their transforms in the figure's space.
rpb_pose *creature_pose(const creature *c, const rpb_joint *joints, bool by_transforms);

// The corners of a surface's triangles, for free().
rpb_vec3 *corners_of(const rpb_shape *surface, size_t *triangle_count);
rpb_shape *mesh_like(const rpb_shape *surface);

// Many go exactly through a corner.
void aim_at_surface(const rpb_shape *surface, const rpb_transform *place, rng *random,
                    rpb_ray rays[SURVEY_RAYS]);

rpb_rig *mannequin_rig(int coarseness, const rpb_rig_options *options);

// A world with that one figure, whose id is 1.
rpb_world *figure_world(const rpb_rig *rig, uint32_t layers, uint32_t hitbox_layers);

void play(const rpb_rig *rig, rpb_world *world, const char *clip, double time, rpb_transform place);
rpb_vec3 joint_position(const rpb_rig *rig, const rpb_world *world, const char *name);

#endif
