# Runs the shaders on software renderers, against the CPU. What is not installed is skipped.

add_executable(test-gpu compare.c glsl.c main.c scenes.c test_leaks.c test_queries.c test_scenes.c
  wgsl.c)
rayprobe_configure(test-gpu)
target_link_libraries(test-gpu PRIVATE rayprobe-test-support rayprobe-io)

pkg_check_modules(GLES QUIET IMPORTED_TARGET egl glesv2)
if(GLES_FOUND)
  target_link_libraries(test-gpu PRIVATE PkgConfig::GLES)
  target_compile_definitions(test-gpu PRIVATE HAS_EGL)
endif()

foreach(language glsl wgsl)
  add_test(NAME gpu-${language} COMMAND test-gpu ${language})
  add_test(NAME gpu-${language}-real-mesh COMMAND test-gpu ${language} real-mesh)
  # The lock keeps two runs from installing the npm package at once.
  set_tests_properties(gpu-${language} gpu-${language}-real-mesh PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 600 RESOURCE_LOCK ${language})
endforeach()
