// Opens the scene that a command is given.
#pragma once

#include "rayprobe/scene.h"

#include "commands/command.h"
#include "output/guard.h"

typedef struct scene_settings {
    const char *path;
    rpb_read_options read;
    given_time time;
    output_guard guard;
} scene_settings;

// Rows for the options of a command whose `settings` have a scene_settings named `scene`.
#define SCENE_ARGUMENT(settings)                                                                   \
    {                                                                                              \
        "SCENE", NULL, option_string, offsetof(settings, scene.path),                              \
            "a scene file, or a .glb, .gltf, .obj, .stl or .ply model", true                       \
    }
// clang-format off
#define SCENE_OPTIONS(settings) \
    {"--clip", "NAME", option_string, offsetof(settings, scene.read.clip), \
     "pose the models by the animation of this name or number", false}, \
    {"--time", "SECONDS", option_time, offsetof(settings, scene.time), \
     "how far into that clip, clamped to its length (0)", false}, \
    {"--allow-outside-folder", NULL, option_flag, \
     offsetof(settings, scene.read.allow_outside_folder), \
     "let a scene or a glTF file name files outside its folder", false}, \
    {"--encoding", "NAME", option_encoding, offsetof(settings, scene.read.encoding), \
     "of text files with no byte-order mark, such as windows-1252 (UTF-8)", false}, \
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

// A warning callback for the libraries. It needs no context.
void pass_on_warning(void *context, const char *message);

// Options that pass on warnings, and show the guard each file.
rpb_read_options guarded_options(rpb_read_options options, output_guard *guard);

// Each of these reports what goes wrong, and returns an exit status.

// Makes an empty world on the kernel that RAYPROBE_ISA names.
int create_world(rpb_world **world);

// Finds the kernel that create_world would use.
int choose_isa(rpb_isa *isa);

int read_scene(const scene_settings *settings, rpb_scene **scene);
