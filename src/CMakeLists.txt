# librayprobe: everything but src/io. It needs libc and libm alone.

add_library(rayprobe
  base/blend.c
  base/exact.c
  base/isa.c
  base/shortlist.c
  base/status.c
  base/transform.c
  shape/box.c
  shape/capsule.c
  shape/convex.c
  shape/custom.c
  shape/cylinder.c
  shape/depth.c
  shape/gjk.c
  shape/hull.c
  shape/hull_query.c
  shape/impact.c
  shape/mesh.c
  shape/point_tree.c
  shape/quickhull.c
  shape/shape.c
  shape/simplex.c
  shape/solid.c
  shape/sphere.c
  shape/triangle.c
  bvh/build.c
  bvh/node.c
  bvh/split.c
  world/branch.c
  world/edit.c
  world/history.c
  world/id_map.c
  world/insert.c
  world/interval.c
  world/merge.c
  world/merge_plan.c
  world/merge_space.c
  world/merged_tree.c
  world/mesh_list.c
  world/mesh_refit.c
  world/mesh_tree.c
  world/move.c
  world/passage.c
  world/pool.c
  world/rebuild.c
  world/record.c
  world/snapshot.c
  world/store.c
  world/tree.c
  world/world.c
  query/cast.c
  query/kernel_avx2.c
  query/kernel_avx512.c
  query/kernel_neon.c
  query/kernel_scalar.c
  query/kernel_simd128.c
  query/kernel_sse2.c
  query/piece.c
  query/pierce.c
  query/point.c
  query/ray.c
  query/rewind.c
  query/sweep.c
  query/through.c
  query/visit.c
  pick/camera.c
  pick/drag.c
  pick/marquee.c
  pick/region.c
  pick/screen.c
  grab/aim.c
  grab/boom.c
  grab/check.c
  grab/controller.c
  grab/holder.c
  grab/spring.c
  grab/walls.c
  trace/frame.c
  trace/occluder.c
  trace/pack.c
  trace/pack_frame.c
  trace/paths.c
  trace/primitives.c
  trace/tessellate.c
  trace/query.c
  trace/render.c
  trace/shade.c
  trace/tracer.c
  trace/values.c
  dcl/animator.c
  dcl/assets.c
  dcl/billboard.c
  dcl/clip.c
  dcl/colliders.c
  dcl/components.c
  dcl/easing.c
  dcl/entities.c
  dcl/explain.c
  dcl/hierarchy.c
  dcl/hits.c
  dcl/host.c
  dcl/inputs.c
  dcl/messages.c
  dcl/models.c
  dcl/motion.c
  dcl/pointer.c
  dcl/rays.c
  dcl/reserved.c
  dcl/scene.c
  dcl/settle.c
  dcl/state.c
  dcl/tick.c
  dcl/turn.c
  dcl/tween.c
  dcl/tween_fields.c
  dcl/wire.c)
rayprobe_configure(rayprobe)
target_include_directories(rayprobe PRIVATE .)
rayprobe_publish(rayprobe rayprobe)
if(NOT WIN32)
  rayprobe_forms(forms rayprobe)
  foreach(form ${forms})
    target_link_libraries(${form} PUBLIC m)
  endforeach()
endif()

# Only these files may go beyond SSE2, and each runs only once the processor is known to allow it.
set_source_files_properties(query/kernel_avx2.c PROPERTIES COMPILE_FLAGS "${RAYPROBE_AVX2_FLAGS}")
set_source_files_properties(query/kernel_avx512.c
  PROPERTIES COMPILE_FLAGS "${RAYPROBE_AVX512_FLAGS}")

# With a sanitizer's checks inlined in every lane, GCC takes minutes over this one file.
if(RAYPROBE_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_source_files_properties(query/kernel_scalar.c PROPERTIES COMPILE_FLAGS -fno-inline)
endif()
