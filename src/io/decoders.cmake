# Adds Draco and meshoptimizer to librayprobe-io, where they are found.

option(RAYPROBE_DRACO "Read Draco-compressed glTF, if the library is found" ON)
option(RAYPROBE_MESHOPT "Read meshopt-compressed glTF, if the library is found" ON)

set(shim "")
set(cxx_runtime "")

# Adds a library that was found by its path to the lists in CMakeLists.txt.
macro(rayprobe_link_decoder name path)
  list(APPEND libraries ${path})
  list(APPEND library_names ${name})
  get_filename_component(folder ${path} DIRECTORY)
  list(APPEND static_flags -L${folder} -l${name})
endmacro()

if(RAYPROBE_DRACO)
  find_path(DRACO_INCLUDE_DIR draco/compression/decode.h)
  find_library(DRACO_LIBRARY draco)
endif()
if(RAYPROBE_DRACO AND DRACO_INCLUDE_DIR AND DRACO_LIBRARY)
  include(CheckLanguage)
  check_language(CXX)
endif()

if(RAYPROBE_DRACO AND DRACO_INCLUDE_DIR AND DRACO_LIBRARY AND CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_library(rayprobe-draco-shim OBJECT gltf/draco_shim.cpp)
  rayprobe_configure(rayprobe-draco-shim)
  set_target_properties(rayprobe-draco-shim PROPERTIES CXX_STANDARD 17 VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(rayprobe-draco-shim PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(rayprobe-draco-shim SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
  if(RAYPROBE_SANITIZE)
    # This check's run-time library is linked only into C++ programs.
    target_compile_options(rayprobe-draco-shim PRIVATE -fno-sanitize=vptr)
  endif()

  # The shim joins as a finished object. As a C++ source, it would make CMake link every program
  # that uses the library as C++, which fails in a project that has enabled only C.
  set(shim ${CMAKE_CURRENT_BINARY_DIR}/draco_shim${CMAKE_C_OUTPUT_EXTENSION})
  add_custom_command(OUTPUT ${shim}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:rayprobe-draco-shim> ${shim}
    DEPENDS rayprobe-draco-shim $<TARGET_OBJECTS:rayprobe-draco-shim> VERBATIM)
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")
  rayprobe_link_decoder(draco ${DRACO_LIBRARY})
  list(APPEND libraries ${cxx_runtime})
  list(TRANSFORM cxx_runtime PREPEND -l OUTPUT_VARIABLE runtime_flags)
  list(APPEND static_flags ${runtime_flags})
  target_compile_definitions(rayprobe-io PRIVATE RPB_HAS_DRACO)
else()
  message(STATUS "Building without Draco: models compressed with it will be refused")
endif()

if(RAYPROBE_MESHOPT)
  find_path(MESHOPT_INCLUDE_DIR meshoptimizer.h)
  find_library(MESHOPT_LIBRARY meshoptimizer)
endif()
if(RAYPROBE_MESHOPT AND MESHOPT_INCLUDE_DIR AND MESHOPT_LIBRARY)
  target_include_directories(rayprobe-io SYSTEM PRIVATE ${MESHOPT_INCLUDE_DIR})
  rayprobe_link_decoder(meshoptimizer ${MESHOPT_LIBRARY})
  target_compile_definitions(rayprobe-io PRIVATE RPB_HAS_MESHOPT)
else()
  message(STATUS "Building without meshoptimizer: models compressed with it will be refused")
endif()
