# Makes a test of the first ```c block of a Markdown page, so that the docs cannot go stale.

# rayprobe_add_doc_example(NAME PAGE LIBRARIES target...)
#
# The block must be a whole program. It sees only what LIBRARIES export, runs in the project's
# root, and passes by exiting with 0. PAGE is relative to that root.
function(rayprobe_add_doc_example name page)
  cmake_parse_arguments(PARSE_ARGV 2 EXAMPLE "" "" "LIBRARIES")
  set(page ${PROJECT_SOURCE_DIR}/${page})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/doc-${name}.c)
  set(extract ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExtractExample.cmake)
  add_custom_command(OUTPUT ${source} DEPENDS ${page} ${extract} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DOUTPUT=${source} -P ${extract})
  add_executable(doc-${name} ${source})
  rayprobe_configure(doc-${name})
  target_link_libraries(doc-${name} PRIVATE ${EXAMPLE_LIBRARIES})
  add_test(NAME doc-${name} COMMAND doc-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
