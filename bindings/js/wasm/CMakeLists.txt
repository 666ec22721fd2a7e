# The core as a WebAssembly module, for tools/cmake.js. It needs cmake/WasmToolchain.cmake.
cmake_minimum_required(VERSION 3.21)
project(rayprobe-wasm LANGUAGES C)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)

# The module is a download, so it has -O3 only where that is faster: in sweeps, refits and ticks.
# -Os would slow sweeps and walks by 5%.
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
add_subdirectory(${root} rayprobe EXCLUDE_FROM_ALL)
get_target_property(hot rayprobe SOURCES)
set(shapes "convex|depth|faces|gjk|impact|leaf|mesh_refit|mover|round_triangle|simplex")
list(FILTER hot INCLUDE REGEX "^core/(base/|history/|query/|shape/(${shapes})\\.c)")
list(FILTER hot EXCLUDE REGEX "/kernel_")
list(TRANSFORM hot PREPEND ${root}/src/)
set_property(SOURCE ${hot} TARGET_DIRECTORY rayprobe APPEND PROPERTY COMPILE_OPTIONS -O3)

# Linking at another level than 0, Clang runs any wasm-opt on the PATH, which fails on a stripped
# module with SIMD.
set(compact -O0 LINKER:--strip-all LINKER:--compress-relocations)

# The module exports just the functions that the TypeScript declares.
set(declarations ${CMAKE_CURRENT_SOURCE_DIR}/../src/wasm/exports.ts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${declarations})
file(STRINGS ${declarations} exports REGEX "^  [a-z0-9_]+\\(")
list(TRANSFORM exports REPLACE "^  ([a-z0-9_]+)\\(.*" "LINKER:--export=\\1")

# With the stack first, running out of it traps, where it would otherwise overwrite data.
set(stack LINKER:--stack-first LINKER:-z,stack-size=1048576)

add_executable(module glue.c)
rayprobe_configure(module)
target_link_libraries(module PRIVATE rayprobe)
# Under 2 GiB, every address is a positive 32-bit integer in JavaScript.
target_link_options(module PRIVATE -mexec-model=reactor ${exports} ${stack} ${compact}
  LINKER:--import-undefined LINKER:--max-memory=2147418112
  LINKER:--wrap=malloc LINKER:--wrap=aligned_alloc LINKER:--wrap=free LINKER:--wrap=sbrk)

add_executable(unpack unpack.c)
rayprobe_configure(unpack)
target_link_options(unpack PRIVATE -nostdlib LINKER:--no-entry LINKER:--export=unpack ${compact})

# The native builds' checks of one answer, as WASI programs over the same library.
include(${root}/tests/portable/sources.cmake)
add_executable(hash EXCLUDE_FROM_ALL ${hash_sources})
add_executable(simd EXCLUDE_FROM_ALL ${root}/tests/unit/simd.c ${root}/tests/unit/simd_main.c)
target_include_directories(simd PRIVATE ${root}/src ${root}/tests)
foreach(check hash simd)
  rayprobe_configure(${check})
  target_link_libraries(${check} PRIVATE rayprobe)
  target_link_options(${check} PRIVATE ${stack} ${compact})
endforeach()
set_target_properties(module unpack hash simd PROPERTIES SUFFIX .wasm)
