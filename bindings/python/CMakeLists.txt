# The Python package's one library: the core, the readers and the glue.

add_library(rayprobe-python MODULE glue/arrays.c glue/edits.c glue/query.c glue/rays.c)
rayprobe_configure(rayprobe-python)
# As objects, since a linker would take from an archive only what the glue calls.
target_sources(rayprobe-python PRIVATE $<TARGET_OBJECTS:rayprobe> $<TARGET_OBJECTS:rayprobe-io>)
target_link_libraries(rayprobe-python PRIVATE rayprobe::io-static)
set_target_properties(rayprobe-python PROPERTIES
  PREFIX lib SUFFIX .so DEFINE_SYMBOL RPB_BUILDING_SHARED)
if(APPLE)
  target_link_options(rayprobe-python PRIVATE LINKER:-exported_symbol,_rpb_*)
elseif(UNIX)
  # Its own calls stay within it, whatever other librayprobe the process has loaded.
  target_link_options(rayprobe-python PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:-Bsymbolic)
endif()

if(RAYPROBE_WHEEL)
  install(TARGETS rayprobe-python LIBRARY DESTINATION rayprobe)
endif()
if(RAYPROBE_WHEEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Debian's static jansson, libpng and zlib cannot go into a shared library, so the wheel carries
  # the shared ones. Unlike a RUNPATH, an RPATH also finds what those need in turn.
  set_target_properties(rayprobe-python PROPERTIES INSTALL_RPATH $ORIGIN/libs)
  target_link_options(rayprobe-python PRIVATE LINKER:--disable-new-dtags)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    [[${Python_EXECUTABLE}]] [[${CMAKE_CURRENT_SOURCE_DIR}/tools/bundle.py]]
    [[$<TARGET_FILE:rayprobe-python>]] \"\${CMAKE_INSTALL_PREFIX}/rayprobe\")")
endif()

if(RAYPROBE_TESTS)
  add_test(NAME python COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-python ${PROJECT_BINARY_DIR})
  set_tests_properties(python PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 COST 20)
endif()
