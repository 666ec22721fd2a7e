// Sets and checks the fields of a ray.
#include "rays/fields.h"

#include "base/vec.h"
#include "rays/numbers.h"

#include <stdarg.h>
#include <stdio.h>

const char *const ray_field_names[FIELD_COUNT] = {
    "ox", "oy", "oz", "dx", "dy", "dz", "max_distance", "mask", "min_distance", "ignore_id"};

bool refuse(ray_fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
    va_end(arguments);
    return false;
}

void set_ray_real(given_ray *given, ray_field field, double value)
{
    static const size_t offsets[FIELD_COUNT] = {
        [FIELD_OX] = offsetof(rpb_ray, origin.x),
        [FIELD_OY] = offsetof(rpb_ray, origin.y),
        [FIELD_OZ] = offsetof(rpb_ray, origin.z),
        [FIELD_DX] = offsetof(rpb_ray, direction.x),
        [FIELD_DY] = offsetof(rpb_ray, direction.y),
        [FIELD_DZ] = offsetof(rpb_ray, direction.z),
        [FIELD_MAX_DISTANCE] = offsetof(rpb_ray, max_distance),
        [FIELD_MIN_DISTANCE] = offsetof(rpb_ray, min_distance),
    };
    *(float *)((char *)&given->ray + offsets[field]) = (float)value;
    if (field == FIELD_OX) given->origin.x = value;
    if (field == FIELD_OY) given->origin.y = value;
    if (field == FIELD_OZ) given->origin.z = value;
}

bool set_ray_field(given_ray *given, ray_field field, span digits)
{
    rpb_ray *ray = &given->ray;
    if (field == FIELD_IGNORE_ID) {
        ray->flags |= RPB_RAY_IGNORE_ID;
        return parse_exact(digits, UINT64_MAX, &ray->ignore_id);
    }
    if (field == FIELD_MASK) {
        uint64_t mask;
        if (!parse_exact(digits, UINT32_MAX, &mask)) return false;
        ray->mask = (uint32_t)mask;
        return true;
    }
    double value;
    if (!parse_real(digits, &value)) return false;
    set_ray_real(given, field, value);
    return true;
}

bool refuse_value(ray_fault *fault, const char *label, ray_field field, span value)
{
    if ((field == FIELD_MASK || field == FIELD_IGNORE_ID) && is_rounded(value))
        return refuse(
            fault,
            "%s '%.*s' has been rounded, as by a spreadsheet; write all its digits, in a column "
            "formatted as text",
            label, SPAN_EXCERPT(value));
    const char *expected = "a number";
    if (field == FIELD_MASK) expected = "a whole number from 0 to 4294967295";
    if (field == FIELD_IGNORE_ID) expected = "a whole number, 0 or more";
    return refuse(fault, "%s must be %s, not '%.*s'", label, expected, SPAN_EXCERPT(value));
}

bool check_ray(const rpb_ray *ray, ray_fault *fault)
{
    rpb_status status = rpb_ray_check(ray);
    if (status == RPB_OK) return true;
    const char *not_finite = "is NaN, infinite or too large for a 32-bit float";
    if (!vec_is_finite(ray->origin)) return refuse(fault, "the origin %s", not_finite);
    if (!vec_is_finite(ray->direction)) return refuse(fault, "the direction %s", not_finite);
    if (!isfinite(ray->min_distance)) return refuse(fault, "min_distance %s", not_finite);
    if (isnan(ray->max_distance)) return refuse(fault, "max_distance is NaN");
    return refuse(fault, "%s", rpb_status_text(status));
}
