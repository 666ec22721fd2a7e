# Tests of the triangles in a probe, a frustum or a lasso, through the public API alone.

foreach(topic lassos volumes)
  rayprobe_add_test(triangles-${topic} SOURCES ${topic}.c gallery.c
    LIBRARIES rayprobe-test-creature)
endforeach()
