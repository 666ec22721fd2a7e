# librayprobe-io: the readers of models and scene files, and the PNG encoder.

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
pkg_check_modules(LIBPNG REQUIRED IMPORTED_TARGET GLOBAL libpng>=1.6.23)
find_package(Iconv REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

add_library(rayprobe-io
  image.c
  decentraland/folder.c decentraland/land.c decentraland/path.c
  model/detect.c model/read.c
  model/common/builder.c model/common/coordinates.c model/common/faces.c model/common/origin.c
  model/common/polygon.c
  model/gltf/accessor.c model/gltf/animation.c model/gltf/buffer.c model/gltf/census.c
  model/gltf/document.c model/gltf/draco.c model/gltf/extensions.c model/gltf/fields.c
  model/gltf/form.c model/gltf/mesh.c model/gltf/meshopt.c model/gltf/morph.c model/gltf/node.c
  model/gltf/skin.c model/gltf/tree.c model/gltf/triangles.c model/gltf/uri.c model/gltf/view.c
  model/obj/obj.c model/obj/statements.c
  model/ply/header.c model/ply/ply.c
  model/stl/stl.c
  scene/clip.c scene/fields.c scene/file.c scene/height_image.c scene/look.c scene/model.c
  scene/probe.c scene/read.c scene/scene.c scene/shape_types.c scene/shot.c scene/skin.c
  scene/terrain.c scene/tracer.c scene/twins.c scene/world.c
  text/decoder.c text/file.c text/json.c text/json_outline.c text/names.c text/reader.c text/text.c
  text/utf8.c)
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
  target_compile_definitions(rayprobe-${name}-shim PRIVATE RPB_BUILDING_SHARED)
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
rayprobe_add_shim(number text/number.cpp ${FAST_FLOAT_INCLUDE_DIR})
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

rayprobe_publish(rayprobe-io io ALSO ${shims})
rayprobe_forms(forms rayprobe-io)
foreach(form ${forms})
  get_target_property(kind ${form} RAYPROBE_KIND)
  # The installed package looks for these libraries again, on the machine where it is used.
  target_link_libraries(${form}
    PUBLIC rayprobe::rayprobe-${kind} PRIVATE "$<BUILD_INTERFACE:${libraries}>")
endforeach()
