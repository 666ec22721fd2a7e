// An attached shape: another's header over the same data, followed by the joint that it is on.
#include "rayprobe/skin.h"

#include "core/shape/shape.h"

rpb_status rpb_shape_attach(const rpb_shape *original, uint32_t joint, const rpb_transform *offset,
                            rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(original, shape);
    if (status == RPB_OK && offset) status = rpb_transform_check(offset);
    if (status != RPB_OK) return status;
    if (rpb_shape_is_skin(original)) return RPB_ERROR_ARGUMENT;
    if (joint >= RPB_MAX_JOINTS) return RPB_ERROR_INDEX;

    original = rpb_shape_detached(original);
    status = rpb_shape_create(original->kind, &original->allocator, sizeof(rpb_attachment), shape);
    if (status != RPB_OK) return status;
    *(rpb_attachment *)(*shape)->data = (rpb_attachment){rpb_shape_retain((rpb_shape *)original),
                                                         joint, offset ? *offset : rpb_identity()};
    // A query on another thread may be writing a surface's closure.
    memcpy(*shape, original,
           rpb_shape_is_solid(original) ? offsetof(rpb_shape, references)
                                        : offsetof(rpb_shape, closure));
    (*shape)->is_attached = (*shape)->has_joints = true;
    return RPB_OK;
}
