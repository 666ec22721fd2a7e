# librayprobe-io: the readers of models and scene files, and the PNG encoder.

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
pkg_check_modules(LIBPNG REQUIRED IMPORTED_TARGET GLOBAL libpng>=1.6.23)

add_library(rayprobe-io
  builder.c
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
  gltf/mesh.c
  gltf/meshopt.c
  gltf/node.c
  gltf/tree.c
  gltf/uri.c
  image.c
  json.c
  model_read.c
  number.c
  obj.c
  ply.c
  ply_header.c
  polygon.c
  reader.c
  stl.c
  text.c)
rayprobe_configure(rayprobe-io)
target_include_directories(rayprobe-io PRIVATE ..)
target_compile_definitions(rayprobe-io
  PRIVATE $<$<COMPILE_LANGUAGE:C>:_XOPEN_SOURCE=700 _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64>)

# What the library links: as this build does it, and for cmake/Install.cmake by name and as flags.
set(libraries PkgConfig::JANSSON PkgConfig::LIBPNG)
list(GET LIBPNG_LIBRARIES 0 png_name)
set(library_names jansson ${png_name})
set(static_flags ${JANSSON_STATIC_LDFLAGS} ${LIBPNG_STATIC_LDFLAGS})

include(${CMAKE_CURRENT_SOURCE_DIR}/decoders.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/scene.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/dcl.cmake)

rayprobe_publish(rayprobe-io io ALSO ${shim})
rayprobe_forms(forms rayprobe-io)
foreach(form ${forms})
  get_target_property(kind ${form} RAYPROBE_KIND)
  # The installed package looks for these libraries again, on the machine where it is used.
  target_link_libraries(${form}
    PUBLIC rayprobe::rayprobe-${kind} PRIVATE "$<BUILD_INTERFACE:${libraries}>")
endforeach()
