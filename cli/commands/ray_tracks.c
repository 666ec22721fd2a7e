// Reads a file of rays, and finds where each one ends.
#include "commands/ray_tracks.h"

#include "rays/file.h"

#include <stdlib.h>

static ray_track follow(const rpb_world *world, const rpb_cast_options *options, const rpb_ray *ray,
                        const rpb_probe *probe)
{
    rpb_hit hit = {.distance = ray->max_distance};
    bool is_hit =
        probe ? rpb_sweep(world, probe, ray, options, &hit) : rpb_cast(world, ray, options, &hit);
    return (ray_track){ray->origin, ray->direction, ray->min_distance, hit.distance,
                       is_hit,      hit.position,   hit.normal};
}

static void add_run(const rpb_world *world, const rpb_cast_options *options, const ray_run *run,
                    ray_tracks *tracks)
{
    if (tracks->count + run->ray_count > tracks->capacity) {
        tracks->capacity = 2 * tracks->capacity + RUN_LINES;
        tracks->items = resize(tracks->items, tracks->capacity, sizeof *tracks->items);
    }
    for (size_t i = 0; i < run->ray_count; i++) {
        rpb_ray ray = run->rays[i].ray;
        ray.origin = about_origin(run->rays[i].origin, tracks->origin);
        tracks->items[tracks->count++] = follow(world, options, &ray, run->probes[i]);
    }
}

static int track_in_world(const rpb_world *world, const rpb_cast_options *options,
                          const line_source *source, ray_tracks *tracks)
{
    const rpb_ray defaults = rpb_ray_from((rpb_vec3){0, 0, 0}, (rpb_vec3){0, 0, 0});
    ray_file file;
    if (!ray_file_open(&file, source, &defaults)) return EXIT_BAD_INPUT;
    ray_run run = {0};
    rays_result result = RAYS_READY;
    while (result == RAYS_READY) {
        result = ray_file_wait(&file);
        while (result == RAYS_READY && ray_file_take(&file, &run)) {
            ray_file_parse(&file, &run);
            add_run(world, options, &run, tracks);
            if (!ray_file_report(&file, &run)) result = RAYS_FAILED;
        }
    }
    ray_shapes_clear(&run.shapes);
    ray_file_close(&file);
    return result == RAYS_END ? EXIT_DONE : EXIT_BAD_INPUT;
}

int track_rays(const stage *scene, const line_source *source, ray_tracks *tracks)
{
    tracks->origin = scene->origin;
    if (!scene->scene) {
        const rpb_cast_options as_in_explorers = {.cull_back_faces = true};
        return track_in_world(rpb_dcl_scene_world(scene->dcl.scene), &as_in_explorers, source,
                              tracks);
    }
    rpb_world *world;
    int status = create_world(&world);
    if (status != EXIT_DONE) return status;
    rpb_status added = rpb_scene_add_to_world(scene->scene, world);
    if (added != RPB_OK) report_error("%s", rpb_status_text(added));
    status = added == RPB_OK ? track_in_world(world, NULL, source, tracks) : EXIT_BAD_INPUT;
    rpb_world_destroy(world);
    return status;
}
