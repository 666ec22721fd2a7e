// Levels of blocks on a grid, each built in every way that a user might, and the probes that walk
// them. What is true of one is found by the slow methods of separation.h.
#ifndef TESTS_CONVEX_BLOCKS_H
#define TESTS_CONVEX_BLOCKS_H

#include "separation.h"

enum { MOST_BLOCKS = 96, WALKER_KINDS = 7 };

typedef enum level_kind { FLOOR, ROOM, STAIRS, LEDGE, LINTEL, LEVEL_KINDS } level_kind;

typedef enum build_kind {
    AS_BOXES,
    AS_HULLS,
    AS_MESHES,   // One for each block.
    AS_ONE_MESH, // With the faces that are buried between blocks.
    AS_ONE_SKIN, // Without them.
    AS_TRIANGLES,
    BUILD_KINDS,
} build_kind;

// Its floor is y = 0, from -3 to 3 in x and z, in tiles of 1. What else there is begins at x = 1:
// a wall, with another at z = 1; steps of 0.25 by 0.5; a drop; or a beam 1.5 above the floor.
typedef struct level {
    rpb_bounds blocks[MOST_BLOCKS]; // Before they are placed.
    size_t count;
    rpb_transform place;
} level;

level make_level(level_kind kind, rpb_transform place);

// With its ids, and the order of its blocks and triangles, shuffled.
rpb_world *build_level(const level *plan, build_kind kind, rng *random);

// A box, a sphere, a capsule, a cylinder, a cone on its tip, a turned box or a wide box, upright in
// the level. Each reaches 0.5 above and below its origin.
void make_walker(body *made, int kind, const level *plan);

// From the level's own space.
rpb_vec3 level_point(const level *plan, rpb_vec3 point);
rpb_vec3 level_direction(const level *plan, rpb_vec3 direction);

// The most that a walker at a point of the world is sunk in any one block.
double depth_in_level(const level *plan, const body *walker, vector at);
bool touches_level(const level *plan, const body *walker, vector at);

// Moves a probe, sliding along each surface that it meets, by the recipe of docs/sweeps.md.
rpb_vec3 slide(const rpb_world *world, const rpb_probe *probe, rpb_vec3 at, rpb_vec3 move);

#endif
