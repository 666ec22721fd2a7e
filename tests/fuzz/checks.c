// The invariants that targets assert of messages, hits and worlds.
#include "fuzz.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Standard output, since libFuzzer is told to discard what a target writes to standard error.
void fail_at(const char *file, int line, const char *condition)
{
    printf("%s:%d: this does not hold: %s\n", file, line, condition);
    fflush(stdout);
    abort();
}

bool is_finite_vec3(rpb_vec3 vector)
{
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

bool is_same_bits(const void *first, const void *second, size_t size)
{
    return memcmp(first, second, size) == 0;
}

bool is_in_promised_range(float value)
{
    return value == 0 || (fabsf(value) >= 1e-6f && fabsf(value) <= 1e7f);
}

// Moves past one character and returns it, or -1 if it breaks RFC 3629.
static int32_t take_character(const uint8_t **at, const uint8_t *end)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    int32_t code = *(*at)++;
    if (code < 0x80) return code;
    if (code < 0xC0 || code >= 0xF8) return -1;
    int more = 1 + (code >= 0xE0) + (code >= 0xF0);
    code &= 0x3F >> more;
    for (int i = 0; i < more; i++) {
        if (*at == end || (**at & 0xC0) != 0x80) return -1;
        code = code << 6 | (*(*at)++ & 0x3F);
    }
    return code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? -1 : code;
}

bool is_text(const char *text, size_t size, const char *allowed)
{
    for (const uint8_t *at = (const uint8_t *)text, *end = at + size; at < end;) {
        int32_t code = take_character(&at, end);
        bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0);
        if (code <= 0 || (is_control && allowed && !strchr(allowed, code))) return false;
    }
    return true;
}

void check_message(void *unused, const char *message)
{
    (void)unused;
    REQUIRE(*message && is_text(message, strlen(message), ""));
}

void check_hit(const rpb_hit *hit)
{
    REQUIRE(!(hit->flags & RPB_HIT_MISS));
    REQUIRE(isfinite(hit->distance) && hit->distance >= 0);
    REQUIRE(is_finite_vec3(hit->position));
    rpb_vec3 normal = hit->normal;
    REQUIRE(fabsf(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z - 1) < 1e-5f);
    REQUIRE(isfinite(hit->u) && isfinite(hit->v));
    REQUIRE(isfinite(hit->depth) && hit->depth >= 0);
}

static void check_in_order(const rpb_ray *ray, const rpb_hit *hits, size_t total)
{
    for (size_t i = 0; i < total && i < MOST_HITS; i++) {
        check_hit(&hits[i]);
        REQUIRE(hits[i].distance >= (i ? hits[i - 1].distance : ray->min_distance));
        REQUIRE(hits[i].distance <= ray->max_distance);
    }
}

void check_casts(const rpb_world *world, const rpb_ray *rays, size_t count,
                 const rpb_cast_options *options, bool must_agree)
{
    rpb_hit batch[MOST_RAYS], lone, all[MOST_HITS];
    bool blocked[MOST_RAYS];
    rpb_cast_batch(world, rays, count, options, batch);
    rpb_cast_any_batch(world, rays, count, options, blocked);
    for (size_t i = 0; i < count; i++) {
        const rpb_ray *ray = &rays[i];
        bool is_hit = rpb_cast(world, ray, options, &lone);
        REQUIRE(!is_hit || rpb_ray_check(ray) == RPB_OK);
        check_in_order(ray, &lone, is_hit);
        check_in_order(ray, &batch[i], !(batch[i].flags & RPB_HIT_MISS));
        if (must_agree) {
            REQUIRE(blocked[i] == is_hit);
            REQUIRE(is_hit ? is_same_bits(&lone, &batch[i], sizeof lone)
                           : batch[i].flags == RPB_HIT_MISS);
        }
        if (i >= 3) continue; // The rest are there to fill a packet.

        check_in_order(ray, all, rpb_cast_through(world, ray, options, all, MOST_HITS));
        size_t total = rpb_cast_all(world, ray, options, all, MOST_HITS);
        check_in_order(ray, all, total);
        REQUIRE(!must_agree || (rpb_cast_any(world, ray, options) == is_hit && !total == !is_hit));
        REQUIRE(!must_agree || !is_hit || is_same_bits(&lone, all, sizeof lone));
    }
}

void check_world(const rpb_world *world)
{
    rpb_key keys[3];
    rpb_ray rays[2 * COUNT_OF(keys)];
    size_t total = rpb_world_list(world, keys, COUNT_OF(keys)), count = 0;
    for (size_t i = 0; i < total && i < COUNT_OF(keys); i++) {
        rpb_collider_desc collider = {0};
        REQUIRE(rpb_world_get(world, keys[i].id, keys[i].part, &collider) == RPB_OK);
        rpb_vec3 corners[3] = {{0}};
        rpb_shape_get_triangles(collider.shape, corners, 1);
        rpb_vec3 at = rpb_transform_point(&collider.transform, corners[0]);
        rays[count++] = rpb_ray_from((rpb_vec3){at.x, at.y, at.z - 4}, (rpb_vec3){0, 0, 1});
        rays[count++] = rpb_ray_from((rpb_vec3){0}, at);
    }
    if (count) check_casts(world, rays, count, NULL, true);
}
