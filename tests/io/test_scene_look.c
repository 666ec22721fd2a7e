// A scene's materials, lights and camera, as the tracer gets them.
#include "io/scene_scratch.h"

#include "rayprobe/image.h"
#include "rayprobe/pick.h"
#include "rayprobe/scene.h"

#include <math.h>
#include <stdio.h>

typedef struct look {
    rpb_scene *scene;
    rpb_tracer *tracer;
    rpb_frame frame;
    rpb_lighting lighting;
    rpb_light spare[RPB_SPARE_LIGHTS];
} look;

static void open_look(const char *text, rpb_shot shot, look *opened)
{
    write_text("scene.json", text);
    assert_ok(rpb_scene_read("scene.json", NULL, &opened->scene, NULL));
    assert_ok(rpb_scene_create_tracer(opened->scene, NULL, &opened->tracer));
    assert_ok(rpb_scene_frame(opened->scene, opened->tracer, &shot, &opened->frame));
    assert_ok(rpb_scene_lighting(opened->scene, &opened->frame, opened->spare, &opened->lighting));
    opened->frame.lighting = &opened->lighting;
    assert_ok(rpb_frame_check(&opened->frame, NULL));
}

static void close_look(look *opened)
{
    rpb_tracer_destroy(opened->tracer);
    rpb_scene_destroy(opened->scene);
}

static const rpb_shot square = {.width = 8, .height = 8};

static rpb_material material_at(const look *opened, float x)
{
    rpb_trace_ray ray = rpb_trace_ray_from((rpb_vec3){x, 0, 5}, (rpb_vec3){0, 0, -1});
    rpb_trace_hit hit;
    assert_true(rpb_trace_closest(opened->tracer, &ray, &hit));
    return hit.material;
}

static void a_model_keeps_its_colours_unless_given_a_material(void **state)
{
    (void)state;
    // A red triangle about x = 0, and a green one about x = 4.
    write_text("two.gltf",
               "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'meshes': [{'primitives': ["
               "{'attributes': {'POSITION': 0}, 'material': 0},"
               "{'attributes': {'POSITION': 1}, 'material': 1}]}], 'materials': ["
               "{'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 1]}},"
               "{'pbrMetallicRoughness': {'baseColorFactor': [0, 1, 0, 1]}}], 'accessors': ["
               "{'bufferView': 0, 'componentType': 5120, 'type': 'VEC3', 'count': 3},"
               "{'bufferView': 0, 'byteOffset': 9, 'componentType': 5120, 'type': 'VEC3',"
               "'count': 3}], 'bufferViews': [{'buffer': 0, 'byteLength': 18}],"
               "'buffers': [{'byteLength': 18,"
               "'uri': 'data:,%FF%FF%00%01%FF%00%00%01%00%03%FF%00%05%FF%00%04%01%00'}]}");
    look opened;
    open_look("{'colliders': [{'type': 'model', 'file': 'two.gltf'},"
              " {'type': 'model', 'file': 'two.gltf', 'position': [10, 0, 0], 'material': {'kind':"
              " 'phong', 'albedo': [0, 0, 1], 'specular': 0.5, 'shininess': 7}}]}",
              square, &opened);
    assert_vec3_near(material_at(&opened, 0).albedo, 1, 0, 0, 0);
    assert_vec3_near(material_at(&opened, 4).albedo, 0, 1, 0, 0);
    rpb_material given = material_at(&opened, 14);
    assert_vec3_near(given.albedo, 0, 0, 1, 0);
    assert_true(given.kind == RPB_MATERIAL_PHONG && given.specular == 0.5f && given.shininess == 7);
    close_look(&opened);
}

static void listed_lights_are_the_only_ones(void **state)
{
    (void)state;
    look opened;
    open_look("{'colliders': [], 'lights': [{'type': 'spot', 'position': [1, 2, 3], 'angle': 60,"
              " 'direction': [0, -1, 0], 'color': [1, 0, 0], 'intensity': 5, 'falloff': 0}]}",
              square, &opened);
    assert_int_equal(opened.lighting.light_count, 1);
    const rpb_light *spot = opened.lighting.lights;
    assert_true(spot->type == RPB_LIGHT_SPOT && spot->intensity == 5 && spot->falloff == 0);
    assert_near(spot->spot_cosine, 0.5, 1e-6);
    assert_vec3_near(spot->position, 1, 2, 3, 0);
    assert_vec3_near(opened.lighting.ambient, 0.1, 0.1, 0.1, 1e-7);
    close_look(&opened);

    open_look("{'colliders': [], 'lights': []}", square, &opened);
    assert_int_equal(opened.lighting.light_count, 0);
    close_look(&opened);

    open_look("{'colliders': [], 'ambient': [1, 0, 0]}", square, &opened);
    assert_int_equal(opened.lighting.light_count, RPB_SPARE_LIGHTS);
    assert_vec3_near(opened.lighting.ambient, 1, 0, 0, 0);
    close_look(&opened);
}

// How near a corner of the box comes to the edge of the frame: 0 in the middle, 1 at the edge.
static float widest_corner(const look *opened)
{
    const rpb_frame *f = &opened->frame;
    rpb_camera_desc desc = {
        .viewport = {.width = (float)f->width, .height = (float)f->height},
        .eye = f->eye,
        .target = {f->eye.x + f->forward.x, f->eye.y + f->forward.y, f->eye.z + f->forward.z},
        .up = f->up,
        .fov_degrees = f->fov_degrees};
    rpb_camera camera;
    assert_ok(rpb_camera_look_at(&desc, &camera));
    rpb_bounds box = rpb_tracer_bounds(opened->tracer);
    float widest = 0;
    for (int i = 0; i < 8; i++) {
        rpb_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                           i & 4 ? box.max.z : box.min.z};
        rpb_vec2 at;
        assert_ok(rpb_camera_to_screen(&camera, corner, &at, NULL));
        widest = fmaxf(widest, fabsf(2 * at.x / desc.viewport.width - 1));
        widest = fmaxf(widest, fabsf(2 * at.y / desc.viewport.height - 1));
    }
    return widest;
}

static void the_chosen_camera_fills_any_aspect(void **state)
{
    (void)state;
    const rpb_shot shots[] = {{.width = 1000, .height = 50},
                              {.width = 50, .height = 1000, .fov_degrees = 100},
                              {.width = 90, .height = 60, .up = &(rpb_vec3){0, 0, 1}},
                              {.width = 90, .height = 60, .target = &(rpb_vec3){0, 0, 0}}};
    for (size_t i = 0; i < sizeof shots / sizeof *shots; i++) {
        look opened;
        open_look("{'colliders': [{'type': 'box', 'size': [9, 1, 4], 'position': [7, 8, 9]}]}",
                  shots[i], &opened);
        assert_near(widest_corner(&opened), 0.95, 0.04);
        close_look(&opened);
    }
}

static void a_camera_may_look_straight_down(void **state)
{
    (void)state;
    look opened;
    open_look("{'colliders': [], 'camera': {'eye': [0, 5, 0], 'target': [0, 0, 0]}}", square,
              &opened);
    assert_vec3_near(opened.frame.up, 0, 0, -1, 0);
    assert_true(opened.frame.fov_degrees == 60);
    close_look(&opened);
}

#define WITH_MATERIAL(text) "'colliders': [{'type': 'sphere', 'radius': 1, 'material': " text "}]"
#define EMPTY "'colliders': [], "

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {WITH_MATERIAL("3"), "collider 1: 'material' must be an object"},
        {WITH_MATERIAL("{'kind': 'glass'}"), "must be lambert, phong or pbr, not 'glass'"},
        {WITH_MATERIAL("{'albedo': [1, -1, 0]}"), "'albedo' must not be negative"},
        {EMPTY "'ambient': 1", "'ambient' must be a list of three numbers"},
        {EMPTY "'lights': [{}]", "light 1: 'type' is missing"},
        {EMPTY "'lights': [{'type': 'point'}]", "light 1: 'position' is missing"},
        {EMPTY "'lights': [{'type': 'directional', 'direction': [0, 0, 0]}]", "has no length"},
        {EMPTY "'camera': {'fov': 180}", "'fov' must be"},
        {EMPTY "'camera': {'eye': [1, 1, 1], 'target': [1, 1, 1]}", "is at its 'eye'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        snprintf(text, sizeof text, "{%s}", cases[i][0]);
        write_text("scene.json", text);
        rpb_scene *scene;
        rpb_error error;
        assert_status(rpb_scene_read("scene.json", NULL, &scene, &error), RPB_ERROR_FORMAT);
        assert_contains(error.message, cases[i][1]);
    }
}

static void a_png_needs_its_room(void **state)
{
    (void)state;
    const uint8_t rgb[6] = {1, 2, 3, 4, 5, 6};
    uint8_t png[512];
    size_t size = 20;
    assert_status(rpb_png_encode(rgb, 2, 1, png, &size), RPB_ERROR_LIMIT);
    assert_ok(rpb_png_encode(rgb, 2, 1, NULL, &size));
    assert_in_range(size, 21, sizeof png);
    assert_ok(rpb_png_encode(rgb, 2, 1, png, &size));
    assert_memory_equal(png + size - 8, "IEND", 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_keeps_its_colours_unless_given_a_material),
        cmocka_unit_test(listed_lights_are_the_only_ones),
        cmocka_unit_test(the_chosen_camera_fills_any_aspect),
        cmocka_unit_test(a_camera_may_look_straight_down),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_png_needs_its_room),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
