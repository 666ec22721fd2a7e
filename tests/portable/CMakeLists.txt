# What must hold for any build: its answers, its headers and its exports.

add_executable(test-portable-hash main.c answers.c stage.c)
rayprobe_configure(test-portable-hash)
target_link_libraries(test-portable-hash PRIVATE rayprobe)
add_test(NAME portable-hash COMMAND test-portable-hash)

# The rest would only be repeated under a sanitizer.
if(RAYPROBE_SANITIZE OR NOT UNIX)
  return()
endif()

set(scripts ${PROJECT_SOURCE_DIR}/scripts)
foreach(standard c99 c17)
  add_test(NAME portable-headers-${standard}
    COMMAND ${scripts}/check-headers ${CMAKE_C_COMPILER} ${standard})
endforeach()
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  add_test(NAME portable-headers-cxx17 COMMAND ${scripts}/check-headers ${CMAKE_CXX_COMPILER} c++17)
endif()

if(APPLE)
  return()
endif()

# Links the whole of a static library as a shared one, which saves compiling it again. It may use
# only what the libraries in ARGN export.
function(add_shared_twin library)
  set(empty ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
  file(CONFIGURE OUTPUT ${empty} CONTENT "typedef int nothing;\n")
  add_library(${library}-twin SHARED ${empty})
  rayprobe_configure(${library}-twin)
  add_dependencies(${library}-twin ${library})
  get_target_property(needs ${library} LINK_LIBRARIES)
  list(REMOVE_ITEM needs rayprobe)
  target_link_libraries(${library}-twin PRIVATE -Wl,--no-undefined
    -Wl,--whole-archive $<TARGET_FILE:${library}> -Wl,--no-whole-archive ${needs} ${ARGN} m)
endfunction()

if(NOT BUILD_SHARED_LIBS)
  set(suffix -twin)
  add_shared_twin(rayprobe)
  if(RAYPROBE_IO)
    add_shared_twin(rayprobe-io rayprobe-twin)
  endif()
endif()
set(shared $<TARGET_FILE:rayprobe${suffix}>)
if(RAYPROBE_IO)
  list(APPEND shared $<TARGET_FILE:rayprobe-io${suffix}>)
endif()
add_test(NAME portable-exports COMMAND ${scripts}/check-exports ${shared})
