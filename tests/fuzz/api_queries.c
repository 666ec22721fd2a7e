// The steps of the API target that query a world, and what they require of the answers.
#include "api.h"

#include "rayprobe/pick.h"

#include "rayprobe/character.h"

#include <math.h>

static const rpb_world *draw_world(playground *self)
{
    return draw_below(&self->from, 2) && self->snapshot ? self->snapshot : self->world;
}

static rpb_probe draw_probe(playground *self)
{
    rpb_probe probe = rpb_probe_from(self->shapes[draw_below(&self->from, SHAPE_COUNT)]);
    probe.transform = draw_transform(&self->from);
    if (draw_below(&self->from, 4) == 3) probe.gap = draw_vec3(&self->from).x;
    return probe;
}

static void check_hits(const rpb_hit *hits, size_t total)
{
    for (size_t i = 0; i < total && i < MOST_HITS; i++)
        check_hit(&hits[i]);
}

void cast_rays(playground *self)
{
    const rpb_world *world = draw_world(self);
    rpb_cast_options options = draw_options(&self->from);
    rpb_ray rays[3];
    size_t count = 1 + draw_below(&self->from, COUNT_OF(rays));
    for (size_t i = 0; i < count; i++)
        rays[i] = draw_ray(&self->from);
    check_casts(world, rays, count, &options, !self->from.is_extreme);
}

void cast_packet(playground *self)
{
    const rpb_world *world = draw_world(self);
    rpb_cast_options options = draw_options(&self->from);
    rpb_ray rays[33], first = draw_ray(&self->from);
    float spread = draw_float(&self->from) / 32;
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        size_t column = i % 8, row = i / 8;
        rays[i] = first;
        rays[i].direction.x += spread * (float)column;
        rays[i].direction.y += spread * (float)row;
    }
    check_casts(world, rays, COUNT_OF(rays), &options, !self->from.is_extreme);
}

// Neither the history of edits nor the kernel may show in an answer.
void compare_with_fresh_world(playground *self)
{
    rpb_world *fresh;
    rpb_world_options kernel = {.isa = (rpb_isa)draw_below(&self->from, RPB_ISA_NEON + 1)};
    if (rpb_world_create(&kernel, &fresh) != RPB_OK) return;
    rpb_key keys[KEY_COUNT];
    for (size_t i = rpb_world_list(self->world, keys, KEY_COUNT); i-- > 0;) {
        rpb_collider_desc collider = {0};
        REQUIRE(rpb_world_get(self->world, keys[i].id, keys[i].part, &collider) == RPB_OK);
        rpb_status status = rpb_world_add(fresh, &collider);
        REQUIRE(status == RPB_OK || status == RPB_ERROR_ZERO_TRANSFORM);
    }
    rpb_ray ray = draw_ray(&self->from);
    rpb_hit edited[MOST_HITS] = {{0}}, built[MOST_HITS] = {{0}};
    bool is_same = rpb_cast_all(self->world, &ray, NULL, edited, MOST_HITS) ==
                   rpb_cast_all(fresh, &ray, NULL, built, MOST_HITS);
    REQUIRE(self->from.is_extreme || (is_same && is_same_bits(edited, built, sizeof built)));
    check_casts(fresh, &ray, 1, NULL, !self->from.is_extreme);
    rpb_world_destroy(fresh);
}

void sweep_shape(playground *self)
{
    const rpb_world *world = draw_world(self);
    rpb_cast_options options = draw_options(&self->from);
    rpb_probe probe = draw_probe(self);
    rpb_ray ray = draw_ray(&self->from);
    rpb_hit first, hits[MOST_HITS];
    size_t touched = rpb_overlap(world, &probe, ray.mask, &options, hits, MOST_HITS);
    bool is_touching = rpb_overlap_any(world, &probe, ray.mask, &options);
    check_hits(hits, touched);
    check_hits(hits, rpb_find_contacts(world, &probe, ray.max_distance, ray.mask, &options, hits,
                                       MOST_HITS));

    bool is_hit = rpb_sweep(world, &probe, &ray, &options, &first);
    bool is_blocked = rpb_sweep_any(world, &probe, &ray, &options);
    size_t total = rpb_sweep_all(world, &probe, &ray, &options, hits, MOST_HITS);
    REQUIRE(!is_hit || (rpb_probe_check(&probe) == RPB_OK && rpb_ray_check(&ray) == RPB_OK));
    check_hits(&first, is_hit);
    check_hits(hits, total);
    rpb_character hero = rpb_character_from(probe.shape, ray.origin);
    for (int tick = 0; tick < 3; tick++)
        REQUIRE(rpb_character_move(world, &hero, ray.direction, &options) != RPB_OK ||
                isfinite((double)hero.position.x + hero.position.y + hero.position.z));
    if (is_hit) {
        rpb_hit on_face = first;
        on_face.normal = rpb_surface_normal(world, &ray, &options, &first);
        check_hit(&on_face);
    }
    if (self->from.is_extreme) return;
    REQUIRE(is_blocked == is_hit && (total > 0) == is_hit && is_touching == (touched > 0));
    REQUIRE(!is_hit || first.distance == hits->distance);
}

static void check_inside(const rpb_world *world, const rpb_ray *ray,
                         const rpb_cast_options *options)
{
    rpb_vec3 at = ray->origin;
    bool is_inside = rpb_contains(world, at, ray->mask, options);
    float distance = rpb_signed_distance(world, at, ray->mask, options);
    REQUIRE(is_inside || rpb_find_containing(world, at, ray->mask, options, NULL, 0) == 0);
    REQUIRE(!isnan(distance) == (isfinite(at.x) && isfinite(at.y) && isfinite(at.z)));
    REQUIRE(!isfinite(distance) || distance == 0 || (distance < 0) == is_inside);
}

void query_point(playground *self)
{
    const rpb_world *world = draw_world(self);
    rpb_cast_options options = draw_options(&self->from);
    rpb_ray ray = draw_ray(&self->from);
    rpb_hit hit, leave;
    rpb_key keys[MOST_HITS];
    REQUIRE(rpb_find_containing(world, ray.origin, ray.mask, &options, keys, MOST_HITS) <=
            rpb_world_list(world, NULL, 0));
    if (rpb_find_closest(world, ray.origin, ray.max_distance, ray.mask, &options, &hit)) {
        check_hit(&hit);
        REQUIRE(hit.distance <= ray.max_distance);
    }
    check_inside(world, &ray, &options);
    rpb_vec3 size = draw_vec3(&self->from);
    rpb_transform transform = draw_transform(&self->from);
    if (!rpb_clip_to_box(&ray, size, &transform, &hit, &leave)) return;
    check_hit(&hit);
    check_hit(&leave);
    REQUIRE(hit.distance <= leave.distance);
}

// A cast into a history is the same as one at its snapshot of that time.
void cast_into_past(playground *self)
{
    rpb_ray ray = draw_ray(&self->from);
    ray.time = self->time - (double)draw_float(&self->from);
    rpb_probe probe = draw_probe(self);
    rpb_hit hit, batched, then;
    rpb_history_sweep(self->history, &probe, &ray, NULL, &hit);
    check_hits(&hit, !(hit.flags & RPB_HIT_MISS));
    rpb_status status = rpb_history_cast(self->history, &ray, NULL, &hit);
    REQUIRE(rpb_history_cast_batch(self->history, &ray, 1, NULL, &batched) == status);
    REQUIRE(self->from.is_extreme || is_same_bits(&hit, &batched, sizeof hit));

    const rpb_world *past;
    if (rpb_history_snapshot(self->history, ray.time, &past) != RPB_OK) return;
    check_casts(past, &ray, 1, NULL, !self->from.is_extreme);
    bool is_same = rpb_cast(past, &ray, NULL, &then) ? is_same_bits(&hit, &then, sizeof hit)
                                                     : hit.flags == RPB_HIT_MISS;
    REQUIRE(self->from.is_extreme || is_same);
    rpb_snapshot_release(past);
}

static bool draw_camera(source *from, rpb_camera *camera)
{
    uint8_t kind = draw_byte(from);
    rpb_vec3 screen = kind & 1 ? draw_vec3(from) : (rpb_vec3){4, 4, 0};
    rpb_viewport viewport = {0, 0, screen.x, screen.y, screen.z, (rpb_pixel_rule)(kind >> 1 & 1)};
    rpb_vec3 lens = draw_vec3(from), eye = draw_vec3(from), target = draw_vec3(from);
    if (kind & 4) {
        rpb_matrix_camera_desc desc = {
            .viewport = viewport,
            .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, eye.x, eye.y, eye.z, 1},
            .projection = {lens.x, 0, 0, 0, 0, lens.x, target.y, 0, target.x, 0, lens.y, target.z,
                           0, 0, lens.z, target.z == 0},
            .depth_range = (rpb_depth_range)(kind >> 6)};
        return rpb_camera_from_matrices(&desc, camera) == RPB_OK;
    }
    rpb_camera_desc desc = {.viewport = viewport,
                            .eye = eye,
                            .target = target,
                            .fov_degrees = kind & 8 ? 0 : 40 * lens.x,
                            .view_height = kind & 8 ? lens.x : 0,
                            .near_depth = lens.y,
                            .far_depth = lens.z};
    return rpb_camera_look_at(&desc, camera) == RPB_OK;
}

static void check_camera(const rpb_camera *camera, rpb_vec2 point, rpb_vec3 anchor, rpb_vec3 axis)
{
    rpb_ray ray;
    rpb_vec3 at;
    rpb_vec2 shown;
    if (rpb_camera_ray(camera, point, &ray) == RPB_OK) REQUIRE(rpb_ray_check(&ray) == RPB_OK);
    if (rpb_camera_to_world(camera, point, axis.x, &at) == RPB_OK) REQUIRE(is_finite_vec3(at));
    if (rpb_camera_to_screen(camera, anchor, &shown, &at.z) == RPB_OK)
        REQUIRE(isfinite(shown.x) && isfinite(shown.y) && isfinite(at.z));
    if (rpb_drag_on_plane(camera, point, anchor, axis, &at) == RPB_OK) REQUIRE(is_finite_vec3(at));
    if (rpb_drag_along_axis(camera, point, anchor, axis, &at) == RPB_OK)
        REQUIRE(is_finite_vec3(at));
}

void pick_on_screen(playground *self)
{
    rpb_camera camera;
    if (!draw_camera(&self->from, &camera)) return;
    const rpb_world *world = draw_world(self);
    rpb_vec3 from = draw_vec3(&self->from), to = draw_vec3(&self->from);
    rpb_marquee marquee = {.from = {from.x, from.y}, .to = {to.x, to.y}};
    check_camera(&camera, marquee.from, to, from);
    rpb_hit hit;
    check_hits(&hit, rpb_pick(world, &camera, marquee.from, RPB_ALL_LAYERS, NULL, &hit));

    size_t touched, held;
    if (rpb_pick_marquee(world, &camera, &marquee, 1, NULL, NULL, 0, &touched) != RPB_OK) return;
    marquee.wholly_inside = true;
    rpb_status status = rpb_pick_marquee(world, &camera, &marquee, 1, NULL, NULL, 0, &held);
    REQUIRE(touched <= rpb_world_list(world, NULL, 0));
    REQUIRE(self->from.is_extreme || (status == RPB_OK && held <= touched));
}
