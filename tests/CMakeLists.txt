# One cmocka program for each topic, run by ctest.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(rayprobe-test-support STATIC support/support.c)
rayprobe_configure(rayprobe-test-support)
target_include_directories(rayprobe-test-support PUBLIC .)
target_compile_definitions(rayprobe-test-support
  PUBLIC _POSIX_C_SOURCE=200809L _DARWIN_C_SOURCE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(rayprobe-test-support PUBLIC rayprobe PkgConfig::CMOCKA)

# rayprobe_add_test(NAME SOURCES file... [LIBRARIES target...]). Exit status 77 means skipped.
function(rayprobe_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${TEST_SOURCES})
  rayprobe_configure(test-${name})
  target_link_libraries(test-${name} PRIVATE rayprobe-test-support ${TEST_LIBRARIES})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/DocExample.cmake)
rayprobe_add_doc_example(readme README.md LIBRARIES rayprobe)
rayprobe_add_doc_example(queries docs/queries.md LIBRARIES rayprobe)
rayprobe_add_doc_example(sweeps docs/sweeps.md LIBRARIES rayprobe)
rayprobe_add_doc_example(grabbing docs/grabbing.md LIBRARIES rayprobe)
rayprobe_add_doc_example(picking docs/picking.md LIBRARIES rayprobe)
rayprobe_add_doc_example(tracing docs/tracing.md LIBRARIES rayprobe)
rayprobe_add_doc_example(decentraland docs/decentraland.md LIBRARIES rayprobe)

add_subdirectory(unit)
add_subdirectory(core)
add_subdirectory(convex)
add_subdirectory(grab)
add_subdirectory(pick)
add_subdirectory(dcl)
add_subdirectory(trace)
if(RAYPROBE_IO)
  rayprobe_add_doc_example(commands docs/commands.md LIBRARIES rayprobe-io)
  add_subdirectory(io)
  add_subdirectory(cli)
  # The sanitizers cannot see into a shader, and would report on the graphics driver.
  if(NOT RAYPROBE_SANITIZE)
    add_subdirectory(gpu)
  endif()
  include(${PROJECT_SOURCE_DIR}/bindings/js/test.cmake)
endif()
