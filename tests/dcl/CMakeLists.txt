# Tests of the Decentraland host, through its public API alone.

add_library(rayprobe-test-client STATIC busy.c client.c codec.c components.c shelf.c)
rayprobe_configure(rayprobe-test-client)
target_link_libraries(rayprobe-test-client PUBLIC rayprobe-test-support)

foreach(topic camera cases colliders crdt explain limits malformed memory models motion pointer
    proximity quotas rays reserved tree triggers)
  rayprobe_add_test(dcl-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-client)
endforeach()
