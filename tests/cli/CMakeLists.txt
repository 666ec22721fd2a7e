# Tests of the rayprobe program, run as a user runs it.

add_library(rayprobe-test-program STATIC program.c dcl_frames.c ../dcl/codec.c)
rayprobe_configure(rayprobe-test-program)
target_compile_definitions(rayprobe-test-program
  PUBLIC _XOPEN_SOURCE=700 PRIVATE PROGRAM_PATH="$<TARGET_FILE:rayprobe-cli>")
target_link_libraries(rayprobe-test-program PUBLIC rayprobe-test-scratch PkgConfig::JANSSON)
add_dependencies(rayprobe-test-program rayprobe-cli)

foreach(topic cases commands data far output_files pick ray_files streams sweeps)
  rayprobe_add_test(cli-${topic} SOURCES test_${topic}.c LIBRARIES rayprobe-test-program)
  set_tests_properties(cli-${topic} PROPERTIES TIMEOUT 300)
endforeach()
rayprobe_add_test(cli-render
  SOURCES test_render.c LIBRARIES rayprobe-test-program PkgConfig::LIBPNG)
rayprobe_add_test(cli-limits SOURCES test_limits.c LIBRARIES rayprobe-test-program)
set_tests_properties(cli-limits PROPERTIES TIMEOUT 300)
rayprobe_add_test(cli-pack SOURCES test_pack.c LIBRARIES rayprobe-test-program)
rayprobe_add_test(cli-extremes SOURCES test_extremes.c LIBRARIES rayprobe-commands)
rayprobe_add_test(cli-numbers SOURCES test_numbers.c LIBRARIES rayprobe-commands)

foreach(topic cast serve)
  rayprobe_add_test(cli-dcl-${topic}
    SOURCES test_dcl_${topic}.c LIBRARIES rayprobe-test-program)
  set_tests_properties(cli-dcl-${topic} PROPERTIES TIMEOUT 300)
endforeach()
