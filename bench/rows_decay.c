// The rows that wear a world with edits, and race its rays against a fresh, optimised copy.
#include "duel.h"
#include "game.h"
#include "rows.h"

#include <stdlib.h>

enum { WEARING_TICKS = 10000, SORTED_COUNT = 100000 };

static result race_fresh_copy(const settings *chosen, const our_world *worn, const scene *state)
{
    our_world fresh = our_world_create(state, chosen->isa);
    rpb_ray *rays = duel_rays_in_scene(state);
    result figures = duel_run(worn->world, fresh.world, rays, chosen->rounds);
    figures.peer_name = "fresh";
    free(rays);
    our_world_free(&fresh);
    return figures;
}

// The motion of tick_10 and the churn of churn, together.
static result run_motion(const settings *chosen, int ticks)
{
    scene_plan plan = motion_plan(10);
    plan.replaced_count = churn_plan(1).replaced_count;
    scene state = scene_create(plan);
    our_world worn = our_world_create(&state, chosen->isa);
    for (int tick = 0; tick < ticks; tick++) {
        scene_advance(&state);
        our_world_update(&worn, &state);
    }
    result figures = race_fresh_copy(chosen, &worn, &state);
    our_world_free(&worn);
    scene_free(&state);
    return figures;
}

static int compare_along_x(const void *left, const void *right)
{
    const thing *a = left, *b = right;
    if (a->position.x != b->position.x) return a->position.x < b->position.x ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static result run_sorted(const settings *chosen, int count)
{
    scene state = scene_create((scene_plan){.count = (size_t)count});
    qsort(state.things, state.plan.count, sizeof *state.things, compare_along_x);
    our_world worn = our_world_start(&state, chosen->isa, NULL);
    double start = seconds_now();
    for (int i = 0; i < count; i++)
        our_world_add(&worn, &state.things[i]);
    double seconds = seconds_now() - start;

    result figures = race_fresh_copy(chosen, &worn, &state);
    result_add_detail(&figures, "us_per_add", 1e6 * seconds / count);
    our_world_free(&worn);
    scene_free(&state);
    return figures;
}

const row decay_rows[] = {
    {"decay_motion", "Mrays/s", run_motion, WEARING_TICKS},
    {"decay_sorted", "Mrays/s", run_sorted, SORTED_COUNT},
    {0},
};
