# Tests of poses, skins and rigs, through the public API alone.

add_library(rayprobe-test-creature STATIC creature.c ${PROJECT_SOURCE_DIR}/examples/mannequin.c)
rayprobe_configure(rayprobe-test-creature)
target_include_directories(rayprobe-test-creature PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(rayprobe-test-creature PUBLIC rayprobe-test-scenes)

foreach(topic errors figures kits rewinds sampling skins)
  rayprobe_add_test(animation-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-creature)
endforeach()
