# The part of librayprobe-io that reads scene files.

target_sources(rayprobe-io PRIVATE
  scene.c
  scene_fields.c
  scene_file.c
  scene_look.c
  scene_model.c
  scene_read.c
  scene_shape.c
  scene_shot.c
  scene_skin.c
  scene_tracer.c
  scene_world.c)
