// The rows of the benchmark, in families of one file each.
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "level.h"
#include "measure.h"

// In metres: the size to which the rows with characters scale the level.
#define LEVEL_DIAGONAL 180.0f

// What the command line chose.
typedef struct settings {
    level level;
    rpb_isa isa;
    int rounds;
} settings;

typedef struct row {
    const char *name; // NULL ends a family.
    const char *unit;
    result (*run)(const settings *chosen, int variant);
    int variant; // Tells apart the rows that share a function.
} row;

extern const row mesh_rows[];
extern const row build_rows[];
extern const row world_rows[];
extern const row tick_rows[];
extern const row decay_rows[];
extern const row scale_rows[];
extern const row thread_rows[];
extern const row history_rows[];
extern const row leak_rows[];
extern const row dcl_rows[];
extern const row closest_rows[];
extern const row terrain_rows[];
extern const row character_rows[];
extern const row animation_rows[];
extern const row sweep_rows[]; // Only with BENCH_HAS_BULLET.

#endif
