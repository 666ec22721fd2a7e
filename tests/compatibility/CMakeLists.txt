# Files saved with an earlier release must still give their answers.

find_program(NODE node)
if(NODE)
  add_test(NAME compatibility-version-1
    COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/version-1.test.mjs)
  set_tests_properties(compatibility-version-1 PROPERTIES
    ENVIRONMENT RAYPROBE_BIN=$<TARGET_FILE:rayprobe-cli>)
else()
  add_test(NAME compatibility-version-1 COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs Node")
  set_tests_properties(compatibility-version-1 PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endif()
