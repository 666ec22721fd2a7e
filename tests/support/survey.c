// Asks a world everything, and compares the answers.
#include "support/survey.h"

void bundle_rays(rpb_ray rays[SURVEY_RAYS], rng *random)
{
    enum { PACKET = 32 };
    for (size_t i = 0; i < 2 * (size_t)PACKET; i++) {
        const rpb_ray *lead = &rays[i - i % PACKET];
        float spread = (fabsf(lead->direction.x) + fabsf(lead->direction.z) + 1) / 50;
        if (i % PACKET != 0)
            rays[i] = rpb_ray_from(lead->origin,
                                   vec3_along(lead->direction, rng_direction(random), spread));
    }
}

// What lies past the end of a list is not an answer.
static void tidy_list(rpb_hit list[SURVEY_ROOM], size_t count)
{
    for (size_t i = count; i < SURVEY_ROOM; i++)
        list[i] = missed_hit();
}

survey *survey_world(const rpb_world *world, const rpb_ray rays[SURVEY_RAYS], float probe_size,
                     const rpb_cast_options *options)
{
    const float s = probe_size;
    rpb_shape *probes[4] = {make_capsule(0.3f * s, s), make_box(0.2f * s, 3 * s, 0.2f * s),
                            make_sphere(s), make_cylinder(0.4f * s, 0.4f * s, s)};
    survey *a = allocate(1, sizeof *a);
    rpb_cast_batch(world, rays, SURVEY_RAYS, options, a->batch);
    rpb_cast_any_batch(world, rays, SURVEY_RAYS, options, a->blocked[0]);
    for (size_t i = 0; i < SURVEY_RAYS; i++) {
        a->alone[i] = cast_with(world, rays[i], options);
        a->swept[i] = a->closest[i] = missed_hit();
        a->blocked[1][i] = rpb_cast_any(world, &rays[i], options);
        a->counts[i][0] = rpb_cast_through(world, &rays[i], options, a->lists[i][0], SURVEY_ROOM);
        a->counts[i][3] = rpb_cast_all(world, &rays[i], options, NULL, 0);
        if (i % 5 == 0) {
            rpb_probe probe = rpb_probe_from(probes[i % 4]);
            if (i % 3 == 0) probe.transform = placed(V(0, 0, 0), i + 1, V(1, 1, 1));
            rpb_sweep(world, &probe, &rays[i], options, &a->swept[i]);
            a->blocked[2][i] = rpb_sweep_any(world, &probe, &rays[i], options);
            rpb_find_closest(world, rays[i].origin, INFINITY, 1, options, &a->closest[i]);
            probe.transform.position = a->alone[i].position;
            a->counts[i][1] = rpb_overlap(world, &probe, 1, options, a->lists[i][1], SURVEY_ROOM);
            a->counts[i][2] =
                rpb_find_contacts(world, &probe, 0.2f * s, 1, options, a->lists[i][2], SURVEY_ROOM);
        }
        for (size_t k = 0; k < 3; k++)
            tidy_list(a->lists[i][k], a->counts[i][k]);
    }
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        rpb_shape_release(probes[i]);
    return a;
}

void survey_each_hit(survey *answers, void (*visit)(void *context, rpb_hit *hit), void *context)
{
    for (size_t i = 0; i < SURVEY_RAYS; i++) {
        rpb_hit *singles[] = {&answers->batch[i], &answers->alone[i], &answers->swept[i],
                              &answers->closest[i]};
        for (size_t k = 0; k < COUNT_OF(singles); k++)
            if (!is_miss(*singles[k])) visit(context, singles[k]);
        for (size_t k = 0; k < 3; k++)
            for (size_t n = 0; n < answers->counts[i][k] && n < SURVEY_ROOM; n++)
                visit(context, &answers->lists[i][k][n]);
    }
}

size_t assert_same_survey(const rpb_ray rays[SURVEY_RAYS], const survey *given,
                          const survey *expected)
{
    size_t hit_count = 0;
    for (size_t i = 0; i < SURVEY_RAYS; i++) {
        assert_same_hit(&rays[i], given->alone[i], expected->alone[i]);
        assert_same_hit(&rays[i], given->batch[i], expected->batch[i]);
        assert_same_hit(&rays[i], given->swept[i], expected->swept[i]);
        assert_same_hit(&rays[i], given->closest[i], expected->closest[i]);
        hit_count += expected->blocked[0][i];
    }
    assert_memory_equal(given, expected, sizeof *given);
    return hit_count;
}
