// Groups a scene's colliders by the gaps between them, and makes a world for each group.
#include "commands/sites.h"

#include "base/vec.h"

#include <stdlib.h>

// Rays within this distance of a site's origin are right to a millimetre.
static const double least_gap = 16384;

// A group may be found in pieces, until a collider between them comes.
enum { MOST_PIECES = 64 };

typedef struct pieces {
    precise_bounds items[MOST_PIECES];
    size_t count;
} pieces;

static double gap_between(precise_bounds a, precise_bounds b)
{
    rpb_dvec ahead = vec_sub(a.min, b.max), behind = vec_sub(b.min, a.max);
    return greater(greater(greater(ahead.x, behind.x), greater(ahead.y, behind.y)),
                   greater(ahead.z, behind.z));
}

static bool add_piece(pieces *found, precise_bounds bounds)
{
    for (size_t i = 0; i < found->count; i++) {
        if (gap_between(found->items[i], bounds) > least_gap) continue;
        bounds = join_bounds(bounds, found->items[i]);
        found->items[i] = found->items[--found->count];
        return add_piece(found, bounds);
    }
    if (found->count == MOST_PIECES) return false;
    found->items[found->count++] = bounds;
    return true;
}

static rpb_dvec origin_within(precise_bounds bounds)
{
    rpb_dvec middle = vec_scale(vec_add(bounds.min, bounds.max), 0.5);
    bool is_compact = vec_largest(vec_sub(bounds.max, bounds.min)) < vec_largest(middle);
    if (!is_far(middle) || !is_compact || !(vec_largest(middle) < 1e15)) return (rpb_dvec){0, 0, 0};
    // A round origin keeps round positions exact.
    rpb_dvec steps = {round(middle.x / 256), round(middle.y / 256), round(middle.z / 256)};
    return widen(nearest_floats(vec_scale(steps, 256)));
}

site_list find_sites(const rpb_scene *scene)
{
    site_list sites = {.items[0].origin = rpb_scene_origin(scene), .count = 1};
    pieces found = {0};
    for (size_t i = 0; i < rpb_scene_count(scene); i++) {
        precise_bounds bounds = loose_bounds(scene, i);
        if (!bounds_are_empty(bounds) && !add_piece(&found, bounds)) return sites;
    }
    if (found.count < 2 || found.count > MOST_SITES) return sites;
    for (sites.count = 0; sites.count < found.count; sites.count++) {
        precise_bounds bounds = found.items[sites.count];
        sites.items[sites.count] = (site){.origin = origin_within(bounds), .bounds = bounds};
    }
    return sites;
}

size_t nearest_site(const site_list *sites, rpb_dvec point)
{
    size_t nearest = 0;
    precise_bounds at = {point, point};
    for (size_t i = 1; i < sites->count; i++)
        if (gap_between(sites->items[i].bounds, at) < gap_between(sites->items[nearest].bounds, at))
            nearest = i;
    return nearest;
}

rpb_vec3 about_origin(rpb_dvec point, rpb_dvec origin)
{
    return nearest_floats(vec_sub(point, origin));
}

static rpb_status make_world(const loaded_scene *loaded, site *place)
{
    rpb_status status = rpb_world_create(&(rpb_world_options){.isa = loaded->isa}, &place->world);
    if (status == RPB_OK) status = rpb_scene_add_about(loaded->scene, place->world, place->origin);
    return status == RPB_OK ? rpb_world_optimize(place->world) : status;
}

int load_scene(const scene_settings *settings, loaded_scene *loaded)
{
    *loaded = (loaded_scene){.lock = PTHREAD_MUTEX_INITIALIZER};
    int status = choose_isa(&loaded->isa);
    if (status == EXIT_DONE) status = read_scene(settings, &loaded->scene);
    if (status != EXIT_DONE) return status;
    loaded->sites = find_sites(loaded->scene);
    rpb_status made = loaded->sites.count == 1 ? make_world(loaded, loaded->sites.items) : RPB_OK;
    if (made == RPB_OK) return EXIT_DONE;
    report_error("%s: %s", settings->path, rpb_status_text(made));
    unload_scene(loaded);
    return EXIT_BAD_INPUT;
}

void unload_scene(loaded_scene *loaded)
{
    for (size_t i = 0; i < loaded->sites.count; i++)
        rpb_world_destroy(loaded->sites.items[i].world);
    rpb_scene_destroy(loaded->scene);
    pthread_mutex_destroy(&loaded->lock);
}

const site *open_site(loaded_scene *loaded, size_t index)
{
    site *place = &loaded->sites.items[index];
    pthread_mutex_lock(&loaded->lock);
    if (!place->world && make_world(loaded, place) != RPB_OK) run_out_of_memory();
    pthread_mutex_unlock(&loaded->lock);
    return place;
}
