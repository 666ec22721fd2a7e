// The sizes and offsets of the C library's public structs in 32-bit WebAssembly, by their C names.
// A test holds them to the headers.

export const transform = { sizeof: 48, x: 0, y: 12, z: 24, position: 36 }
export const box_desc = { sizeof: 16, size: 4 }
export const sphere_desc = { sizeof: 8, radius: 4 }
export const capsule_desc = { sizeof: 12, radius: 4, height: 8 }
export const cylinder_desc = { sizeof: 16, radius_top: 4, radius_bottom: 8, height: 12 }
export const cone_desc = { sizeof: 12, radius: 4, height: 8 }
export const hull_desc = { sizeof: 16, points: 4, point_count: 8, point_stride: 12 }
export const convex_desc = { sizeof: 16, support: 4, context: 8, release: 12 }
export const mesh_desc = {
  sizeof: 28, vertices: 4, vertex_count: 8, vertex_stride: 12, indices: 16, index_type: 20,
  triangle_count: 24
}
export const heightfield_grid = {
  sizeof: 56, columns: 0, rows: 4, spacing: 8, first_column: 24, first_row: 28, sample_type: 32,
  height_step: 40, height_offset: 48
}
export const heightfield_desc = { sizeof: 80, grid: 8, samples: 64, holes: 72 }
export const heightfield_region = { sizeof: 16, column: 0, row: 4, columns: 8, rows: 12 }
export const pose_desc = { sizeof: 20, joint_count: 4, parents: 8, joints: 12, transforms: 16 }
export const skin_desc = {
  sizeof: 52, mesh: 0, influences: 28, influences_per_vertex: 32, joints: 36, joint_count: 40,
  node: 44, is_mirrored: 48
}
export const saved_desc = { sizeof: 12, bytes: 4, size: 8 }
export const shape_info = {
  sizeof: 56, type: 0, bounds: 8, radius_top: 32, radius_bottom: 36, height: 40, triangle_count: 44,
  memory: 48
}
export const collider_desc = { sizeof: 72, layers: 0, id: 8, part: 16, shape: 20, transform: 24 }
export const key = { sizeof: 16, id: 0, part: 8 }
export const move = { sizeof: 64, id: 0, part: 8, flags: 12, transform: 16 }
export const array = { sizeof: 8, first: 0, stride: 4 }
export const move_arrays = {
  sizeof: 60, count: 0, ids: 4, parts: 12, positions: 20, rotations: 28, scales: 36, transforms: 44,
  flags: 52
}
export const ray = {
  sizeof: 64, origin: 0, min_distance: 12, direction: 16, max_distance: 28, mask: 32, flags: 36,
  ignore_id: 40, time: 48
}
export const hit = {
  sizeof: 64, id: 0, part: 8, flags: 12, position: 16, distance: 28, normal: 32, triangle: 44,
  u: 48, v: 52, depth: 56, joint: 60
}
export const hit_range = { sizeof: 12, offset: 0, count: 4, total: 8 }
export const cast_options = {
  sizeof: 24, inside: 0, cull_back_faces: 4, skip_overlaps: 5, ignored_ids: 8, ignored_count: 12,
  predicate: 16, context: 20
}
export const probe = { sizeof: 56, shape: 0, transform: 4, gap: 52 }
export const triangle_key = { sizeof: 16, id: 0, part: 8, triangle: 12 }
export const history_options = { sizeof: 20, max_ticks: 4, max_memory: 8 }
export const history_info = {
  sizeof: 32, tick_count: 0, oldest_time: 8, newest_time: 16, memory: 24, dropped_count: 28
}
export const model_influence = { sizeof: 8, joint: 0, weight: 4 }
export const model_joint = { sizeof: 52, node: 0, inverse_bind: 4 }
export const model_skin = { sizeof: 12, joints: 4, joint_count: 8 }
export const model_mesh = {
  sizeof: 52, vertices: 4, vertex_count: 8, indices: 12, triangle_count: 16, influences: 28,
  influences_per_vertex: 32, morph_offsets: 36, morph_weights: 40, morph_count: 44
}
export const model_node = {
  sizeof: 216, parent: 4, mesh: 8, part: 12, transform: 16, position: 64, rotation: 76, scale: 92,
  skin: 108
}
export const model_channel = {
  sizeof: 24, node: 0, property: 4, interpolation: 8, key_count: 12, times: 16, values: 20
}
export const model_clip = {
  sizeof: 24, name: 0, duration: 4, channels: 8, channel_count: 12, morph_channels: 16,
  morph_channel_count: 20
}
export const model = {
  sizeof: 32, meshes: 0, mesh_count: 4, nodes: 8, node_count: 12, clips: 16, clip_count: 20
}
export const rig_options = { sizeof: 8, least_hitbox_area: 4 }
export const rig_info = { sizeof: 36, hitboxes: 24, hitbox_count: 28, free_part: 32 }
export const hitbox = { sizeof: 64, joint: 0, part: 4, radius: 8, height: 12, offset: 16 }
export const playback = { sizeof: 24, clip: 0, weight: 4, time: 8, loops: 16 }
export const figure = { sizeof: 64, id: 0, layers: 8, hitbox_layers: 12, transform: 16 }
export const viewport = { sizeof: 24, x: 0, y: 4, width: 8, height: 12, inset: 16, rule: 20 }
export const camera = { sizeof: 384 }
export const camera_desc = {
  sizeof: 76, viewport: 0, eye: 24, target: 36, up: 48, fov_degrees: 60, view_height: 64,
  near_depth: 68, far_depth: 72
}
export const matrix_camera_desc = {
  sizeof: 160, viewport: 0, view: 24, projection: 88, depth_range: 152, y_down: 156
}
export const marquee = { sizeof: 20, from: 0, to: 8, wholly_inside: 16 }
export const lasso = { sizeof: 12, points: 0, point_count: 4, rule: 8 }
export const touch = {
  sizeof: 48, id: 0, part: 8, triangle: 12, position: 16, normal: 28, push: 40, depth: 44
}
export const character = {
  sizeof: 672, shape: 0, id: 8, position: 16, up: 28, rotation: 40, mask: 56, step_height: 60,
  snap_distance: 64, max_slope_degrees: 68, gap: 72, is_grounded: 76, is_at_ceiling: 77,
  is_crushed: 78, touch_count: 79, ground: 80, touches: 128, ride: 512, ride_turn: 524
}
export const holder = { sizeof: 40, id: 0, center: 8, up: 20, radius: 32, height: 36 }
export const grab_view = {
  sizeof: 44, eye: 0, forward: 12, right: 24, min_distance: 36, holder: 40
}
export const prop = {
  sizeof: 112, position: 0, velocity: 12, angular_velocity: 24, gravity: 36, groups: 48,
  ignored_groups: 52, can_grab: 56, follow_strength: 60, max_speed: 64, max_acceleration: 68,
  angular_damping: 72, max_hold_distance: 76, stuck_distance: 80, stuck_time: 84, shape: 88,
  rotation: 92, wall_layers: 108
}
export const hold = { sizeof: 36, point: 0, seen_from: 12, throw_direction: 24 }
export const grab_desc = {
  sizeof: 60, world: 4, mask: 8, reach: 12, hold_distance: 16, throw_speed: 20, holder_margin: 24,
  context: 28, get_prop: 32, set_velocity: 36, set_groups: 40, set_ignored: 44, cast: 48,
  find_target: 52, hold_point: 56
}
export const boom_desc = {
  sizeof: 24, mask: 4, pivot_height: 8, distance: 12, radius: 16, max_pitch_degrees: 20
}
export const boom_pose = {
  sizeof: 44, eye: 0, forward: 12, pivot: 24, distance: 36, is_inside_holder: 40
}
export const material = {
  sizeof: 36, kind: 0, albedo: 4, emissive: 16, specular: 28, shininess: 32
}
export const model_surface = { sizeof: 28, first_triangle: 0, triangle_count: 4, color: 8 }
export const occluder = {
  sizeof: 160, type: 0, material: 4, points: 40, radius: 76, shape: 80, transform: 84,
  surfaces: 132, surface_count: 136, id: 144, part: 152, layers: 156
}
export const trace_ray = { sizeof: 36, t_min: 12, t_max: 28, depth: 32 }
export const trace_hit = {
  sizeof: 72, position: 0, t: 12, normal: 16, occluder: 28, triangle: 32, material: 36
}
export const light = {
  sizeof: 52, type: 0, position: 4, direction: 16, color: 28, intensity: 40, falloff: 44,
  spot_cosine: 48
}
export const lighting = {
  sizeof: 44, shadows: 0, lights: 4, light_count: 8, ambient: 12, eye: 24, bias: 36, reach: 40
}
export const frame = {
  sizeof: 72, view: 0, eye: 4, forward: 16, up: 28, fov_degrees: 40, width: 44, height: 48,
  near_distance: 52, far_distance: 56, samples_per_axis: 60, max_bounces: 64, lighting: 68
}
export const tile = { sizeof: 16, x: 0, y: 4, width: 8, height: 12 }
export const pack_options = { sizeof: 12, tolerance: 0, is_instanced: 4 }
export const packed_range = { sizeof: 8, first_float: 0, float_count: 4 }
export const occluder_move = { sizeof: 52, occluder: 0, transform: 4 }
export const packed = {
  sizeof: 48, floats: 0, float_count: 4, first_primitives: 8, occluder_count: 12, keys: 16,
  changes: 20, change_count: 24, has_new_keys: 28
}
