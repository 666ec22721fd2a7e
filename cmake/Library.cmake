# Gives each of our libraries a static and a shared form.

# rayprobe_publish(TARGET NAME [ALSO object...])
#
# TARGET is of the kind that BUILD_SHARED_LIBS chooses. This adds the other kind, and the aliases
# rayprobe::NAME, rayprobe::NAME-static and rayprobe::NAME-shared. Call it once TARGET has its
# sources and flags, and then link each of rayprobe_forms(TARGET) to what it needs.
# ALSO names finished objects that belong in both.
function(rayprobe_publish target name)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" "ALSO")
  add_library(rayprobe::${name} ALIAS ${target})
  get_target_property(type ${target} TYPE)
  get_property(has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
  if(type STREQUAL SHARED_LIBRARY)
    rayprobe_add_form(${target} static)
    rayprobe_name_form(${target} ${target} ${name} shared)
    rayprobe_name_form(${target}-static ${target} ${name} static)
  else()
    rayprobe_name_form(${target} ${target} ${name} static)
    if(has_shared)
      rayprobe_add_form(${target} shared)
      rayprobe_name_form(${target}-shared ${target} ${name} shared)
    endif()
  endif()
  rayprobe_forms(forms ${target})
  add_dependencies(rayprobe-products ${forms})
  foreach(form ${forms})
    target_sources(${form} PRIVATE ${ARG_ALSO})
  endforeach()
endfunction()

# Sets RESULT to the real targets of a published library.
function(rayprobe_forms result target)
  set(forms ${target})
  foreach(kind static shared)
    if(TARGET ${target}-${kind})
      list(APPEND forms ${target}-${kind})
    endif()
  endforeach()
  set(${result} ${forms} PARENT_SCOPE)
endfunction()

# Adds TARGET-KIND, which is built only to be installed or when something links it.
function(rayprobe_add_form target kind)
  set(form ${target}-${kind})
  string(TOUPPER ${kind} type)
  add_library(${form} ${type})
  rayprobe_configure(${form})
  if(NOT RAYPROBE_INSTALL)
    set_target_properties(${form} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  # A DLL's objects say what it exports, and Xcode has no one object for several processors.
  if(WIN32 OR XCODE)
    foreach(property SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
      get_property(value TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${form} APPEND PROPERTY ${property} ${value})
    endforeach()
  else()
    target_sources(${form} PRIVATE $<TARGET_OBJECTS:${target}>)
    set_target_properties(${form} PROPERTIES LINKER_LANGUAGE C)
    add_dependencies(${form} ${target})
  endif()
endfunction()

function(rayprobe_name_form form file_name name kind)
  add_library(rayprobe::${name}-${kind} ALIAS ${form})
  target_include_directories(${form} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # MSVC would give the static library and the DLL's import library one name.
  if(MSVC AND kind STREQUAL static)
    string(APPEND file_name -static)
  endif()
  set_target_properties(${form} PROPERTIES
    OUTPUT_NAME ${file_name} EXPORT_NAME ${name}-${kind} RAYPROBE_KIND ${kind}
    DEFINE_SYMBOL RPB_BUILDING_SHARED
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()
