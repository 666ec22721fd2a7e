// Opens a Decentraland scene in a host of its own, reporting what goes wrong.
#include "commands/dcl_scene.h"

#include "commands/load.h"

static int open_folder(const dcl_settings *settings, dcl_scene *opened)
{
    rpb_read_options options = guarded_options(settings->read, &opened->guard);
    rpb_error error;
    if (rpb_dcl_folder_open(settings->path, &options, &opened->folder, &error) == RPB_OK)
        return EXIT_DONE;
    report_error("%s", error.message);
    return EXIT_BAD_INPUT;
}

static int start_scene(const dcl_settings *settings, rpb_isa isa, dcl_scene *opened)
{
    rpb_dcl_host_options host = settings->host;
    host.isa = isa;
    rpb_dcl_scene_options scene = settings->scene;
    rpb_dcl_folder_describe(opened->folder, &scene);
    scene.warn = pass_on_warning;
    scene.quota = UINT64_MAX; // So that a tick is a frame.
    opened->base = scene.base;

    rpb_status status = rpb_dcl_host_create(&host, &opened->host);
    if (status == RPB_OK) status = rpb_dcl_scene_create(opened->host, &scene, &opened->scene);
    if (status == RPB_OK && settings->waits) return EXIT_DONE;
    if (status == RPB_OK) return dcl_scene_tick(opened, 0) ? EXIT_DONE : EXIT_BAD_INPUT;
    report_error("%s: cannot start the scene: %s", settings->path, rpb_status_text(status));
    return EXIT_BAD_INPUT;
}

int dcl_scene_open(const dcl_settings *settings, dcl_scene *opened)
{
    *opened = (dcl_scene){.guard = settings->guard};
    rpb_isa isa;
    int status = choose_isa(&isa);
    if (status == EXIT_DONE) status = open_folder(settings, opened);
    if (status == EXIT_DONE) status = start_scene(settings, isa, opened);
    if (opened->guard.has_refused) status = EXIT_BAD_USAGE;
    if (status != EXIT_DONE) dcl_scene_close(opened);
    return status;
}

bool dcl_scene_tick(const dcl_scene *opened, double seconds)
{
    rpb_status status = rpb_dcl_host_frame(opened->host, seconds);
    if (status != RPB_OK) report_error("the scene had to stop: %s", rpb_status_text(status));
    return status == RPB_OK;
}

void dcl_scene_close(dcl_scene *opened)
{
    rpb_dcl_host_destroy(opened->host);
    rpb_dcl_folder_close(opened->folder);
    *opened = (dcl_scene){0};
}
