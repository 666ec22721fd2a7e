# Tests of the readers.

add_library(rayprobe-test-models STATIC gltf_samples.c models.c)
rayprobe_configure(rayprobe-test-models)
target_link_libraries(rayprobe-test-models PUBLIC rayprobe-io rayprobe-test-support)

# The tests expect a model or a refusal, according to the decoders that the library has.
get_target_property(decoders rayprobe-io COMPILE_DEFINITIONS)
list(FILTER decoders INCLUDE REGEX "^RPB_HAS_")
target_compile_definitions(rayprobe-test-models PUBLIC ${decoders})

foreach(topic damage files gltf_clips gltf_encoded gltf_meshes gltf_nodes numbers obj polygons
              real_models stl_ply text)
  string(REPLACE _ - name io-${topic})
  rayprobe_add_test(${name} SOURCES test_${topic}.c LIBRARIES rayprobe-test-models)
endforeach()

# Few Linux machines have locales with another decimal point, so the test gets its own.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/ps_AF)
  foreach(locale de_DE ps_AF)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${locale}.UTF-8)
    add_custom_command(OUTPUT ${folder}/LC_NUMERIC
      COMMAND ${LOCALEDEF} -i ${locale} -f UTF-8 ${folder} VERBATIM)
    target_sources(test-io-numbers PRIVATE ${folder}/LC_NUMERIC)
  endforeach()
  set_tests_properties(io-numbers PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

add_library(rayprobe-test-scratch STATIC scene_scratch.c)
rayprobe_configure(rayprobe-test-scratch)
target_compile_definitions(rayprobe-test-scratch PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(rayprobe-test-scratch PUBLIC rayprobe-test-support)

foreach(topic dcl_folder scene scene_gltf scene_look scene_memory scene_placing scene_variants)
  string(REPLACE _ - name io-${topic})
  rayprobe_add_test(${name}
    SOURCES test_${topic}.c LIBRARIES rayprobe-io rayprobe-test-scratch PkgConfig::JANSSON)
endforeach()
rayprobe_add_test(io-scene-terrain
  SOURCES test_scene_terrain.c LIBRARIES rayprobe-io rayprobe-test-scratch PkgConfig::LIBPNG)
