// Makes transforms in bulk, with the core's own arithmetic.
#include "edits.h"

void rpb_py_compose(const rpb_quat *rotations, const rpb_vec3 *scales, size_t count,
                    rpb_transform *transforms)
{
    for (size_t i = 0; i < count; i++)
        transforms[i] = rpb_transform_from((rpb_vec3){0, 0, 0}, rotations[i], scales[i]);
}
