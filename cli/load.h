// Opens the scene that a command is given.
#ifndef CLI_LOAD_H
#define CLI_LOAD_H

#include "command.h"

#include "rayprobe/scene.h"

typedef struct scene_settings {
    const char *path;
    rpb_read_options read;
} scene_settings;

// Rows for the options of a command whose `settings` have a scene_settings named `scene`.
#define SCENE_ARGUMENT(settings)                                                                   \
    {                                                                                              \
        "SCENE", NULL, option_string, offsetof(settings, scene.path),                              \
            "a scene file, or a .glb, .gltf, .obj, .stl or .ply model", true                       \
    }
// clang-format off
#define SCENE_OPTIONS(settings) \
    {"--allow-outside-folder", NULL, option_flag, \
     offsetof(settings, scene.read.allow_outside_folder), \
     "let a glTF file use buffers outside its folder", false}, \
    READ_LIMITS(offsetof(settings, scene.read))

// Rows for the limits of the rpb_read_options that lie at this offset in a command's settings.
#define READ_LIMITS(at) \
    {"--max-bytes", "N", option_bytes, (at) + offsetof(rpb_read_options, max_bytes), \
     "the most bytes of scenes and models, once unpacked (2147483648)", false}, \
    {"--max-triangles", "N", option_limit, (at) + offsetof(rpb_read_options, max_triangles), \
     "the most triangles, counting each mesh once (50000000)", false}, \
    {"--max-placed-triangles", "N", option_bytes, \
     (at) + offsetof(rpb_read_options, max_placed_triangles), \
     "the most triangles, counting each placement (10000000000)", false}, \
    {"--max-nodes", "N", option_limit, (at) + offsetof(rpb_read_options, max_nodes), \
     "the most nodes and instances, or colliders (4000000)", false}, \
    {"--max-node-depth", "N", option_limit, (at) + offsetof(rpb_read_options, max_node_depth), \
     "the deepest nesting of a model's nodes (1000000)", false}, \
    {"--max-json-depth", "N", option_limit, (at) + offsetof(rpb_read_options, max_json_depth), \
     "the deepest nesting of JSON in a scene or model (128)", false}, \
    {"--max-line-bytes", "N", option_bytes, (at) + offsetof(rpb_read_options, max_line_bytes), \
     "the most bytes in a line of OBJ, STL or PLY (67108864)", false}
// clang-format on

typedef struct loaded_scene {
    rpb_scene *scene;
    rpb_world *world;
} loaded_scene;

// A warning callback for the libraries. It needs no context.
void pass_on_warning(void *context, const char *message);

// Each of these reports what goes wrong, and returns an exit status.

// Makes an empty world on the kernel that RAYPROBE_ISA names.
int create_world(rpb_world **world);

// Finds the kernel that create_world would use.
int choose_isa(rpb_isa *isa);

int read_scene(const scene_settings *settings, rpb_scene **scene);

// Reads a scene into a world that is ready for rays. On failure there is nothing to unload.
int load_scene(const scene_settings *settings, loaded_scene *loaded);

void unload_scene(loaded_scene *loaded);

#endif
