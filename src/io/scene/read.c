// Reads a scene from either kind of file: a scene file or a bare model.
#include "core/base/memory.h"
#include "io/model/detect.h"
#include "io/scene/file.h"
#include "io/scene/model.h"

#include "io/scene/clip.h"
#include <math.h>

static rpb_status fill(rpb_reader *reader, rpb_scene *scene)
{
    rpb_bytes file;
    RPB_TRY(rpb_file_read(reader, reader->path, &file));
    rpb_format format;
    rpb_status status = rpb_file_identify(reader, &file, &format);
    if (status == RPB_OK)
        status = format == RPB_FORMAT_SCENE
                     ? rpb_scene_file_parse(reader, file, scene)
                     : rpb_scene_read_parts(reader, file, format, scene, &scene->entries);
    rpb_bytes_release(reader, &file);
    return status == RPB_OK ? rpb_scene_check_clip(reader, scene) : status;
}

rpb_status rpb_scene_read(const char *path, const rpb_read_options *options, rpb_scene **scene,
                          rpb_error *error)
{
    if (scene) *scene = NULL;
    rpb_reader reader;
    RPB_TRY(rpb_reader_start(&reader, path, options, error));
    if (!path || !scene)
        return rpb_fail(&reader, RPB_ERROR_NULL, "%s", rpb_status_text(RPB_ERROR_NULL));
    if (isnan(reader.options.clip_time))
        return rpb_fail(&reader, RPB_ERROR_NOT_FINITE, "the time in the clip is not a number");

    rpb_scene *made = rpb_allocate(&reader.allocator, 1, sizeof *made);
    if (!made) return rpb_fail_memory(&reader);
    *made = (rpb_scene){.allocator = reader.allocator};
    rpb_status status = fill(&reader, made);
    if (status != RPB_OK) {
        rpb_scene_destroy(made);
        return status;
    }
    rpb_scene_finish(made);
    *scene = made;
    return RPB_OK;
}
