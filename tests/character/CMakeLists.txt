# Tests of the character controller, through its public API alone.

add_library(rayprobe-test-yard STATIC yard.c)
rayprobe_configure(rayprobe-test-yard)
target_link_libraries(rayprobe-test-yard PUBLIC rayprobe-test-scenes)

foreach(topic movers rules steps walls)
  rayprobe_add_test(character-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-yard)
endforeach()

if(RAYPROBE_IO)
  rayprobe_add_test(character-walks
    SOURCES walks.c roamer.c LIBRARIES rayprobe-test-yard rayprobe-test-bodies rayprobe-io)
  if(RAYPROBE_SANITIZE)
    set_tests_properties(character-walks PROPERTIES ENVIRONMENT RAYPROBE_WALKS=0.1)
  endif()
endif()
