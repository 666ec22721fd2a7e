// Runs an instance's scene, with the inputs of `dcl serve`.
#include "host.h"

#include "commands/dcl_inputs.h"

static dcl_scene opened;
static dcl_inputs *inputs;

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
