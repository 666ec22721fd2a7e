# Tests of scene files.

add_library(rayprobe-test-scratch STATIC scene_scratch.c)
rayprobe_configure(rayprobe-test-scratch)
target_compile_definitions(rayprobe-test-scratch PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(rayprobe-test-scratch PUBLIC rayprobe-test-support)

rayprobe_add_test(scene SOURCES test_scene.c LIBRARIES rayprobe-io rayprobe-test-scratch)
rayprobe_add_test(scene-look SOURCES test_scene_look.c LIBRARIES rayprobe-io rayprobe-test-scratch)
rayprobe_add_test(scene-memory
  SOURCES test_scene_memory.c LIBRARIES rayprobe-io rayprobe-test-scratch PkgConfig::JANSSON)
rayprobe_add_test(scene-variants
  SOURCES test_scene_variants.c LIBRARIES rayprobe-io rayprobe-test-scratch)
rayprobe_add_test(scene-gltf SOURCES test_scene_gltf.c LIBRARIES rayprobe-io rayprobe-test-scratch)
rayprobe_add_test(scene-placing
  SOURCES test_scene_placing.c LIBRARIES rayprobe-io rayprobe-test-scratch)
