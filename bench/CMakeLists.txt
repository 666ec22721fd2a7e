# rayprobe-bench: races the public API against its peers, Embree above all.

include(CheckCCompilerFlag)
include(${PROJECT_SOURCE_DIR}/cmake/Embree.cmake)
if(NOT TARGET rayprobe::embree)
  message(FATAL_ERROR "The benchmark needs Embree 3 or 4: libembree-dev, or embree in Homebrew.")
endif()
if(NOT RAYPROBE_IO)
  message(FATAL_ERROR "The benchmark reads models, so it needs RAYPROBE_IO.")
endif()

set(peer_sources peer.c peer_packets.c peer_world.c)
add_executable(rayprobe-bench
  common.c crdt.c main.c measure.c mesh.c mesh_file.c ours.c race.c report.c scene.c
  rows_build.c rows_dcl.c rows_leaks.c rows_mesh.c rows_tick.c rows_world.c
  ${peer_sources})
rayprobe_configure(rayprobe-bench)
target_compile_definitions(rayprobe-bench PRIVATE _POSIX_C_SOURCE=200809L _DARWIN_C_SOURCE)
target_link_libraries(rayprobe-bench PRIVATE rayprobe rayprobe-io rayprobe::embree)
set_target_properties(rayprobe-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The code around Embree, its callbacks above all, gets everything that this processor has.
check_c_compiler_flag(-march=native RAYPROBE_HAS_MARCH_NATIVE)
if(RAYPROBE_HAS_MARCH_NATIVE)
  set_source_files_properties(${peer_sources} PROPERTIES
    COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
endif()
