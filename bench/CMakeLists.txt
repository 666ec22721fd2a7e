# rayprobe-bench: races the public API against its peers, Embree above all.

include(CheckCCompilerFlag)
include(${PROJECT_SOURCE_DIR}/cmake/Embree.cmake)
if(NOT TARGET rayprobe::embree)
  message(FATAL_ERROR "The benchmark needs Embree 3 or 4: libembree-dev, or embree in Homebrew.")
endif()
if(NOT RAYPROBE_IO)
  message(FATAL_ERROR "The benchmark reads models, so it needs RAYPROBE_IO.")
endif()

find_package(Threads REQUIRED)

set(peer_sources peer.c peer_packets.c peer_points.c peer_skins.c peer_world.c)
add_executable(rayprobe-bench
  common.c crdt.c duel.c game.c level.c main.c measure.c mesh.c ours.c race.c report.c scene.c
  terrain.c ../examples/mannequin.c
  rows_animation.c
  rows_build.c rows_character.c rows_closest.c rows_dcl.c rows_decay.c rows_history.c rows_leaks.c
  rows_mesh.c rows_scale.c rows_terrain.c rows_threads.c rows_tick.c rows_world.c
  ${peer_sources})
rayprobe_configure(rayprobe-bench)
target_include_directories(rayprobe-bench PRIVATE ../examples)
target_compile_definitions(rayprobe-bench PRIVATE _POSIX_C_SOURCE=200809L _DARWIN_C_SOURCE)
target_link_libraries(rayprobe-bench PRIVATE rayprobe rayprobe-io rayprobe::embree Threads::Threads)
set_target_properties(rayprobe-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The code around Embree, its callbacks above all, gets everything that this processor has.
check_c_compiler_flag(-march=native RAYPROBE_HAS_MARCH_NATIVE)
if(RAYPROBE_HAS_MARCH_NATIVE)
  set_source_files_properties(${peer_sources} PROPERTIES
    COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
endif()

# The sweep rows race Bullet, and are left out without it or a C++ compiler.
include(CheckLanguage)
check_language(CXX)
find_package(Bullet QUIET)
if(BULLET_FOUND AND CMAKE_CXX_COMPILER)
  enable_language(CXX)
  target_sources(rayprobe-bench PRIVATE bullet.cpp rows_sweep.c)
  set_target_properties(rayprobe-bench PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
  target_compile_definitions(rayprobe-bench PRIVATE BENCH_HAS_BULLET)
  target_include_directories(rayprobe-bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(rayprobe-bench PRIVATE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
else()
  message(NOTICE "The benchmark has no sweep rows: they need libbullet-dev, or bullet in Homebrew.")
endif()
