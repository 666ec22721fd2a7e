# Tests of the tracer and of packing for the GPU, through the public API alone.

add_library(rayprobe-test-occluders STATIC occluders.c walker.c)
rayprobe_configure(rayprobe-test-occluders)
target_link_libraries(rayprobe-test-occluders PUBLIC rayprobe-test-scenes)

foreach(topic hits memory packed_colliders packing pictures shading)
  rayprobe_add_test(trace-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-occluders)
endforeach()
