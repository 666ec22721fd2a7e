// Reads scenes and makes worlds, reporting what goes wrong.
#include "commands/load.h"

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

rpb_read_options guarded_options(rpb_read_options options, output_guard *guard)
{
    options.warn = pass_on_warning;
    options.note_file = guard_input;
    options.context = guard;
    return options;
}

int read_scene(const scene_settings *settings, rpb_scene **scene)
{
    *scene = NULL;
    if (settings->time.is_given && !settings->read.clip) {
        report_error("--time needs --clip; 'rayprobe info' lists a file's clips");
        return EXIT_BAD_USAGE;
    }
    output_guard guard = settings->guard;
    rpb_read_options options = guarded_options(settings->read, &guard);
    options.clip_time = settings->time.seconds;
    rpb_error error;
    rpb_status status = rpb_scene_read(settings->path, &options, scene, &error);
    if (guard.has_refused) {
        rpb_scene_destroy(*scene);
        *scene = NULL;
        return EXIT_BAD_USAGE;
    }
    if (status != RPB_OK) report_error("%s", error.message);
    return status == RPB_OK ? EXIT_DONE : EXIT_BAD_INPUT;
}
