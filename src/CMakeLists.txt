# librayprobe: everything but src/io. It needs libc and libm alone.

add_library(rayprobe
  base/status.c
  base/transform.c)
add_library(rayprobe::rayprobe ALIAS rayprobe)
rayprobe_configure(rayprobe)
target_include_directories(rayprobe PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
set_target_properties(rayprobe PROPERTIES DEFINE_SYMBOL RPB_BUILDING_SHARED)
if(NOT WIN32)
  target_link_libraries(rayprobe PUBLIC m)
endif()
