// Opens the scene that a command is given.
#ifndef CLI_LOAD_H
#define CLI_LOAD_H

#include "command.h"

#include "rayprobe/scene.h"

typedef struct scene_settings {
    const char *path;
    bool allow_outside_folder;
} scene_settings;

// Rows for the options of a command whose `settings` have a scene_settings named `scene`.
#define SCENE_ARGUMENT(settings)                                                                   \
    {                                                                                              \
        "SCENE", NULL, option_string, offsetof(settings, scene.path),                              \
            "a scene file, or a .glb, .gltf, .obj, .stl or .ply model", true                       \
    }
#define SCENE_OPTIONS(settings)                                                                    \
    {                                                                                              \
        "--allow-outside-folder", NULL, option_flag,                                               \
            offsetof(settings, scene.allow_outside_folder),                                        \
            "let a glTF file use buffers outside its folder", false                                \
    }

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
