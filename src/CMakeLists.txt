# librayprobe: everything but src/io. It needs libc and libm alone.

add_library(rayprobe
  core/base/blend.c core/base/exact.c core/base/isa.c core/base/shortlist.c core/base/status.c
  core/base/transform.c
  core/bvh/build.c core/bvh/node.c core/bvh/split.c
  core/history/history.c core/history/interval.c core/history/joints.c core/history/rests.c
  core/query/after_hit.c core/query/barriers.c core/query/cast.c core/query/contacts.c
  core/query/inside.c core/query/kernel_avx2.c core/query/kernel_avx512.c core/query/kernel_neon.c
  core/query/kernel_scalar.c core/query/kernel_simd128.c core/query/kernel_sse2.c
  core/query/overlap.c core/query/piece.c core/query/pierce.c core/query/point.c
  core/query/probing.c core/query/ray.c core/query/reach.c core/query/rewind.c core/query/seams.c
  core/query/sweep.c core/query/through.c core/query/triangles.c core/query/visit.c
  core/query/vote.c core/query/way_out.c core/query/winding.c
  core/shape/attach.c core/shape/box.c core/shape/box_triangle.c core/shape/bytes.c
  core/shape/capsule.c core/shape/closure.c core/shape/convex.c core/shape/custom.c
  core/shape/cylinder.c core/shape/depth.c core/shape/faces.c core/shape/field.c
  core/shape/field_tile.c core/shape/get_triangles.c core/shape/gjk.c core/shape/heightfield.c
  core/shape/hull.c core/shape/hull_query.c core/shape/impact.c core/shape/landing.c
  core/shape/leaf.c core/shape/mesh.c core/shape/mesh_hull.c core/shape/mesh_refit.c
  core/shape/mover.c core/shape/point_tree.c core/shape/pose.c core/shape/pose_blend.c
  core/shape/quickhull.c core/shape/round_triangle.c core/shape/saved.c
  core/shape/saved_field.c core/shape/saved_hull.c
  core/shape/saved_mesh.c core/shape/saved_skin.c core/shape/shape.c core/shape/simplex.c
  core/shape/skin.c core/shape/skin_build.c core/shape/skin_fit.c core/shape/skin_query.c
  core/shape/skin_weights.c core/shape/solid.c core/shape/sphere.c core/shape/surface.c
  core/shape/triangle.c
  core/world/copy.c core/world/edit.c core/world/finder.c core/world/id_map.c core/world/index.c
  core/world/insert.c core/world/inverse.c core/world/members.c core/world/merge.c
  core/world/merge_plan.c core/world/merge_space.c core/world/merged_tree.c core/world/mesh_list.c
  core/world/move.c core/world/move_arrays.c core/world/move_batch.c core/world/movers.c
  core/world/passage.c core/world/place.c core/world/placer_avx2.c core/world/placer_plain.c
  core/world/pool.c core/world/posing.c core/world/read.c core/world/rebuild.c core/world/record.c
  core/world/refit.c core/world/scale.c core/world/shrink.c core/world/snapshot.c
  core/world/store.c core/world/transfer.c core/world/tree.c core/world/upkeep.c core/world/world.c
  decentraland/host/explain.c decentraland/host/host.c decentraland/host/inputs.c
  decentraland/host/scenes.c decentraland/host/tick.c
  decentraland/protocol/camera_fields.c decentraland/protocol/components.c
  decentraland/protocol/crdt.c decentraland/protocol/tween_fields.c decentraland/protocol/wire.c
  decentraland/scene/animator.c decentraland/scene/assets.c decentraland/scene/attachment.c
  decentraland/scene/billboard.c decentraland/scene/camera_mode.c decentraland/scene/colliders.c
  decentraland/scene/easing.c decentraland/scene/entities.c decentraland/scene/hierarchy.c
  decentraland/scene/hits.c decentraland/scene/messages.c decentraland/scene/models.c
  decentraland/scene/motion.c decentraland/scene/pointer.c decentraland/scene/pointer_info.c
  decentraland/scene/pointing.c decentraland/scene/proximity.c decentraland/scene/rays.c
  decentraland/scene/reserved.c decentraland/scene/scene.c decentraland/scene/settle.c
  decentraland/scene/state.c decentraland/scene/triggers.c decentraland/scene/tween.c
  decentraland/scene/virtual_camera.c
  kits/animation/capsule_fit.c kits/animation/check.c kits/animation/clip.c kits/animation/figure.c
  kits/animation/hitboxes.c kits/animation/rig.c kits/animation/rig_make.c kits/animation/sample.c
  kits/animation/turn.c
  kits/character/body.c kits/character/character.c kits/character/ground.c
  kits/character/platform.c kits/character/recover.c kits/character/room.c kits/character/slide.c
  kits/character/step.c kits/character/stride.c kits/character/walk.c
  kits/grab/aim.c kits/grab/boom.c kits/grab/check.c kits/grab/controller.c kits/grab/holder.c
  kits/grab/prop.c kits/grab/spring.c kits/grab/walls.c
  kits/pick/camera.c kits/pick/drag.c kits/pick/lasso.c kits/pick/marquee.c kits/pick/outline.c
  kits/pick/region.c kits/pick/screen.c kits/pick/view.c
  kits/trace/canvas.c kits/trace/flattened.c kits/trace/frame.c kits/trace/instance.c
  kits/trace/instanced.c kits/trace/occluder.c kits/trace/pack.c kits/trace/pack_frame.c
  kits/trace/packed_tree.c kits/trace/paths.c kits/trace/primitives.c kits/trace/query.c
  kits/trace/render.c kits/trace/revisions.c kits/trace/shade.c kits/trace/subtree.c
  kits/trace/tessellate.c kits/trace/top_tree.c kits/trace/tracer.c kits/trace/values.c)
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
set_source_files_properties(core/query/kernel_avx2.c core/world/placer_avx2.c
  PROPERTIES COMPILE_FLAGS "${RAYPROBE_AVX2_FLAGS}")
set_source_files_properties(core/query/kernel_avx512.c
  PROPERTIES COMPILE_FLAGS "${RAYPROBE_AVX512_FLAGS}")

# With a sanitizer's checks inlined in every lane, GCC takes minutes over this one file.
if(RAYPROBE_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_source_files_properties(core/query/kernel_scalar.c PROPERTIES COMPILE_FLAGS -fno-inline)
endif()
