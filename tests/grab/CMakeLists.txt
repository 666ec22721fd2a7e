# Tests of grabbing and of the camera boom, through their public API alone.

include(${PROJECT_SOURCE_DIR}/cmake/Ode.cmake)

add_library(rayprobe-test-stage STATIC stage.c)
rayprobe_configure(rayprobe-test-stage)
target_link_libraries(rayprobe-test-stage PUBLIC rayprobe-test-scenes)

foreach(topic boom errors holder holds spring targets walls)
  rayprobe_add_test(grab-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-stage)
endforeach()

if(TARGET PkgConfig::ODE)
  rayprobe_add_test(grab-ode SOURCES ode.c LIBRARIES rayprobe-test-stage PkgConfig::ODE)
else()
  rayprobe_skip_without_ode(grab-ode)
endif()
