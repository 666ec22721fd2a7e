# What moves things on the renderer's side: tweens, billboards and animation.

target_sources(rayprobe PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/animator.c
  ${CMAKE_CURRENT_LIST_DIR}/billboard.c
  ${CMAKE_CURRENT_LIST_DIR}/clip.c
  ${CMAKE_CURRENT_LIST_DIR}/easing.c
  ${CMAKE_CURRENT_LIST_DIR}/turn.c
  ${CMAKE_CURRENT_LIST_DIR}/tween.c
  ${CMAKE_CURRENT_LIST_DIR}/tween_fields.c)
