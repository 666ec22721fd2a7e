# The rayprobe program. All but main() is a library, so that tests can reach its parts.

find_package(Threads REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(rayprobe-commands STATIC
  base/memory.c
  commands/answers.c commands/bounds.c commands/cast.c commands/command.c commands/dcl_cast.c
  commands/dcl_inputs.c commands/dcl_json.c commands/dcl_scene.c commands/dcl_serve.c
  commands/extremes.c commands/info.c commands/load.c commands/overlay.c commands/pack.c
  commands/pick.c commands/ray_tracks.c commands/render.c commands/sites.c commands/stage.c
  commands/stream.c commands/threads.c
  output/file.c output/guard.c output/progress.c output/report.c output/results.c output/table.c
  output/text.c
  rays/csv.c rays/csv_cells.c rays/csv_header.c rays/fields.c rays/file.c rays/json.c rays/lines.c
  rays/numbers.c)
rayprobe_configure(rayprobe-commands)
target_include_directories(rayprobe-commands PUBLIC .)
target_include_directories(rayprobe-commands SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_compile_definitions(rayprobe-commands
  PUBLIC _XOPEN_SOURCE=700 _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
# Static, so that the program runs wherever it is put.
target_link_libraries(rayprobe-commands
  PUBLIC rayprobe::io-static PRIVATE PkgConfig::JANSSON ${CSV_LIBRARY} Threads::Threads)

add_executable(rayprobe-cli main.c)
rayprobe_configure(rayprobe-cli)
target_link_libraries(rayprobe-cli PRIVATE rayprobe-commands PkgConfig::JANSSON)
set_target_properties(rayprobe-cli PROPERTIES
  OUTPUT_NAME rayprobe RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(rayprobe-products rayprobe-cli)
