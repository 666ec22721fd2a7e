# Runs the npm package's tests against this build's program. Without npm they are skipped.
add_test(NAME js COMMAND ${PROJECT_SOURCE_DIR}/scripts/npm-run test)
set_tests_properties(js PROPERTIES
  ENVIRONMENT RAYPROBE_BIN=$<TARGET_FILE:rayprobe-cli> SKIP_RETURN_CODE 77 TIMEOUT 600)
