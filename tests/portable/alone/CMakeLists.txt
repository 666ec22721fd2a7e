# The programs that need nothing but a C compiler, for scripts/test-portable to build many ways.
cmake_minimum_required(VERSION 3.21)
project(rayprobe-portable LANGUAGES C)

option(QUERIES_ONLY "Leave out the parts of librayprobe that the programs never call" ON)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
add_subdirectory(${root} rayprobe)
if(QUERIES_ONLY)
  get_target_property(sources rayprobe SOURCES)
  list(FILTER sources INCLUDE REGEX "^(core|kits/animation|kits/character)/")
  set_target_properties(rayprobe PROPERTIES SOURCES "${sources}")
endif()
# Windows looks for a DLL beside the program.
set_target_properties(rayprobe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

include(../sources.cmake)
add_executable(hash ${hash_sources})
rayprobe_configure(hash)
target_link_libraries(hash PRIVATE rayprobe)

add_executable(simd ${root}/tests/unit/simd.c ${root}/tests/unit/simd_main.c)
rayprobe_configure(simd)
target_include_directories(simd PRIVATE ${root}/src ${root}/tests)
target_link_libraries(simd PRIVATE rayprobe)
