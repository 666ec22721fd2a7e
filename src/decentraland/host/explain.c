// Says why each collider on a ray is hit or not. No mask sees a collider that is on no layer, so
// this casts at a copy of the scene's world in which all are on one, numbered from 0.
#include "core/base/shortlist.h"
#include "decentraland/scene/hits.h"

typedef struct survey {
    const rpb_dcl_scene *scene;
    size_t count;
    rpb_key *keys; // Of the scene's colliders, by their numbers in the copy.
    rpb_world *copy;
    rpb_hit *found; // What a cast found,
    rpb_hit *real;  // and by number, what a scene's ray would: a miss, or its hit at any distance.
} survey;

static rpb_status copy_world(survey *s)
{
    rpb_world_options options = {.allocator = s->scene->allocator,
                                 .isa = s->scene->host->options.isa};
    rpb_status status = rpb_world_create(&options, &s->copy);
    rpb_world_list(s->scene->world, s->keys, s->count);
    for (size_t i = 0; i < s->count && status == RPB_OK; i++) {
        rpb_collider_desc own = {0};
        (void)rpb_world_get(s->scene->world, s->keys[i].id, s->keys[i].part, &own);
        rpb_collider_desc copied = rpb_collider(i, own.shape);
        copied.transform = own.transform;
        status = rpb_world_add(s->copy, &copied);
        if (status == RPB_ERROR_ZERO_TRANSFORM) status = RPB_OK;
        s->real[i].flags = RPB_HIT_MISS;
    }
    return status;
}

static rpb_dcl_finding judge(const survey *s, const rpb_ray *ray, const rpb_hit *met)
{
    rpb_key key = s->keys[met->id];
    rpb_collider_desc collider = {0};
    (void)rpb_world_get(s->scene->world, key.id, key.part, &collider);
    const rpb_hit *real = &s->real[met->id];
    bool is_missed = real->flags & RPB_HIT_MISS;

    rpb_dcl_finding finding = {.hit = is_missed ? *met : *real, .layers = collider.layers};
    finding.hit.id = key.id;
    finding.hit.part = key.part;
    finding.entity = rpb_hit_entity(&finding.hit);
    finding.mesh_name = rpb_hit_mesh_name(s->scene, &finding.hit);
    if (!(collider.layers & ray->mask)) {
        finding.verdict = RPB_DCL_MASKED;
    } else if (is_missed) {
        finding.verdict = met->flags & RPB_HIT_INSIDE ? RPB_DCL_STARTED_INSIDE : RPB_DCL_BACK_FACE;
    } else if (real->distance > ray->max_distance || ray->max_distance <= 0) {
        finding.verdict = RPB_DCL_OUT_OF_RANGE;
    }
    return finding;
}

static void list_findings(const survey *s, const rpb_ray *ray, rpb_shortlist *list)
{
    rpb_ray line = rpb_ray_from(ray->origin, ray->direction);
    const rpb_cast_options strict = rpb_dcl_cast_options(s->scene);
    size_t count = rpb_cast_all(s->copy, &line, &strict, s->found, s->count);
    for (size_t i = 0; i < count; i++)
        s->real[s->found[i].id] = s->found[i];

    const rpb_cast_options generous = {.inside = RPB_INSIDE_START};
    count = rpb_cast_all(s->copy, &line, &generous, s->found, s->count);
    for (size_t i = 0; i < count; i++) {
        rpb_dcl_finding finding = judge(s, ray, &s->found[i]);
        rpb_shortlist_offer(list, &finding);
    }
}

rpb_status rpb_dcl_scene_explain(const rpb_dcl_scene *scene, const rpb_ray *ray,
                                 rpb_dcl_finding *findings, size_t capacity, size_t *total)
{
    if (!scene || !ray || !total || (!findings && capacity > 0)) return RPB_ERROR_NULL;
    rpb_ray counted = rpb_ray_from(ray->origin, ray->direction);
    counted.max_distance = ray->max_distance < 0 ? 0 : ray->max_distance;
    rpb_status status = rpb_ray_check(&counted);
    if (status != RPB_OK) return status;

    survey s = {.scene = scene, .count = rpb_world_list(scene->world, NULL, 0)};
    s.keys = rpb_allocate(scene->allocator, s.count, sizeof *s.keys);
    s.found = rpb_allocate(scene->allocator, s.count, sizeof *s.found);
    s.real = rpb_allocate(scene->allocator, s.count, sizeof *s.real);
    status = s.keys && s.found && s.real ? copy_world(&s) : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK) {
        rpb_shortlist list = {findings, sizeof *findings, capacity, rpb_hit_precedes, 0};
        list_findings(&s, ray, &list);
        *total = rpb_shortlist_finish(&list);
    }
    rpb_world_destroy(s.copy);
    rpb_release(scene->allocator, s.keys, s.count, sizeof *s.keys);
    rpb_release(scene->allocator, s.found, s.count, sizeof *s.found);
    rpb_release(scene->allocator, s.real, s.count, sizeof *s.real);
    return status;
}
