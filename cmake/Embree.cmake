# Defines the target rayprobe::embree if Embree 4 or 3 is installed. Embree's own CMake package is
# not used, because Debian's needs TBB's headers as well.

include_guard(GLOBAL)

foreach(version 4 3)
  find_path(RAYPROBE_EMBREE${version}_INCLUDE embree${version}/rtcore.h)
  find_library(RAYPROBE_EMBREE${version}_LIBRARY embree${version})
  if(RAYPROBE_EMBREE${version}_INCLUDE AND RAYPROBE_EMBREE${version}_LIBRARY)
    add_library(rayprobe::embree INTERFACE IMPORTED GLOBAL)
    target_include_directories(rayprobe::embree INTERFACE ${RAYPROBE_EMBREE${version}_INCLUDE})
    target_link_libraries(rayprobe::embree INTERFACE ${RAYPROBE_EMBREE${version}_LIBRARY})
    target_compile_definitions(rayprobe::embree INTERFACE EMBREE_MAJOR=${version})
    break()
  endif()
endforeach()
