# librayprobe-io: the readers of models and scene files, and the PNG encoder.

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
pkg_check_modules(LIBPNG REQUIRED IMPORTED_TARGET GLOBAL libpng>=1.6.23)
find_package(Iconv REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

add_library(rayprobe-io
  builder.c
  coordinates.c
  detect.c
  encoding.c
  faces.c
  file.c
  gltf/accessor.c
  gltf/animation.c
  gltf/buffer.c
  gltf/census.c
  gltf/document.c
  gltf/draco.c
  gltf/extensions.c
  gltf/fields.c
  gltf/form.c
  gltf/mesh.c
  gltf/meshopt.c
  gltf/node.c
  gltf/primitive.c
  gltf/skin.c
  gltf/tree.c
  gltf/uri.c
  image.c
  json.c
  json_outline.c
  model_read.c
  names.c
  obj.c
  obj_join.c
  origin.c
  ply.c
  ply_header.c
  polygon.c
  reader.c
  stl.c
  text.c
  utf8.c)
rayprobe_configure(rayprobe-io)
target_include_directories(rayprobe-io PRIVATE ..)
target_compile_definitions(rayprobe-io
  PRIVATE $<$<COMPILE_LANGUAGE:C>:_XOPEN_SOURCE=700 _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64>)

# What the library links: as this build does it, and for cmake/Install.cmake by name and as flags.
set(libraries PkgConfig::JANSSON PkgConfig::LIBPNG)
list(GET LIBPNG_LIBRARIES 0 png_name)
set(library_names jansson ${png_name})
set(static_flags ${JANSSON_STATIC_LDFLAGS} ${LIBPNG_STATIC_LDFLAGS})

# Adds a library that was found by its path to those lists.
macro(rayprobe_link_found name path)
  list(APPEND libraries ${path})
  list(APPEND library_names ${name})
  get_filename_component(folder ${path} DIRECTORY)
  list(APPEND static_flags -L${folder} -l${name})
endmacro()

# Compiles a C++ file that wraps a library, whose headers are in `include`. It joins as a finished
# object: as a source, it would make CMake link every program that uses librayprobe-io as C++, which
# fails in a project that has enabled only C.
macro(rayprobe_add_shim name source include)
  add_library(rayprobe-${name}-shim OBJECT ${source})
  rayprobe_configure(rayprobe-${name}-shim)
  set_target_properties(rayprobe-${name}-shim PROPERTIES
    CXX_STANDARD 17 VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(rayprobe-${name}-shim PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(rayprobe-${name}-shim SYSTEM PRIVATE ${include})
  if(RAYPROBE_SANITIZE)
    # This check's run-time library is linked only into C++ programs.
    target_compile_options(rayprobe-${name}-shim PRIVATE -fno-sanitize=vptr)
  endif()
  set(shim ${CMAKE_CURRENT_BINARY_DIR}/${name}_shim${CMAKE_C_OUTPUT_EXTENSION})
  add_custom_command(OUTPUT ${shim}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:rayprobe-${name}-shim> ${shim}
    DEPENDS rayprobe-${name}-shim $<TARGET_OBJECTS:rayprobe-${name}-shim> VERBATIM)
  list(APPEND shims ${shim})
endmacro()

enable_language(CXX)
set(shims "")
rayprobe_add_shim(number number.cpp ${FAST_FLOAT_INCLUDE_DIR})
if(NOT Iconv_IS_BUILT_IN)
  target_include_directories(rayprobe-io SYSTEM PRIVATE ${Iconv_INCLUDE_DIR})
  rayprobe_link_found(iconv ${Iconv_LIBRARY})
endif()
include(${CMAKE_CURRENT_SOURCE_DIR}/decoders.cmake)

set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")
list(APPEND libraries ${cxx_runtime})
list(TRANSFORM cxx_runtime PREPEND -l OUTPUT_VARIABLE runtime_flags)
list(APPEND static_flags ${runtime_flags})

include(${CMAKE_CURRENT_SOURCE_DIR}/scene.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/dcl.cmake)

rayprobe_publish(rayprobe-io io ALSO ${shims})
rayprobe_forms(forms rayprobe-io)
foreach(form ${forms})
  get_target_property(kind ${form} RAYPROBE_KIND)
  # The installed package looks for these libraries again, on the machine where it is used.
  target_link_libraries(${form}
    PUBLIC rayprobe::rayprobe-${kind} PRIVATE "$<BUILD_INTERFACE:${libraries}>")
endforeach()
