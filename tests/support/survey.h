// Every kind of query along some rays, for holding one world's answers to another's.
#ifndef TESTS_SURVEY_H
#define TESTS_SURVEY_H

#include "support/fixtures.h"

enum { SURVEY_RAYS = 160, SURVEY_ROOM = 24 };

typedef struct survey {
    rpb_hit batch[SURVEY_RAYS], alone[SURVEY_RAYS], swept[SURVEY_RAYS], closest[SURVEY_RAYS];
    rpb_hit lists[SURVEY_RAYS][3][SURVEY_ROOM];
    size_t counts[SURVEY_RAYS][4];
    bool blocked[3][SURVEY_RAYS];
} survey;

// Makes the first two packets' worth of rays fan out from their leaders.
void bundle_rays(rpb_ray rays[SURVEY_RAYS], rng *random);

// For free(). Its probes are about `probe_size` across.
survey *survey_world(const rpb_world *world, const rpb_ray rays[SURVEY_RAYS], float probe_size,
                     const rpb_cast_options *options);

// Calls `visit` for each hit.
void survey_each_hit(survey *answers, void (*visit)(void *context, rpb_hit *hit), void *context);

// Returns how many rays hit.
size_t assert_same_survey(const rpb_ray rays[SURVEY_RAYS], const survey *given,
                          const survey *expected);

#endif
