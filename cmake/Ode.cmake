# Finds the Open Dynamics Engine, which an example and a test carry props in, as PkgConfig::ODE.

find_package(PkgConfig REQUIRED)
pkg_check_modules(ODE QUIET IMPORTED_TARGET ode)

# Stands in for a test that needs ODE, so that ctest lists it as skipped.
function(rayprobe_skip_without_ode name)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ODE was not found")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()
