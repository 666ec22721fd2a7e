// Reads CameraModeArea, MainCamera and VirtualCamera.
#include "decentraland/protocol/camera_fields.h"

rpb_camera_mode_area rpb_read_camera_mode_area(rpb_slice bytes, const char **fault)
{
    rpb_camera_mode_area read = {0};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        if (f.number == 1) read.size = rpb_proto_vec3(&f);
        if (f.number == 2) read.mode = rpb_proto_u32(&f);
    }
    return read;
}

uint32_t rpb_read_main_camera(rpb_slice bytes, const char **fault)
{
    uint32_t entity = 0;
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);)
        if (f.number == 1) entity = rpb_proto_u32(&f);
    return entity;
}

static void read_transition(rpb_proto_fields transition, rpb_virtual_camera *camera)
{
    enum { TIME = 1, SPEED = 2 };
    while (rpb_proto_next(&transition)) {
        if (transition.number > SPEED) continue;
        float value = rpb_proto_float(&transition);
        camera->seconds = transition.number == TIME ? value : 0;
        camera->speed = transition.number == SPEED ? value : 0;
    }
}

rpb_virtual_camera rpb_read_virtual_camera(rpb_slice bytes, const char **fault)
{
    rpb_virtual_camera read = {0};
    for (rpb_proto_fields f = rpb_proto_fields_of(bytes, fault); rpb_proto_next(&f);) {
        if (f.number == 1) read_transition(rpb_proto_message(&f), &read);
        if (f.number == 2) read.target = rpb_proto_u32(&f);
        if (f.number == 3) read.field_of_view = rpb_proto_float(&f);
        read.has_target |= f.number == 2;
    }
    if (read.field_of_view <= 0 || read.field_of_view >= 180)
        read.field_of_view = RPB_DEFAULT_FIELD_OF_VIEW;
    return read;
}
