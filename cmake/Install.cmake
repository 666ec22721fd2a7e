# What `cmake --install` gives. Its files find each other by relative paths, so a prefix can move.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rayprobe)
set(shader_dir ${CMAKE_INSTALL_DATADIR}/rayprobe/shaders)
set(staging ${PROJECT_BINARY_DIR}/package-files)

# Each form has a file of its own, so that the package loads only those that can be linked.
function(rayprobe_install_library target)
  rayprobe_forms(forms ${target})
  foreach(form ${forms})
    get_target_property(name ${form} EXPORT_NAME)
    install(TARGETS ${form} EXPORT ${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name} NAMESPACE rayprobe:: DESTINATION ${package_dir} FILE ${name}.cmake)
  endforeach()
endfunction()

# Writes NAME.pc, for the library of that name. It reads the other fields from variables.
function(rayprobe_install_pkg_config name)
  set(pc_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  set(prefix ${CMAKE_INSTALL_PREFIX})
  if(NOT IS_ABSOLUTE "${pc_dir}")
    file(RELATIVE_PATH up "/${pc_dir}" /)
    string(REGEX REPLACE "/$" "" prefix "\${pcfiledir}/${up}")
  endif()
  # An absolute folder replaces the prefix.
  set(base "\${prefix}")
  cmake_path(APPEND base "${CMAKE_INSTALL_LIBDIR}" OUTPUT_VARIABLE libdir)
  cmake_path(APPEND base "${CMAKE_INSTALL_INCLUDEDIR}" OUTPUT_VARIABLE includedir)
  cmake_path(APPEND base "${shader_dir}" OUTPUT_VARIABLE shaderdir)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rayprobe.pc.in ${staging}/${name}.pc @ONLY)
  install(FILES ${staging}/${name}.pc DESTINATION ${pc_dir})
endfunction()

install(DIRECTORY include/rayprobe DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY shaders/ DESTINATION ${shader_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

rayprobe_install_library(rayprobe)
set(pc_description ${PROJECT_DESCRIPTION})
if(NOT WIN32)
  set(pc_libs -lm)
endif()
rayprobe_install_pkg_config(rayprobe)

if(RAYPROBE_IO)
  rayprobe_install_library(rayprobe-io)
  install(TARGETS rayprobe-cli)

  # librayprobe-io finds librayprobe beside it, and a decoder outside the system's folders is found
  # where it was linked.
  rayprobe_forms(forms rayprobe-io)
  set_property(TARGET ${forms} APPEND PROPERTY INSTALL_RPATH
    $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  set_target_properties(${forms} rayprobe-cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

  # With Requires.private, pkg-config would want these packages even for the shared library.
  get_directory_property(pc_libs_private DIRECTORY src/io DEFINITION static_flags)
  get_directory_property(io_needs DIRECTORY src/io DEFINITION library_names)
  get_directory_property(io_runtime DIRECTORY src/io DEFINITION cxx_runtime)
  foreach(folder ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
    list(REMOVE_ITEM pc_libs_private -L${folder})
  endforeach()
  list(JOIN pc_libs_private " " pc_libs_private)
  set(pc_description "Reads models and scene files for rayprobe")
  set(pc_requires "rayprobe = ${PROJECT_VERSION}")
  set(pc_libs "")
  rayprobe_install_pkg_config(rayprobe-io)
endif()

configure_package_config_file(cmake/rayprobe-config.cmake.in ${staging}/rayprobe-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS shader_dir NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${staging}/rayprobe-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${staging}/rayprobe-config.cmake ${staging}/rayprobe-config-version.cmake
  DESTINATION ${package_dir})
