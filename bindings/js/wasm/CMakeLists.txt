# The library as WebAssembly modules, for tools/cmake.js. It needs cmake/WasmToolchain.cmake.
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

# Adds an option to the library's sources whose names, without .c, match any of the patterns.
function(compile_with option)
  get_target_property(sources rayprobe SOURCES)
  list(JOIN ARGN "|" names)
  list(FILTER sources INCLUDE REGEX "^(${names})\\.c")
  list(TRANSFORM sources PREPEND ${root}/src/)
  set_property(SOURCE ${sources} TARGET_DIRECTORY rayprobe
    APPEND PROPERTY COMPILE_OPTIONS ${option})
endfunction()

# These set things up, or spend their time in the queries and the tree builder that they call.
set(packer "canvas|flattened|instanced?|pack|pack_frame|primitives|revisions|subtree|tessellate")
compile_with(-Oz
  "kits/trace/(${packer}|frame|tracer|values)"
  "kits/animation/(capsule_fit|check|hitboxes|rig_make)"
  "kits/grab/[a-z]+"
  "kits/pick/[a-z]+"
  "core/shape/(attach|get_triangles|saved|saved_field|saved_hull|saved_skin)"
  "core/world/(merge_plan|merge_space|shrink)")

# These build shapes and trees, and are no quicker with their loops unrolled.
compile_with(-fno-unroll-loops
  "core/bvh/(build|node)"
  "core/shape/(bytes|heightfield|hull|mesh|mesh_hull|point_tree|quickhull|skin_build|skin_weights)"
  "core/world/(merged_tree|world)"
  "kits/trace/(packed_tree|paths|render)")

# Linking at another level than 0, Clang runs any wasm-opt on the PATH, which fails on a stripped
# module with SIMD.
set(compact -O0 LINKER:--strip-all LINKER:--compress-relocations)

# With the stack first, running out of it traps, where it would otherwise overwrite data.
set(stack LINKER:--stack-first LINKER:-z,stack-size=1048576)

# A module that exports just the functions that a file of TypeScript declares.
function(add_module name declarations)
  set(declarations ${CMAKE_CURRENT_SOURCE_DIR}/../${declarations})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${declarations})
  file(STRINGS ${declarations} exports REGEX "^  [a-z0-9_]+\\(")
  list(TRANSFORM exports REPLACE "^  ([a-z0-9_]+)\\(.*" "LINKER:--export=\\1")

  add_executable(${name} growth.c ${ARGN})
  rayprobe_configure(${name})
  target_link_libraries(${name} PRIVATE rayprobe)
  # Under 2 GiB, every address is a positive 32-bit integer in JavaScript.
  target_link_options(${name} PRIVATE -mexec-model=reactor ${exports} ${stack} ${compact}
    LINKER:--import-undefined LINKER:--max-memory=2147418112 LINKER:--wrap=sbrk)
endfunction()

add_module(module src/wasm/exports.ts glue.c)
target_link_options(module PRIVATE
  LINKER:--wrap=malloc LINKER:--wrap=aligned_alloc LINKER:--wrap=free)

# The Decentraland host, which reads its inputs with the code of `dcl serve`.
add_module(host src/dcl/wasm/exports.ts host/inspect.c host/loader.c host/program.c host/scene.c
  ${root}/cli/commands/dcl_inputs.c ${root}/cli/commands/dcl_json.c)
target_include_directories(host PRIVATE host ${root}/src ${root}/cli)
target_link_options(host PRIVATE LINKER:--wrap=rpb_asset_poll)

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

# Binaryen takes 2% off the download. The hash shows that it changes no answer.
find_program(WASM_OPT wasm-opt REQUIRED)
set(features --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext)
foreach(target module hash)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${WASM_OPT} ${features} -O1 $<TARGET_FILE:${target}> -o $<TARGET_FILE:${target}>)
endforeach()
set_target_properties(module host unpack hash simd PROPERTIES SUFFIX .wasm)
