# Tests of snapshots and histories, through the public API alone.

find_package(Threads REQUIRED)

add_library(rayprobe-test-history STATIC answers.c meter.c replay.c)
rayprobe_configure(rayprobe-test-history)
target_link_libraries(rayprobe-test-history PUBLIC rayprobe-test-scenes)

foreach(topic blend memory rewind rules snapshots spinning starved)
  rayprobe_add_test(history-${topic} SOURCES ${topic}.c LIBRARIES rayprobe-test-history)
endforeach()

rayprobe_add_test(history-threads SOURCES threads.c
  LIBRARIES rayprobe-test-history Threads::Threads)
