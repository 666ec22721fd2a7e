# Tests of the readers.

include(${CMAKE_CURRENT_SOURCE_DIR}/scene.cmake OPTIONAL)
