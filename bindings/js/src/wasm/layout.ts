// The sizes and offsets of the C library's public structs in 32-bit WebAssembly, by their C names.
// A test holds them to the headers.

export const transform = { sizeof: 48, x: 0, y: 12, z: 24, position: 36 }
export const box_desc = { sizeof: 20, size: 8 }
export const sphere_desc = { sizeof: 12, radius: 8 }
export const capsule_desc = { sizeof: 16, radius: 8, height: 12 }
export const cylinder_desc = { sizeof: 20, radius_top: 8, radius_bottom: 12, height: 16 }
export const cone_desc = { sizeof: 16, radius: 8, height: 12 }
export const hull_desc = { sizeof: 20, points: 8, point_count: 12, point_stride: 16 }
export const convex_desc = { sizeof: 20, support: 8, context: 12, release: 16 }
export const mesh_desc = {
  sizeof: 32, vertices: 8, vertex_count: 12, vertex_stride: 16, indices: 20, index_type: 24,
  triangle_count: 28
}
export const shape_info = {
  sizeof: 52, type: 4, bounds: 8, radius_top: 32, radius_bottom: 36, height: 40, triangle_count: 44,
  memory: 48
}
export const collider_desc = { sizeof: 72, layers: 4, id: 8, part: 16, shape: 20, transform: 24 }
export const key = { sizeof: 16, id: 0, part: 8 }
export const move = { sizeof: 64, id: 0, part: 8, flags: 12, transform: 16 }
export const ray = {
  sizeof: 64, origin: 0, min_distance: 12, direction: 16, max_distance: 28, mask: 32, flags: 36,
  ignore_id: 40, time: 48
}
export const hit = {
  sizeof: 64, id: 0, part: 8, flags: 12, position: 16, distance: 28, normal: 32, triangle: 44,
  u: 48, v: 52, depth: 56
}
export const hit_range = { sizeof: 12, offset: 0, count: 4, total: 8 }
export const cast_options = {
  sizeof: 28, inside: 4, cull_back_faces: 8, skip_overlaps: 9, ignored_ids: 12, ignored_count: 16,
  predicate: 20, context: 24
}
export const probe = { sizeof: 56, shape: 4, transform: 8 }
export const history_options = { sizeof: 16, max_ticks: 8, max_memory: 12 }
export const history_info = {
  sizeof: 32, tick_count: 4, oldest_time: 8, newest_time: 16, memory: 24
}
export const viewport = { sizeof: 24, x: 0, y: 4, width: 8, height: 12, inset: 16, rule: 20 }
export const camera = { sizeof: 384 }
export const camera_desc = {
  sizeof: 80, viewport: 4, eye: 28, target: 40, up: 52, fov_degrees: 64, view_height: 68,
  near_depth: 72, far_depth: 76
}
export const matrix_camera_desc = {
  sizeof: 164, viewport: 4, view: 28, projection: 92, depth_range: 156, y_down: 160
}
export const marquee = { sizeof: 24, from: 4, to: 12, wholly_inside: 20 }
export const holder = { sizeof: 48, id: 8, center: 16, up: 28, radius: 40, height: 44 }
export const grab_view = {
  sizeof: 48, eye: 4, forward: 16, right: 28, min_distance: 40, holder: 44
}
export const prop = {
  sizeof: 116, position: 4, velocity: 16, angular_velocity: 28, gravity: 40, groups: 52,
  ignored_groups: 56, can_grab: 60, follow_strength: 64, max_speed: 68, max_acceleration: 72,
  angular_damping: 76, max_hold_distance: 80, stuck_distance: 84, stuck_time: 88, shape: 92,
  rotation: 96, wall_layers: 112
}
export const hold = { sizeof: 40, point: 4, seen_from: 16, throw_direction: 28 }
export const grab_desc = {
  sizeof: 64, world: 8, mask: 12, reach: 16, hold_distance: 20, throw_speed: 24, holder_margin: 28,
  context: 32, get_prop: 36, set_velocity: 40, set_groups: 44, set_ignored: 48, cast: 52,
  find_target: 56, hold_point: 60
}
export const boom_desc = {
  sizeof: 28, mask: 8, pivot_height: 12, distance: 16, radius: 20, max_pitch_degrees: 24
}
export const boom_pose = { sizeof: 44, eye: 4, forward: 16, pivot: 28, distance: 40 }
export const material = {
  sizeof: 48, kind: 0, albedo: 4, emissive: 16, specular: 28, shininess: 32
}
export const model_surface = { sizeof: 28, first_triangle: 0, triangle_count: 4, color: 8 }
export const occluder = {
  sizeof: 176, type: 4, material: 8, points: 56, radius: 92, shape: 96, transform: 100,
  surfaces: 148, surface_count: 152, id: 160, part: 168, layers: 172
}
export const light = {
  sizeof: 64, type: 0, position: 4, direction: 16, color: 28, intensity: 40, falloff: 44,
  spot_cosine: 48
}
export const lighting = {
  sizeof: 48, shadows: 4, lights: 8, light_count: 12, ambient: 16, eye: 28, bias: 40, reach: 44
}
export const frame = {
  sizeof: 76, view: 4, eye: 8, forward: 20, up: 32, fov_degrees: 44, width: 48, height: 52,
  near_distance: 56, far_distance: 60, samples_per_axis: 64, max_bounces: 68, lighting: 72
}
export const tile = { sizeof: 16, x: 0, y: 4, width: 8, height: 12 }
export const pack_options = { sizeof: 8, tolerance: 4 }
export const packed = {
  sizeof: 48, floats: 0, float_count: 4, first_primitives: 8, occluder_count: 12
}
