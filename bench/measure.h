// The clock, and the statistics that turn rounds into a row's figures.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "common.h"

enum { MAX_ROUNDS = 200, MAX_DETAILS = 6 };

// One figure a round for each side.
typedef struct samples {
    double ours[MAX_ROUNDS], peer[MAX_ROUNDS];
    int count;
} samples;

// A further figure that only some rows have, such as the worst tick.
typedef struct detail {
    const char *name;
    double value;
} detail;

typedef struct result {
    const char *peer_name; // What the row races against; NULL for Embree.
    double ours, peer;     // Medians, in the row's unit.
    double ratio;          // The median of the rounds' ratios; above 1 when we are better.
    double quartiles[2];   // Of those ratios.
    size_t disagreements;
    detail details[MAX_DETAILS];
    int detail_count;
} result;

// The processor time that this process has used, which leaves out time given to other programs.
double seconds_now(void);

// The time that has passed, for work that threads share.
double wall_seconds_now(void);

// The value that `share` of them lie below, from 0 for the least to 1 for the greatest.
double quantile(const double *values, int count, double share);

// The figures for costs, where less is better.
result result_of_costs(const samples *costs);

// The figures for doing `amount` of work in each of these times, as millions a second.
result result_of_speeds(const samples *seconds, size_t amount);

void result_add_detail(result *figures, const char *name, double value);

// Counts the rays that only one side hits, that differ in distance by more than `tolerance`, or
// that hit the same thing with different normals. Two ids at one distance are a tie, and agree.
size_t count_disagreements(const answer *ours, const answer *peer, size_t count, float tolerance);

#endif
