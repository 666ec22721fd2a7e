# An outside project, which scripts/test-install builds against rayprobe by each ROUTE.
cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES C)

option(WITH_IO "Use the readers too" OFF)

if(ROUTE STREQUAL find_package AND WITH_IO)
  find_package(rayprobe 2.0 REQUIRED COMPONENTS io)
  # Two parts of one project may each ask.
  find_package(rayprobe REQUIRED)
elseif(ROUTE STREQUAL find_package)
  # The version asked for is the least that will do.
  find_package(rayprobe 1.0 REQUIRED)
elseif(ROUTE STREQUAL add_subdirectory)
  set(RAYPROBE_IO ${WITH_IO})
  add_subdirectory(${FROM} rayprobe)
elseif(ROUTE STREQUAL FetchContent)
  set(RAYPROBE_IO ${WITH_IO})
  include(FetchContent)
  FetchContent_Declare(rayprobe GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(rayprobe)
else()
  message(FATAL_ERROR "ROUTE must be find_package, add_subdirectory or FetchContent")
endif()

if(CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "rayprobe chose a build type for us")
endif()
if(NOT EXISTS ${rayprobe_SHADER_DIR}/query.wgsl)
  message(FATAL_ERROR "There are no shaders in '${rayprobe_SHADER_DIR}'")
endif()

# FORMS may list static and shared, beside the form that BUILD_SHARED_LIBS chooses.
list(TRANSFORM FORMS PREPEND -)
foreach(form "" ${FORMS})
  add_executable(core${form} core.c)
  target_link_libraries(core${form} PRIVATE rayprobe::rayprobe${form})
  if(WITH_IO)
    add_executable(io${form} io.c)
    target_link_libraries(io${form} PRIVATE rayprobe::io${form})
  endif()
endforeach()
