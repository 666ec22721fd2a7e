// The functions of the WebAssembly module. Its build exports exactly those that are named here.
//
// As the C ABI has it, a struct that is passed by value goes by address, and one that is returned
// is written to an extra first argument. A bool is 0 or 1.

/** Of a byte in the module's memory; 0 is NULL. */
export type Address = number
/** An rpb_status. */
export type Status = number

type A = Address

export interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer }
  _initialize(): void
  __wrap_malloc(size: number): A
  __wrap_free(block: A): void
  bytes_in_use(): number
  connect_predicate(options: A): void
  connect_support(desc: A): void
  connect_grab(desc: A): void

  rpb_version(): A
  rpb_status_text(status: Status): A
  rpb_transform_from(transform: A, position: A, rotation: A, scale: A): void

  rpb_shape_box(desc: A, shape: A): Status
  rpb_shape_wedge(desc: A, shape: A): Status
  rpb_shape_corner_wedge(desc: A, shape: A): Status
  rpb_shape_sphere(desc: A, shape: A): Status
  rpb_shape_capsule(desc: A, shape: A): Status
  rpb_shape_cylinder(desc: A, shape: A): Status
  rpb_shape_cone(desc: A, shape: A): Status
  rpb_shape_hull(desc: A, shape: A): Status
  rpb_shape_convex(desc: A, shape: A): Status
  rpb_shape_mesh(desc: A, shape: A): Status
  rpb_shape_refit(mesh: A, desc: A, shape: A): Status
  rpb_shape_heightfield(desc: A, shape: A): Status
  rpb_heightfield_edit(field: A, region: A, heights: A, shape: A): Status
  rpb_heightfield_read(field: A, region: A, heights: A): Status
  rpb_shape_skin(desc: A, shape: A): Status
  rpb_skin_pose(skin: A, pose: A, shape: A): Status
  rpb_shape_attach(original: A, joint: number, offset: A, shape: A): Status
  rpb_shape_save(shape: A, bytes: A, capacity: number, size: A): Status
  rpb_shape_load(desc: A, shape: A): Status
  rpb_shape_retain(shape: A): A
  rpb_shape_release(shape: A): void
  rpb_shape_get_info(shape: A, info: A): Status
  rpb_shape_get_support(shape: A, direction: A, point: A): Status
  rpb_shape_get_triangles(shape: A, corners: A, capacity: number): number

  rpb_world_create(options: A, world: A): Status
  rpb_world_destroy(world: A): void
  rpb_world_add_batch(world: A, colliders: A, count: number): Status
  rpb_world_move_arrays(world: A, moves: A): Status
  rpb_world_move_batch(world: A, moves: A, count: number): Status
  rpb_world_set_shape(world: A, id: bigint, part: number, shape: A): Status
  rpb_world_set_layers(world: A, id: bigint, part: number, layers: number): Status
  rpb_world_remove_batch(world: A, keys: A, count: number): Status
  rpb_world_remove_id(world: A, id: bigint): Status
  rpb_world_optimize(world: A): Status
  rpb_world_list(world: A, keys: A, capacity: number): number
  rpb_world_get(world: A, id: bigint, part: number, collider: A): Status
  rpb_world_snapshot(world: A, snapshot: A): Status
  rpb_snapshot_release(snapshot: A): void

  rpb_pose_create(desc: A, pose: A): Status
  rpb_pose_blend(from: A, to: A, share: number, pose: A): Status
  rpb_pose_release(pose: A): void
  rpb_pose_get_joint(pose: A, joint: number, transform: A): Status
  rpb_world_pose(world: A, id: bigint, pose: A, transform: A, flags: number): Status
  rpb_world_get_joint(world: A, id: bigint, joint: number, transform: A): Status
  rpb_rig_create(model: A, options: A, rig: A): Status
  rpb_rig_destroy(rig: A): void
  rpb_rig_get_info(rig: A): A
  rpb_rig_sample(rig: A, playbacks: A, count: number, joints: A): Status
  rpb_rig_pose(rig: A, joints: A, pose: A): Status
  rpb_rig_add(rig: A, world: A, figure: A): Status
  rpb_rig_animate(
    rig: A, world: A, id: bigint, playbacks: A, count: number, transform: A, flags: number
  ): Status

  rpb_ray_check(ray: A): Status
  rpb_ray_leaving(result: A, hit: A, direction: A): void
  rpb_cast(world: A, ray: A, options: A, hit: A): number
  rpb_cast_any(world: A, ray: A, options: A): number
  rpb_cast_all(world: A, ray: A, options: A, hits: A, capacity: number): number
  rpb_cast_through(world: A, ray: A, options: A, hits: A, capacity: number): number
  rpb_cast_batch(world: A, rays: A, count: number, options: A, hits: A): number
  rpb_cast_any_batch(world: A, rays: A, count: number, options: A, blocked: A): number
  rpb_cast_all_batch(
    world: A, rays: A, count: number, options: A, hits: A, capacity: number, ranges: A
  ): number
  rpb_clip_to_bounds(ray: A, bounds: A, enter: A, leave: A): number
  rpb_clip_to_box(ray: A, size: A, transform: A, enter: A, leave: A): number

  rpb_probe_check(probe: A): Status
  rpb_sweep(world: A, probe: A, ray: A, options: A, hit: A): number
  rpb_sweep_any(world: A, probe: A, ray: A, options: A): number
  rpb_sweep_all(world: A, probe: A, ray: A, options: A, hits: A, capacity: number): number
  rpb_sweep_batch(world: A, probe: A, rays: A, count: number, options: A, hits: A): number
  rpb_surface_normal(result: A, world: A, ray: A, options: A, hit: A): void
  rpb_overlap_any(world: A, probe: A, mask: number, options: A): number
  rpb_find_contacts(
    world: A, probe: A, margin: number, mask: number, options: A, hits: A, capacity: number
  ): number
  rpb_find_closest_batch(
    world: A, points: A, count: number, maxDistance: number, mask: number, options: A, hits: A
  ): number
  rpb_overlap(world: A, probe: A, mask: number, options: A, hits: A, capacity: number): number
  rpb_overlap_triangles(
    world: A, probe: A, mask: number, options: A, keys: A, capacity: number
  ): number
  rpb_find_containing(
    world: A, point: A, mask: number, options: A, keys: A, capacity: number
  ): number
  rpb_find_closest(
    world: A, point: A, maxDistance: number, mask: number, options: A, hit: A
  ): number
  rpb_contains_batch(
    world: A, points: A, count: number, mask: number, options: A, inside: A
  ): number
  rpb_signed_distance_batch(
    world: A, points: A, count: number, mask: number, options: A, distances: A
  ): void

  rpb_history_create(options: A, history: A): Status
  rpb_history_destroy(history: A): void
  rpb_history_record(history: A, world: A, time: number): Status
  rpb_history_clear(history: A): void
  rpb_history_get_info(history: A, info: A): Status
  rpb_history_cast(history: A, ray: A, options: A, hit: A): Status
  rpb_history_cast_batch(history: A, rays: A, count: number, options: A, hits: A): Status
  rpb_history_cast_any_batch(history: A, rays: A, count: number, options: A, blocked: A): Status
  rpb_history_cast_through(
    history: A, ray: A, options: A, hits: A, capacity: number, count: A
  ): Status
  rpb_history_sweep(history: A, probe: A, ray: A, options: A, hit: A): Status
  rpb_history_snapshot(history: A, time: number, snapshot: A): Status

  rpb_camera_look_at(desc: A, camera: A): Status
  rpb_camera_from_matrices(desc: A, camera: A): Status
  rpb_camera_ray(camera: A, point: A, ray: A): Status
  rpb_camera_to_world(camera: A, point: A, depth: number, position: A): Status
  rpb_camera_to_screen(camera: A, position: A, point: A, depth: A): Status
  rpb_pick(world: A, camera: A, point: A, mask: number, options: A, hit: A): number
  rpb_pick_all(
    world: A, camera: A, point: A, mask: number, options: A, hits: A, capacity: number
  ): number
  rpb_pick_marquee(
    world: A, camera: A, marquee: A, mask: number, options: A, keys: A, capacity: number, count: A
  ): Status
  rpb_pick_triangles(
    world: A, camera: A, lasso: A, mask: number, options: A, keys: A, capacity: number, count: A
  ): Status
  rpb_drag_on_plane(camera: A, point: A, anchor: A, normal: A, position: A): Status
  rpb_drag_along_axis(camera: A, point: A, anchor: A, axis: A, position: A): Status

  rpb_character_from(character: A, shape: A, position: A): void
  rpb_character_move(world: A, character: A, displacement: A, options: A): Status
  rpb_character_has_room(world: A, character: A, shape: A, options: A): number
  rpb_character_set_shape(world: A, character: A, shape: A, options: A): number
  rpb_character_transform(transform: A, character: A): void

  rpb_holder_exit(holder: A, origin: A, direction: A, reach: number, distance: A): Status
  rpb_grab_defaults(desc: A): void
  rpb_grab_create(desc: A, grab: A): Status
  rpb_grab_destroy(grab: A): void
  rpb_grab_press(grab: A, view: A, button: number): Status
  rpb_grab_tick(grab: A, view: A, seconds: number): Status
  rpb_grab_set_active(grab: A, isActive: number): Status
  rpb_grab_drop(grab: A): void
  rpb_grab_held(grab: A, id: A): number
  rpb_grab_ignores(grab: A, a: bigint, b: bigint): number
  rpb_grab_find_target(grab: A, view: A, id: A): number
  rpb_grab_hold_point(grab: A, view: A, hold: A): Status
  rpb_boom_defaults(desc: A): void
  rpb_boom_create(desc: A, boom: A): Status
  rpb_boom_destroy(boom: A): void
  rpb_boom_place(boom: A, world: A, holder: A, forward: A, options: A, pose: A): Status

  rpb_light_directional(light: A, direction: A, color: A): void
  rpb_light_point(light: A, position: A, color: A, intensity: number): void
  rpb_light_spot(
    light: A, position: A, direction: A, color: A, intensity: number, halfAngleDegrees: number
  ): void
  rpb_lighting_from(lighting: A, lights: A, count: number, eye: A): void
  rpb_frame_from(frame: A, eye: A, target: A, width: number, height: number, lighting: A): void
  rpb_frame_fit(frame: A, lighting: A, tracer: A): Status
  rpb_frame_check(frame: A, reason: A): Status
  rpb_frame_float_count(frame: A): number
  rpb_frame_pack(frame: A, floats: A, capacity: number, reason: A): Status
  rpb_frame_pass_count(frame: A): number
  rpb_frame_pack_pass(frame: A, pass: number, floats: A, capacity: number, reason: A): Status
  rpb_tracer_create(occluders: A, count: number, options: A, tracer: A): Status
  rpb_tracer_destroy(tracer: A): void
  rpb_tracer_bounds(bounds: A, tracer: A): void
  rpb_tracer_pack(tracer: A, options: A, packed: A, reason: A): Status
  rpb_world_pack(world: A, options: A, packed: A, reason: A): Status
  rpb_packed_move(packed: A, moves: A, count: number, reason: A): Status
  rpb_packed_destroy(packed: A): void
  rpb_trace_ray_from(ray: A, origin: A, direction: A): void
  rpb_trace_closest(tracer: A, ray: A, hit: A): number
  rpb_trace_occluded(tracer: A, ray: A): number
  rpb_trace_with_bounces(color: A, tracer: A, ray: A, lighting: A, maxBounces: number): void
  rpb_render(tracer: A, frame: A, tile: A, rgb: A, rowStride: number): Status
}
