# Tests of the tracer and of packing for the GPU, through the public API alone.

add_library(rayprobe-test-occluders STATIC instance_walker.c menagerie.c occluders.c walker.c)
rayprobe_configure(rayprobe-test-occluders)
target_link_libraries(rayprobe-test-occluders PUBLIC rayprobe-test-scenes)

foreach(topic hits instancing memory packed_colliders packed_worlds packing pictures shading)
  rayprobe_add_test(trace-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-occluders)
endforeach()
