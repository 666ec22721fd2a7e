# Runs the npm package's tests against this build's program. Without npm they are skipped.
function(rayprobe_add_npm_test name script)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/npm-run ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RAYPROBE_BIN=$<TARGET_FILE:rayprobe-cli>
    SKIP_RETURN_CODE 77 TIMEOUT 900 RESOURCE_LOCK npm-package COST 100)
endfunction()

rayprobe_add_npm_test(js-dcl test:dcl)
rayprobe_add_npm_test(js-models test:models)
# The sanitizers cannot see into WebAssembly.
if(NOT RAYPROBE_SANITIZE)
  rayprobe_add_npm_test(js-library test:library)
  rayprobe_add_npm_test(gpu-caster test:gpu)
  # It installs the same npm packages as the tests of the WGSL shaders.
  set_property(TEST gpu-caster APPEND PROPERTY RESOURCE_LOCK wgsl)
endif()
