// A scene made ready for rays. A world's coordinates are floats, so each place that lies far from
// the rest has a world about an origin of its own, and a ray is cast in the nearest. Every world
// holds the whole scene.
#pragma once

#include "commands/bounds.h"
#include "commands/load.h"

#include <pthread.h>

typedef struct site {
    rpb_dvec origin; // In the file's coordinates, as the bounds are.
    precise_bounds bounds;
    rpb_world *world; // NULL until it is needed.
} site;

enum { MOST_SITES = 8 };

// Nearly every scene has one.
typedef struct site_list {
    site items[MOST_SITES];
    size_t count;
} site_list;

// Makes no world.
site_list find_sites(const rpb_scene *scene);

// The index of the site nearest to a point.
size_t nearest_site(const site_list *sites, rpb_dvec point);

// A point of the file in the coordinates of a world or a tracer.
rpb_vec3 about_origin(rpb_dvec point, rpb_dvec origin);

typedef struct loaded_scene {
    rpb_scene *scene;
    site_list sites;
    rpb_isa isa;
    pthread_mutex_t lock; // Guards the sites' worlds.
} loaded_scene;

// Reports what goes wrong, and returns an exit status. On failure there is nothing to unload.
int load_scene(const scene_settings *settings, loaded_scene *loaded);
void unload_scene(loaded_scene *loaded);

// Gives a site with its world, on any thread. Ends the program if memory has run out.
const site *open_site(loaded_scene *loaded, size_t index);
