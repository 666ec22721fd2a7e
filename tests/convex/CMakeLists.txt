# Tests of sweeps, overlaps, crossings and point queries, through the public API alone.

add_library(rayprobe-test-bodies STATIC blocks.c bodies.c separation.c)
rayprobe_configure(rayprobe-test-bodies)
target_link_libraries(rayprobe-test-bodies PUBLIC rayprobe-test-scenes)

foreach(topic contacts copies crossings degenerate depths filters inside one_answer overlaps seams
    sweeps)
  rayprobe_add_test(convex-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-bodies)
endforeach()
