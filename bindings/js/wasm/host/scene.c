// Runs an instance's scene, with the inputs of `dcl serve` and with models from JavaScript.
#include "host.h"

#include "commands/dcl_inputs.h"
#include "core/base/letter_case.h"
#include "decentraland/host/tick.h"
#include "decentraland/scene/assets.h"

static dcl_scene opened;
static dcl_inputs *inputs;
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

static rpb_dcl_loading take_answer(void *context, const char *path, const rpb_model **model)
{
    (void)context;
    (void)path;
    rpb_dcl_loading outcome = answer;
    *model = answer_model;
    answer = 0;
    return outcome;
}

rpb_status open_scene(int32_t base_x, int32_t base_y, const rpb_dcl_parcel *parcels,
                      size_t parcel_count, const void *initial_state, size_t initial_state_size)
{
    opened.base = (rpb_dcl_parcel){base_x, base_y};
    rpb_dcl_scene_options options = {.base = opened.base,
                                     .parcels = parcels,
                                     .parcel_count = parcel_count,
                                     .initial_state = initial_state,
                                     .initial_state_size = initial_state_size,
                                     .loader = {take_answer, js_release_model, NULL},
                                     .reply = js_reply,
                                     .warn = js_warn,
                                     .quota = UINT64_MAX};
    rpb_status status = rpb_dcl_host_create(NULL, &opened.host);
    if (status == RPB_OK) status = rpb_dcl_scene_create(opened.host, &options, &opened.scene);
    if (status == RPB_OK) inputs = dcl_inputs_create(&opened);
    return status;
}

rpb_dcl_scene *get_scene(void)
{
    return opened.scene;
}

const char *apply_input(uint32_t kind, json_t *frame)
{
    static ray_fault fault;
    text payload = {.bytes = (char *)frame, .length = sizeof *frame};
    return dcl_inputs_apply(inputs, (frame_kind)kind, &payload, &fault) ? NULL : fault.cause;
}

rpb_status run_frame(double seconds)
{
    return rpb_dcl_host_frame(opened.host, seconds);
}

const char *get_awaited_path(void)
{
    return awaited_path;
}

rpb_status resume_frame(rpb_dcl_loading outcome, const rpb_model *model)
{
    answer = outcome;
    answer_model = model;
    return rpb_tick_run(opened.scene);
}

void lower_text(char *letters, size_t size)
{
    rpb_lower_text(letters, size);
}
