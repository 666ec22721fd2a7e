# Tests of the core, through its public API alone.

find_package(Threads REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Embree.cmake)

add_library(rayprobe-test-scenes STATIC
  ../support/brute_force.c
  ../support/fixtures.c
  ../support/random_scene.c
  ../support/reference.c
  ../support/reference_mesh.c
  ../support/reference_solid.c
  ../support/survey.c
  ../support/terrain.c)
rayprobe_configure(rayprobe-test-scenes)
target_link_libraries(rayprobe-test-scenes PUBLIC rayprobe-test-support)

foreach(topic contact edits errors heightfields hulls lopsided memory meshes moves packets queries
    random_scenes refit same_bits shapes solids watertight world)
  rayprobe_add_test(core-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-scenes)
endforeach()

foreach(topic levels level_edits)
  rayprobe_add_test(core-${topic} SOURCES ${topic}.c twin_level.c LIBRARIES rayprobe-test-scenes)
endforeach()

rayprobe_add_test(core-threads SOURCES threads.c LIBRARIES rayprobe-test-scenes Threads::Threads)

# Frames are larger without optimisation, and several times as large under a sanitizer.
if(NOT RAYPROBE_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  rayprobe_add_test(core-fibres SOURCES fibres.c LIBRARIES rayprobe-test-scenes Threads::Threads)
endif()

if(TARGET rayprobe::embree AND RAYPROBE_IO)
  rayprobe_add_test(core-embree SOURCES embree.c
    LIBRARIES rayprobe-test-scenes rayprobe-io rayprobe::embree)
else()
  message(STATUS "Skipping the comparison with Embree, which needs Embree and RAYPROBE_IO")
endif()
