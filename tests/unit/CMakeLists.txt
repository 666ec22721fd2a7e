# Tests of the core's insides. Some need functions that a shared library hides.

function(add_unit_test name source)
  rayprobe_add_test(unit-${name} SOURCES ${source} ${ARGN})
  target_include_directories(test-unit-${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

add_unit_test(simd-baseline simd.c)
add_unit_test(simd-scalar simd.c)
target_compile_definitions(test-unit-simd-scalar PRIVATE RPB_SIMD_SCALAR)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")
  add_unit_test(simd-avx2 simd.c)
  target_compile_options(test-unit-simd-avx2 PRIVATE -mavx2 -mfma)
endif()

if(NOT BUILD_SHARED_LIBS)
  add_unit_test(exact exact.c)
  add_unit_test(trees trees.c)
endif()
