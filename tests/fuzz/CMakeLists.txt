# The fuzz targets. With RAYPROBE_FUZZ each is a libFuzzer program, for scripts/fuzz to run; without
# it, each is a test that replays the inputs kept in inputs/NAME.

add_library(rayprobe-fuzz-support STATIC api_queries.c checks.c draw.c replies.c)
rayprobe_configure(rayprobe-fuzz-support)
target_link_libraries(rayprobe-fuzz-support PUBLIC rayprobe)
set(targets api crdt figures saved)
if(RAYPROBE_IO)
  target_sources(rayprobe-fuzz-support PRIVATE folder.c model.c)
  target_link_libraries(rayprobe-fuzz-support PUBLIC rayprobe-commands PkgConfig::JANSSON)
  list(APPEND targets frames gltf obj ply rays scene stl)
endif()
if(NOT RAYPROBE_FUZZ)
  target_sources(rayprobe-fuzz-support PRIVATE replay.c)
endif()

add_custom_target(fuzzers)
foreach(name ${targets})
  add_executable(fuzz-${name} fuzz_${name}.c)
  rayprobe_configure(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE rayprobe-fuzz-support)
  add_dependencies(fuzzers fuzz-${name})
  if(RAYPROBE_FUZZ)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
    add_test(NAME fuzz-${name} COMMAND fuzz-${name} ${inputs})
  endif()
endforeach()

# Adds an option for those of the core's files whose paths match, or with EXCLUDE do not.
function(add_core_option option mode pattern)
  get_target_property(files rayprobe SOURCES)
  list(FILTER files ${mode} REGEX ${pattern})
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/src/)
  set_property(SOURCE ${files} TARGET_DIRECTORY rayprobe APPEND PROPERTY COMPILE_OPTIONS ${option})
endfunction()

if(RAYPROBE_FUZZ)
  # Tracing comparisons finds a parser's keywords. In geometry it only costs time.
  add_core_option(-fno-sanitize-coverage=trace-cmp EXCLUDE "^decentraland/")
  # These seldom run, and compile three times as fast unoptimised.
  add_core_option(-O0 INCLUDE "^(kits/(grab|trace)/|core/query/kernel_(scalar|sse2))")
endif()
