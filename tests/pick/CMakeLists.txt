# Tests of cameras, picking and dragging, through the public API alone.

foreach(topic cameras drags marquee parts)
  rayprobe_add_test(pick-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-scenes)
endforeach()
