// Reads scenes and makes worlds, reporting what goes wrong.
#include "load.h"

#include <stdlib.h>
#include <strings.h>

static bool find_isa(const char *name, rpb_isa *isa)
{
    for (*isa = RPB_ISA_BEST; rpb_isa_name(*isa); ++*isa)
        if (strcasecmp(name, rpb_isa_name(*isa)) == 0) return true;
    return false;
}

int create_world(rpb_world **world)
{
    rpb_world_options options = {0};
    const char *name = getenv("RAYPROBE_ISA");
    if (name && *name && !find_isa(name, &options.isa)) {
        report_error("RAYPROBE_ISA must be scalar, sse2, avx2, avx512 or neon, not '%s'", name);
        return EXIT_BAD_USAGE;
    }
    rpb_status status = rpb_world_create(&options, world);
    if (status == RPB_OK) return EXIT_DONE;
    if (status != RPB_ERROR_UNSUPPORTED) {
        report_error("%s", rpb_status_text(status));
        return EXIT_BAD_INPUT;
    }
    report_error("RAYPROBE_ISA=%s: %s", rpb_isa_name(options.isa), rpb_status_text(status));
    return EXIT_BAD_USAGE;
}

int choose_isa(rpb_isa *isa)
{
    rpb_world *world;
    int status = create_world(&world);
    if (status != EXIT_DONE) return status;
    *isa = rpb_world_isa(world);
    rpb_world_destroy(world);
    return EXIT_DONE;
}

void pass_on_warning(void *context, const char *message)
{
    (void)context;
    report_warning("%s", message);
}

int read_scene(const scene_settings *settings, rpb_scene **scene)
{
    rpb_read_options options = settings->read;
    options.warn = pass_on_warning;
    rpb_error error;
    if (rpb_scene_read(settings->path, &options, scene, &error) == RPB_OK) return EXIT_DONE;
    report_error("%s", error.message);
    return EXIT_BAD_INPUT;
}

static int fill_world(const char *path, const loaded_scene *loaded)
{
    rpb_status status = rpb_scene_add_to_world(loaded->scene, loaded->world);
    if (status == RPB_OK) status = rpb_world_optimize(loaded->world);
    if (status == RPB_OK) return EXIT_DONE;
    report_error("%s: %s", path, rpb_status_text(status));
    return EXIT_BAD_INPUT;
}

int load_scene(const scene_settings *settings, loaded_scene *loaded)
{
    *loaded = (loaded_scene){0};
    int status = create_world(&loaded->world);
    if (status == EXIT_DONE) status = read_scene(settings, &loaded->scene);
    if (status == EXIT_DONE) status = fill_world(settings->path, loaded);
    if (status != EXIT_DONE) unload_scene(loaded);
    return status;
}

void unload_scene(loaded_scene *loaded)
{
    rpb_world_destroy(loaded->world);
    rpb_scene_destroy(loaded->scene);
    *loaded = (loaded_scene){0};
}
