// Reads a scene file's materials, lights and camera.
#include "io/scene/look.h"

#include "core/base/memory.h"
#include "io/model/common/precise.h"

// In the order of rpb_material_kind and rpb_light_type.
enum { KIND_COUNT = 3 };
static const char *const material_kinds[KIND_COUNT] = {"lambert", "phong", "pbr"};
static const char *const light_types[KIND_COUNT] = {"directional", "point", "spot"};

static const char *const material_keys[] = {"kind",      "albedo",   "specular",
                                            "shininess", "emissive", NULL};
static const char *const camera_keys[] = {"eye", "target", "up", "fov", NULL};
static const char *const light_keys[] = {"type", "color", "intensity", NULL};
static const char *const light_keys_by_type[KIND_COUNT][5] = {
    {"direction"}, {"position", "falloff"}, {"position", "falloff", "direction", "angle"}};

static rpb_status read_kind(const rpb_reader *reader, const json_t *object, const char *key,
                            const char *const names[KIND_COUNT], int *kind)
{
    const char *name = names[0];
    RPB_TRY(rpb_field_string(reader, object, key, &name));
    for (*kind = 0; *kind < KIND_COUNT; ++*kind)
        if (strcmp(name, names[*kind]) == 0) return RPB_OK;
    return rpb_fail_format(reader, "\"%s\" must be %s, %s or %s, not \"%.100s\"", key, names[0],
                           names[1], names[2], name);
}

static rpb_status read_color(const rpb_reader *reader, const json_t *object, const char *key,
                             rpb_vec3 *color)
{
    RPB_TRY(rpb_field_vector(reader, object, key, color));
    if (color->x >= 0 && color->y >= 0 && color->z >= 0) return RPB_OK;
    return rpb_fail_format(reader, "\"%s\" must not be negative", key);
}

static rpb_status read_direction(const rpb_reader *reader, const json_t *object, const char *key,
                                 rpb_vec3 *direction)
{
    RPB_TRY(rpb_field_require(reader, object, key));
    RPB_TRY(rpb_field_vector(reader, object, key, direction));
    if (rpb_largest(rpb_widen(*direction)) > 0) return RPB_OK;
    return rpb_fail_format(reader, "\"%s\" has no length", key);
}

rpb_status rpb_scene_read_material(rpb_reader *reader, const json_t *collider,
                                   rpb_scene_entry *entry)
{
    rpb_material *material = &entry->material;
    *material = rpb_material_from((rpb_vec3){0.8f, 0.8f, 0.8f});
    json_t *object = json_object_get(collider, "material");
    entry->has_material = object != NULL;
    if (!object) return RPB_OK;
    if (!json_is_object(object)) return rpb_fail_format(reader, "\"material\" must be an object");
    rpb_fields_warn_unknown(reader, object, material_keys, NULL);

    int kind;
    RPB_TRY(read_kind(reader, object, "kind", material_kinds, &kind));
    material->kind = (rpb_material_kind)kind;
    RPB_TRY(read_color(reader, object, "albedo", &material->albedo));
    RPB_TRY(read_color(reader, object, "emissive", &material->emissive));
    RPB_TRY(rpb_field_length(reader, object, "specular", &material->specular));
    return rpb_field_length(reader, object, "shininess", &material->shininess);
}

// Reads where a light of some kind is and which way it shines, and makes it white.
static rpb_status place_light(const rpb_reader *reader, const json_t *object, int kind,
                              rpb_light *light, rpb_dvec *precise)
{
    const rpb_vec3 white = {1, 1, 1};
    rpb_vec3 direction = {0, 0, 0};
    *precise = (rpb_dvec){0, 0, 0};
    if (kind != RPB_LIGHT_POINT) RPB_TRY(read_direction(reader, object, "direction", &direction));
    if (kind == RPB_LIGHT_DIRECTIONAL) {
        *light = rpb_light_directional(direction, white);
        return RPB_OK;
    }
    RPB_TRY(rpb_field_require(reader, object, "position"));
    RPB_TRY(rpb_field_position(reader, object, "position", precise));
    rpb_vec3 position = rpb_nearest_floats(*precise);
    float angle = 30;
    if (kind == RPB_LIGHT_SPOT) RPB_TRY(rpb_field_length(reader, object, "angle", &angle));
    if (angle > 180) return rpb_fail_format(reader, "\"angle\" must be from 0 to 180 degrees");
    *light = kind == RPB_LIGHT_SPOT ? rpb_light_spot(position, direction, white, 1, angle)
                                    : rpb_light_point(position, white, 1);
    return rpb_field_length(reader, object, "falloff", &light->falloff);
}

static rpb_status read_light(rpb_reader *reader, json_t *object, rpb_light *light,
                             rpb_dvec *precise)
{
    if (!json_is_object(object)) return rpb_fail_format(reader, "a light must be an object");
    int kind;
    RPB_TRY(rpb_field_require(reader, object, "type"));
    RPB_TRY(read_kind(reader, object, "type", light_types, &kind));
    rpb_fields_warn_unknown(reader, object, light_keys, light_keys_by_type[kind]);
    RPB_TRY(place_light(reader, object, kind, light, precise));
    RPB_TRY(read_color(reader, object, "color", &light->color));
    return rpb_field_length(reader, object, "intensity", &light->intensity);
}

static rpb_status read_lights(rpb_reader *reader, const json_t *root, rpb_scene *scene)
{
    const json_t *list = NULL;
    RPB_TRY(rpb_field_list(reader, root, "lights", &list));
    if (!list) return RPB_OK;
    scene->light_count = json_array_size(list);
    scene->lights = rpb_allocate(&scene->allocator, scene->light_count, sizeof *scene->lights);
    scene->light_positions = rpb_allocate(&scene->allocator, scene->light_count, sizeof(rpb_dvec));
    if (!scene->lights || !scene->light_positions) return rpb_fail_memory(reader);
    for (size_t i = 0; i < scene->light_count; i++) {
        reader->place = (rpb_place){"light", i + 1};
        RPB_TRY(read_light(reader, json_array_get(list, i), &scene->lights[i],
                           &scene->light_positions[i]));
    }
    reader->place = (rpb_place){0};
    return RPB_OK;
}

static rpb_status check_aim(const rpb_reader *reader, const rpb_scene_camera *camera)
{
    if (!camera->has_eye || !camera->has_target) return RPB_OK;
    rpb_dvec forward = rpb_sub(camera->target, camera->eye);
    if (rpb_largest(forward) == 0)
        return rpb_fail_format(reader, "the camera's \"target\" is at its \"eye\"");
    if (camera->has_up && rpb_largest(rpb_cross(forward, rpb_widen(camera->up))) == 0)
        return rpb_fail_format(reader, "the camera's \"up\" lies along its view");
    return RPB_OK;
}

static rpb_status read_camera(rpb_reader *reader, json_t *object, rpb_scene_camera *camera)
{
    if (!json_is_object(object)) return rpb_fail_format(reader, "\"camera\" must be an object");
    rpb_fields_warn_unknown(reader, object, camera_keys, NULL);
    camera->has_eye = json_object_get(object, "eye") != NULL;
    camera->has_target = json_object_get(object, "target") != NULL;
    camera->has_up = json_object_get(object, "up") != NULL;
    RPB_TRY(rpb_field_position(reader, object, "eye", &camera->eye));
    RPB_TRY(rpb_field_position(reader, object, "target", &camera->target));
    if (camera->has_up) RPB_TRY(read_direction(reader, object, "up", &camera->up));
    RPB_TRY(rpb_field_length(reader, object, "fov", &camera->fov_degrees));
    if (json_object_get(object, "fov") && !(camera->fov_degrees > 0 && camera->fov_degrees < 180))
        return rpb_fail_format(reader, "\"fov\" must be more than 0 and less than 180 degrees");
    return check_aim(reader, camera);
}

rpb_status rpb_scene_read_look(rpb_reader *reader, const json_t *root, rpb_scene *scene)
{
    scene->has_ambient = json_object_get(root, "ambient") != NULL;
    RPB_TRY(read_color(reader, root, "ambient", &scene->ambient));
    RPB_TRY(read_lights(reader, root, scene));
    json_t *camera = json_object_get(root, "camera");
    return camera ? read_camera(reader, camera, &scene->camera) : RPB_OK;
}
