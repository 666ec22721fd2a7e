// Checks what the caller and its callbacks hand over.
#include "kits/grab/check.h"

#include "core/base/vector.h"

rpb_status rpb_sizes_check(const float *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(sizes[i])) return RPB_ERROR_NOT_FINITE;
        if (sizes[i] < 0) return RPB_ERROR_NEGATIVE_SIZE;
    }
    return RPB_OK;
}

static rpb_status check_line(rpb_vec3 origin, rpb_vec3 direction)
{
    rpb_ray ray = rpb_ray_from(origin, direction);
    return rpb_ray_check(&ray);
}

rpb_status rpb_holder_check(const rpb_holder *holder)
{
    if (!holder) return RPB_ERROR_NULL;
    rpb_status status = check_line(holder->center, holder->up);
    if (status == RPB_OK) status = rpb_sizes_check((float[]){holder->radius, holder->height}, 2);
    return status;
}

rpb_status rpb_grab_desc_check(const rpb_grab_desc *desc)
{
    if (!desc) return RPB_ERROR_NULL;
    if (!desc->get_prop || !desc->set_velocity || (!desc->world && !desc->cast))
        return RPB_ERROR_NULL;
    float sizes[] = {desc->reach, desc->hold_distance, desc->throw_speed, desc->holder_margin};
    return rpb_sizes_check(sizes, sizeof sizes / sizeof *sizes);
}

rpb_status rpb_grab_view_check(const rpb_grab_view *view)
{
    if (!view) return RPB_ERROR_NULL;
    rpb_status status = check_line(view->eye, view->forward);
    if (status == RPB_OK) status = rpb_sizes_check(&view->min_distance, 1);
    if (status == RPB_OK && !rpb_vec3_is_finite(view->right)) status = RPB_ERROR_NOT_FINITE;
    if (status == RPB_OK && view->holder) status = rpb_holder_check(view->holder);
    return status;
}

rpb_status rpb_hold_check(const rpb_hold *hold)
{
    if (!rpb_vec3_is_finite(hold->point)) return RPB_ERROR_NOT_FINITE;
    return check_line(hold->seen_from, hold->throw_direction);
}
