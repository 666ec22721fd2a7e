# Tests of saving and loading shapes, through the public API alone.

foreach(topic damage round_trips)
  rayprobe_add_test(saving-${topic} SOURCES ${topic}.c saved.c LIBRARIES rayprobe-test-creature)
endforeach()
