# The example programs. Each checks its own outcome, so each is also a test.

include(${PROJECT_SOURCE_DIR}/cmake/Ode.cmake)

function(rayprobe_add_example name source)
  add_executable(example-${name} ${source})
  rayprobe_configure(example-${name})
  target_link_libraries(example-${name} PRIVATE rayprobe ${ARGN})
  add_test(NAME example-${name} COMMAND example-${name})
endfunction()

rayprobe_add_example(lag-compensation lag_compensation.c)
target_sources(example-lag-compensation PRIVATE mannequin.c)
rayprobe_add_example(portals portals.c)
rayprobe_add_example(walker walker.c)
if(TARGET PkgConfig::ODE)
  rayprobe_add_example(carry-in-ode carry_in_ode.c PkgConfig::ODE)
else()
  rayprobe_skip_without_ode(example-carry-in-ode)
endif()
