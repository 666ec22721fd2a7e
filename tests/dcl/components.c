// Writes Transforms, and reads the results of rays and of the pointer.
#include "components.h"

#include <math.h>
#include <string.h>

blob transform_of(placement place)
{
    rpb_quat q = place.rotation;
    rpb_vec3 s = place.scale;
    if (!place.is_literal && q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0) q.w = 1;
    if (!place.is_literal && s.x == 0 && s.y == 0 && s.z == 0) s = (rpb_vec3){1, 1, 1};
    const float numbers[] = {place.at.x, place.at.y, place.at.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z};
    uint32_t words[11] = {[10] = place.parent};
    memcpy(words, numbers, sizeof numbers);
    blob out = {.size = 44};
    for (size_t i = 0; i < out.size; i++)
        out.data[i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
    return out;
}

rpb_quat yaw(double degrees)
{
    double half = degrees * acos(-1) / 360;
    return (rpb_quat){0, (float)sin(half), 0, (float)cos(half)};
}

blob pointer_entry(uint32_t type, blob info)
{
    return nested(1, JOIN(type ? number(1, type) : EMPTY, nested(2, info)));
}

static uint32_t optional_number(view value, uint32_t field)
{
    return field_of(value, field).number ? number_of(value, field) : ABSENT;
}

static ray_hit read_hit(view value)
{
    proto_field name = field_of(value, 6);
    ray_hit hit = {.position = vector_of(value, 1),
                   .origin = vector_of(value, 2),
                   .direction = vector_of(value, 3),
                   .normal = vector_of(value, 4),
                   .length = real_of(value, 5),
                   .entity = optional_number(value, 7),
                   .has_name = name.number != 0};
    assert_true(name.bytes.size < sizeof hit.name);
    if (name.bytes.size) memcpy(hit.name, name.bytes.data, name.bytes.size);
    return hit;
}

result read_result(view value)
{
    // Scenes read these two without asking whether they are there.
    assert_true(field_of(value, 2).number && field_of(value, 3).number);
    result r = {.timestamp = optional_number(value, 1),
                .origin = vector_of(value, 2),
                .direction = vector_of(value, 3),
                .tick = number_of(value, 5)};
    for (proto_field next; next_field(&value, &next);) {
        if (next.number != 4) continue;
        if (r.count < COUNT_OF(r.hits)) r.hits[r.count] = read_hit(next.bytes);
        r.count++;
    }
    return r;
}

pointer_event read_pointer_event(uint32_t entity, view value)
{
    proto_field hit = field_of(value, 2);
    return (pointer_event){.entity = entity,
                           .button = number_of(value, 1),
                           .state = number_of(value, 4),
                           .timestamp = number_of(value, 5),
                           .tick = number_of(value, 7),
                           .has_hit = hit.number != 0,
                           .hit = read_hit(hit.bytes)};
}

void check_hits(result r, const uint32_t *entities, size_t count, const char *file, int line)
{
    _assert_int_equal(r.count, count, file, line);
    for (size_t i = 0; i < count; i++)
        _assert_int_equal(r.hits[i].entity, entities[i], file, line);
}
