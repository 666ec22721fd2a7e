// Puts every kind of query to a world and hashes the answers, so that two worlds can be compared.
#ifndef TESTS_HISTORY_ANSWERS_H
#define TESTS_HISTORY_ANSWERS_H

#include "support/random_scene.h"

typedef struct questions {
    rpb_ray *rays;
    rpb_vec3 *points; // Near colliders.
    size_t count;     // Of each. Only some are used for the slower queries.
    rpb_probe probe;
    rpb_cast_options options;
} questions;

typedef enum query_kind {
    QUERY_LIST,
    QUERY_GET,
    QUERY_CAST,
    QUERY_BATCH,
    QUERY_ALL,
    QUERY_THROUGH,
    QUERY_SWEEP,
    QUERY_OVERLAP,
    QUERY_CLOSEST,
    QUERY_CONTAINING,
    QUERY_KINDS,
} query_kind;

typedef struct answers {
    uint64_t hashes[QUERY_KINDS];
} answers;

// They borrow one of the scene's shapes.
questions questions_about(random_scene *scene, size_t count);
void questions_free(questions *asked);

// Asserts nothing, so any thread may call it. Shapes are told apart by their addresses.
answers answers_of(const rpb_world *world, const questions *asked);

// Names the queries that differ.
#define assert_answers(world, asked, expected)                                                     \
    check_answers(answers_of(world, asked), expected, __FILE__, __LINE__)
void check_answers(answers found, answers expected, const char *file, int line);

#endif
