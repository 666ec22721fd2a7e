// Makes the tracer, the frame and the lighting of a scene, reporting what goes wrong.
#include "commands/stage.h"

#include "rays/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_SIDE = 1000000, MOST_PIXELS = 1 << 28 }; // What rpb_png_encode takes.
enum { MOST_BOUNCES = 16, MOST_SAMPLES = 16 };

const shot_settings default_shot = {
    .size = {.x = 960, .y = 540}, .samples = 4, .bounces = 4, .max_pixels = 1 << 27};

const char *option_max_pixels(const option *self, const char *value, void *field)
{
    bool is_valid = !option_limit(self, value, field) && *(uint32_t *)field <= MOST_PIXELS;
    return is_valid ? NULL : "from 1 to 268435456";
}

const char *option_bounces(const option *self, const char *value, void *field)
{
    (void)self;
    uint64_t count;
    if (!parse_whole(span_of(value), MOST_BOUNCES, &count)) return "from 0 to 16";
    *(uint32_t *)field = (uint32_t)count;
    return NULL;
}

const char *find_shot_misuse(const shot_settings *shot)
{
    uint64_t width = (uint64_t)shot->size.x, height = (uint64_t)shot->size.y;
    if (width > MOST_SIDE || height > MOST_SIDE) return "--size may be up to 1000000 each way";
    if (width * height > shot->max_pixels)
        return "--size may be up to --max-pixels in all, which is 134217728 unless given";
    if (shot->fov.is_given && !(shot->fov.value > 0 && shot->fov.value < 180))
        return "--fov must be more than 0 and less than 180";
    return NULL;
}

static int exit_status(const char *subject, rpb_status status)
{
    if (status == RPB_OK) return EXIT_DONE;
    report_error("%s: %s", subject, rpb_status_text(status));
    return EXIT_BAD_INPUT;
}

static rpb_dvec choose_origin(const rpb_scene *scene, const shot_settings *shot)
{
    const given_vec3 *place = shot->eye.is_given ? &shot->eye : &shot->target;
    if (!place->is_given) return rpb_scene_origin(scene);
    site_list sites = find_sites(scene);
    return sites.items[nearest_site(&sites, place->precise)].origin;
}

int stage_open(stage *self, const scene_settings *settings, const shot_settings *shot)
{
    *self = (stage){0};
    rpb_tracer_options options = {0};
    int status = choose_isa(&options.isa);
    if (status == EXIT_DONE) status = read_scene(settings, &self->scene);
    if (status != EXIT_DONE) return status;
    self->origin = choose_origin(self->scene, shot);
    rpb_status made = rpb_scene_recenter(self->scene, self->origin);
    if (made == RPB_OK) made = rpb_scene_create_tracer(self->scene, &options, &self->tracer);
    return exit_status(settings->path, made);
}

static rpb_status trace_world(const rpb_world *world, rpb_tracer **tracer)
{
    size_t count = rpb_world_list(world, NULL, 0), shown = 0;
    rpb_key *keys = resize(NULL, count + 1, sizeof *keys);
    rpb_occluder *occluders = resize(NULL, count + 1, sizeof *occluders);
    rpb_world_list(world, keys, count);
    const rpb_material clay = rpb_material_from((rpb_vec3){0.8f, 0.8f, 0.8f});
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc collider = {0};
        (void)rpb_world_get(world, keys[i].id, keys[i].part, &collider);
        if (collider.layers) occluders[shown++] = rpb_occluder_collider(&collider, clay);
    }
    if (shown == 0) report_warning("the scene as saved has no collider on any layer");
    rpb_tracer_options options = {.isa = rpb_world_isa(world)};
    rpb_status status = rpb_tracer_create(occluders, shown, &options, tracer);
    free(occluders);
    free(keys);
    return status;
}

int stage_open_dcl(stage *self, const scene_settings *settings)
{
    *self = (stage){0};
    const char *path = settings->path;
    if (settings->read.clip || settings->time.is_given) {
        report_error(
            "--clip and --time are for a model or a scene file, not a Decentraland folder");
        return EXIT_BAD_USAGE;
    }
    dcl_settings folder = {.path = path, .read = settings->read, .guard = settings->guard};
    int status = dcl_scene_open(&folder, &self->dcl);
    if (status != EXIT_DONE) return status;
    return exit_status(path, trace_world(rpb_dcl_scene_world(self->dcl.scene), &self->tracer));
}

static uint32_t samples_per_axis(uint32_t samples)
{
    if (samples > MOST_SAMPLES)
        report_warning("--samples %" PRIu32 " is more than the most, so 16 are taken", samples);
    uint32_t side = 1;
    while (side * side < samples && side * side < MOST_SAMPLES)
        side++;
    return side;
}

int stage_aim(stage *self, const shot_settings *shot)
{
    rpb_vec3 eye = about_origin(shot->eye.precise, self->origin);
    rpb_vec3 target = about_origin(shot->target.precise, self->origin);
    rpb_shot wanted = {.width = (uint32_t)shot->size.x,
                       .height = (uint32_t)shot->size.y,
                       .fov_degrees = shot->fov.value,
                       .eye = shot->eye.is_given ? &eye : NULL,
                       .target = shot->target.is_given ? &target : NULL,
                       .up = shot->up.is_given ? &shot->up.value : NULL};
    rpb_frame *frame = &self->frame;
    rpb_status status = rpb_scene_frame(self->scene, self->tracer, &wanted, frame);
    if (status == RPB_OK)
        status = rpb_scene_lighting(self->scene, frame, self->spare_lights, &self->lighting);
    if (status == RPB_OK) status = rpb_frame_fit(frame, &self->lighting, self->tracer);
    if (status != RPB_OK) return exit_status("bad camera", status);

    frame->lighting = &self->lighting;
    frame->samples_per_axis = samples_per_axis(shot->samples);
    frame->max_bounces = shot->bounces;
    const char *reason;
    if (rpb_frame_check(frame, &reason) == RPB_OK) return EXIT_DONE;
    report_error("bad camera: %s", reason);
    return EXIT_BAD_INPUT;
}

void stage_close(stage *self)
{
    rpb_tracer_destroy(self->tracer);
    rpb_scene_destroy(self->scene);
    dcl_scene_close(&self->dcl);
}
