# What must hold for any build: its answers, its headers and its exports.

include(sources.cmake)
add_executable(test-portable-hash ${hash_sources})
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

# Each shared library may use only what the libraries that it links export.
set(names rayprobe)
if(RAYPROBE_IO)
  list(APPEND names io)
endif()
set(files "")
foreach(name ${names})
  get_target_property(library rayprobe::${name}-shared ALIASED_TARGET)
  target_link_options(${library} PRIVATE LINKER:--no-undefined)
  set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL OFF)
  list(APPEND files $<TARGET_FILE:${library}>)
endforeach()
add_test(NAME portable-exports COMMAND ${scripts}/check-exports ${files})
