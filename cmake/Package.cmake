# The Debian package that CPack builds: all that `cmake --install` gives, under /usr.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The rayprobe authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_VENDOR "The rayprobe authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Ray casts, shape sweeps, picking and lag compensation without a physics engine:
the command, the static and shared C libraries, their headers and the shaders.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Only a program that links librayprobe-io statically needs these.
list(TRANSFORM io_needs REPLACE "^([a-z]+).*" "lib\\1-dev" OUTPUT_VARIABLE recommended)
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

# The trigger renews the loader's cache. `shlibs` lets other packages work out that they need this.
set(control ${PROJECT_BINARY_DIR}/package-files)
set(needs "${PROJECT_VERSION_MAJOR} rayprobe (>= ${PROJECT_VERSION})\n")
set(shlibs "librayprobe ${needs}")
if(RAYPROBE_IO)
  string(APPEND shlibs "librayprobe-io ${needs}")
endif()
file(CONFIGURE OUTPUT ${control}/shlibs CONTENT "${shlibs}")
file(CONFIGURE OUTPUT ${control}/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
