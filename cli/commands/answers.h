// Casts a batch of rays, and holds the answers until they are written.
#pragma once

#include "rayprobe/sweep.h"

#include "commands/sites.h"
#include "output/results.h"
#include "rays/fields.h"

typedef enum query_kind { QUERY_CLOSEST, QUERY_ANY, QUERY_ALL, QUERY_THROUGH } query_kind;
#define QUERY_WORDS "closest|any|all|through"

// What is asked of every ray.
typedef struct query {
    query_kind kind;
    rpb_cast_options options;
    const rpb_probe *probe; // What a ray sweeps if it has no shape of its own; or NULL.
    loaded_scene *loaded;
    const result_format *format;
} query;

enum { MOST_BATCH_RAYS = 256 };

// Start one as {0}, and use it for any number of batches.
typedef struct answers {
    rpb_ray rays[MOST_BATCH_RAYS]; // Each about the origin of its site.
    const site *sites[MOST_BATCH_RAYS];
    const rpb_probe *const *probes;
    bool is_batched; // Or else each ray is cast when its answer is added.
    bool blocked[MOST_BATCH_RAYS];
    rpb_hit_range ranges[MOST_BATCH_RAYS];
    rpb_hit *hits;
    size_t hit_capacity;
} answers;

// `probes` has each ray's own shape, or NULL. They must last until the answers have been added.
void answers_cast(answers *batch, const query *asked, const given_ray *given,
                  const rpb_probe *const *probes, size_t count);

// Adds the answer to one ray of the batch. Call it for each in order.
void answers_add(answers *batch, const query *asked, size_t index, text *out);

void answers_free(answers *batch);

// Prints the answer to one valid ray, and returns the exit status.
int answer_one_ray(const query *asked, const given_ray *ray);
