# The rayprobe program. All but main() is a library, so that tests can reach its parts.

find_package(Threads REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(rayprobe-commands STATIC
  answers.c
  bounds.c
  cast.c
  command.c
  csv_cells.c
  csv_header.c
  dcl_cast.c
  dcl_inputs.c
  dcl_json.c
  dcl_scene.c
  dcl_serve.c
  extremes.c
  info.c
  json_value.c
  lines.c
  load.c
  numbers.c
  output_file.c
  output_guard.c
  overlay.c
  pack.c
  pick.c
  progress.c
  ray_csv.c
  ray_fields.c
  ray_file.c
  ray_json.c
  ray_shape.c
  ray_tracks.c
  render.c
  report.c
  results.c
  sites.c
  stage.c
  stream.c
  table.c
  text.c
  threads.c)
rayprobe_configure(rayprobe-commands)
target_include_directories(rayprobe-commands PUBLIC . ../src)
target_include_directories(rayprobe-commands SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_compile_definitions(rayprobe-commands
  PUBLIC _XOPEN_SOURCE=700 _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
# Static, so that the program runs wherever it is put. It also uses tools that a shared form hides.
target_link_libraries(rayprobe-commands
  PUBLIC rayprobe::io-static PRIVATE PkgConfig::JANSSON ${CSV_LIBRARY} Threads::Threads)

add_executable(rayprobe-cli main.c)
rayprobe_configure(rayprobe-cli)
target_link_libraries(rayprobe-cli PRIVATE rayprobe-commands PkgConfig::JANSSON)
set_target_properties(rayprobe-cli PROPERTIES
  OUTPUT_NAME rayprobe RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(rayprobe-products rayprobe-cli)

# --version names the decoders that the readers were compiled with.
get_target_property(decoders rayprobe-io COMPILE_DEFINITIONS)
list(FILTER decoders INCLUDE REGEX "^RPB_HAS_")
target_compile_definitions(rayprobe-cli PRIVATE ${decoders})
