// Runs the shader tests in one language: test-gpu glsl|wgsl [real-mesh]
//
// With RAYPROBE_REQUIRE_SHADERS set, a language that cannot be run is a failure, not a skip.
#include "gpu/compare.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

backend shaders;

int main(int count, char **arguments)
{
    bool is_glsl = count > 1 && strcmp(arguments[1], "glsl") == 0;
    bool is_wgsl = count > 1 && strcmp(arguments[1], "wgsl") == 0;
    bool is_real = count == 3 && strcmp(arguments[2], "real-mesh") == 0;
    if (!(is_glsl || is_wgsl) || (count > 2 && !is_real)) {
        fputs("Usage: test-gpu glsl|wgsl [real-mesh]\n", stderr);
        return EXIT_FAILURE;
    }
    char path[4096];
    if (is_real && !find_data("meshes/skull.obj", path, sizeof path)) return EXIT_SKIPPED;

    int status = is_glsl ? open_glsl(&shaders) : open_wgsl(&shaders);
    if (status != 0) return getenv("RAYPROBE_REQUIRE_SHADERS") ? EXIT_FAILURE : status;
    int failures = 0;
    for (int way = 0; way < 2; way++) {
        packs_instanced = way == 1;
        puts(packs_instanced ? "Packed as instances" : "Packed flat");
        failures += is_real ? run_real_mesh_test(path)
                            : run_query_tests() + run_leak_tests() + run_scene_tests();
    }
    shaders.close();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
