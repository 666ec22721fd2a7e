// What the tests of characters build their worlds from, and a game's loop to drive one.
#ifndef TESTS_CHARACTER_YARD_H
#define TESTS_CHARACTER_YARD_H

#include "rayprobe/character.h"
#include "support/fixtures.h"

#define TICK (1.0f / 60)

// Each is 1.8 high and about its centre. The first three are 0.6 wide.
typedef enum figure { CAPSULE, BOX, CYLINDER, PEBBLE, BALL, FIGURES } figure;

rpb_shape *make_figure(figure kind);

// A character in a world. Tests speak of a space with +Y up, which `place` takes to the world's.
typedef struct yard {
    rpb_world *world;
    rpb_transform place;
    bool is_meshed; // Whether its blocks are triangles or boxes.
    figure kind;
    rpb_character hero;
    float fall_speed;
    float tolerance; // For a position: the gap, and what floats lose there.
    uint64_t block_count;
} yard;

// Steps through every figure, as boxes and as meshes, in each place: at the origin, 4 km out, and
// with a slanted axis for up. Start `*y` as zeros. Each yard has a floor at y = 0, with id 1.
bool next_yard(yard *y, int *index);

#define FOR_EACH_YARD(y)                                                                           \
    yard y = {0};                                                                                  \
    for (int index = 0; next_yard(&(y), &index);)

// Ids count up. A block is turned about its centre: first about Z, and then about Y.
uint64_t add_block(yard *y, rpb_vec3 min, rpb_vec3 max);
uint64_t add_turned_block(yard *y, rpb_vec3 centre, rpb_vec3 size, float z_degrees,
                          float y_degrees);
void move_block(yard *y, uint64_t id, rpb_vec3 centre, float z_degrees, float y_degrees);

// A slope that rises along +X from the floor at x = 0, for this far along its face.
uint64_t add_ramp(yard *y, float degrees, float length);

// Starts it afresh with its feet at a point.
void put_hero(yard *y, rpb_vec3 feet);
rpb_vec3 feet_of(const yard *y);

rpb_vec3 to_world(const yard *y, rpb_vec3 direction);
rpb_vec3 from_world(const yard *y, rpb_vec3 direction);

// One move, which must not leave it sunk unless it is crushed.
void move_hero(yard *y, rpb_vec3 displacement);

// Walks at a velocity under gravity. Returns how many of the ticks ended off the ground.
int walk(yard *y, float x_speed, float z_speed, int ticks);

// Fails unless that leaves every bit of its position as it is.
#define assert_stays(y, x_speed, z_speed) check_stays(y, x_speed, z_speed, __FILE__, __LINE__)
void check_stays(yard *y, float x_speed, float z_speed, const char *file, int line);

// As assert_true, but names the yard.
#define assert_that(y, condition) check_that(y, condition, #condition, __FILE__, __LINE__)
void check_that(const yard *y, bool holds, const char *text, const char *file, int line);

#endif
