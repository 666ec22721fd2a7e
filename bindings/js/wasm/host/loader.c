// Pauses a tick while JavaScript reads a model, and hands that to the scene.
#include "host.h"

#include "core/base/letter_case.h"
#include "decentraland/host/tick.h"
#include "decentraland/scene/assets.h"

static const char *awaited_path;
static rpb_dcl_loading answer; // 0 until JavaScript has given one.
static const rpb_model *answer_model;

// The linker's --wrap sends every call here, and sets these names.
rpb_status __real_rpb_asset_poll(rpb_dcl_scene *scene, rpb_asset *asset);
rpb_status __wrap_rpb_asset_poll(rpb_dcl_scene *scene, rpb_asset *asset);

// JavaScript cannot read a model within a callback. A loader that said RPB_DCL_LOADING would show
// that to the scene, where the native one never does. So the step fails before it asks, and like
// any step that fails, it is taken again when the tick goes on.
rpb_status __wrap_rpb_asset_poll(rpb_dcl_scene *scene, rpb_asset *asset)
{
    if (asset->state != RPB_DCL_LOADING || answer) return __real_rpb_asset_poll(scene, asset);
    awaited_path = asset->path;
    return RPB_ERROR_NOT_FOUND;
}

rpb_dcl_loading take_answer(void *context, const char *path, const rpb_model **model)
{
    (void)context;
    (void)path;
    rpb_dcl_loading outcome = answer;
    *model = answer_model;
    answer = 0;
    return outcome;
}

const char *get_awaited_path(void)
{
    return awaited_path;
}

rpb_status resume_frame(rpb_dcl_loading outcome, const rpb_model *model)
{
    answer = outcome;
    answer_model = model;
    return rpb_tick_run(get_scene());
}

void lower_text(char *letters, size_t size)
{
    rpb_lower_text(letters, size);
}
