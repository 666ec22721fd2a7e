// The clock, medians and quartiles, and the comparison of answers.
#include "measure.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double seconds_now(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

double wall_seconds_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(const double *values, int count, double share)
{
    assert(count > 0 && count <= MAX_ROUNDS);
    double sorted[MAX_ROUNDS];
    memcpy(sorted, values, (size_t)count * sizeof *values);
    qsort(sorted, (size_t)count, sizeof *sorted, compare_doubles);
    double place = share * (count - 1);
    int below = (int)place, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (place - below) * (sorted[above] - sorted[below]);
}

result result_of_costs(const samples *costs)
{
    int count = costs->count;
    double ratios[MAX_ROUNDS];
    for (int i = 0; i < count; i++)
        ratios[i] = costs->peer[i] / costs->ours[i];
    return (result){
        .ours = quantile(costs->ours, count, 0.5),
        .peer = quantile(costs->peer, count, 0.5),
        .ratio = quantile(ratios, count, 0.5),
        .quartiles = {quantile(ratios, count, 0.25), quantile(ratios, count, 0.75)},
    };
}

result result_of_speeds(const samples *seconds, size_t amount)
{
    result figures = result_of_costs(seconds);
    figures.ours = 1e-6 * (double)amount / figures.ours;
    figures.peer = 1e-6 * (double)amount / figures.peer;
    return figures;
}

void result_add_detail(result *figures, const char *name, double value)
{
    assert(figures->detail_count < MAX_DETAILS);
    figures->details[figures->detail_count++] = (detail){name, value};
}

static bool answers_agree(answer a, answer b, float tolerance)
{
    if (a.distance < 0 || b.distance < 0) return a.distance < 0 && b.distance < 0;
    if (!(fabsf(a.distance - b.distance) <= tolerance)) return false;
    if (a.id != b.id) return true;
    return fabsf(dot(a.normal, b.normal)) >= 0.99f * length(a.normal) * length(b.normal);
}

size_t count_disagreements(const answer *ours, const answer *peer, size_t count, float tolerance)
{
    size_t disagreements = 0;
    for (size_t i = 0; i < count; i++)
        disagreements += !answers_agree(ours[i], peer[i], tolerance);
    return disagreements;
}
