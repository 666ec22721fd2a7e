# What docs/compatibility.md promises. The npm package's part is among its own tests.

# A sanitizer would change nothing here.
if(RAYPROBE_SANITIZE)
  return()
endif()

find_program(NODE node)

function(add_node_test name)
  if(NODE)
    add_test(NAME compatibility-${name} COMMAND ${NODE} ${ARGN})
    set_tests_properties(compatibility-${name} PROPERTIES
      SKIP_RETURN_CODE 77 ENVIRONMENT RAYPROBE_BIN=$<TARGET_FILE:rayprobe-cli>)
  else()
    add_test(NAME compatibility-${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs Node")
    set_tests_properties(compatibility-${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
  endif()
endfunction()

foreach(part c commands shaders)
  add_node_test(${part}
    ${PROJECT_SOURCE_DIR}/scripts/api/main.mjs --program $<TARGET_FILE:rayprobe-cli> ${part})
endforeach()
foreach(topic checker version-1)
  add_node_test(${topic} ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.test.mjs)
endforeach()
