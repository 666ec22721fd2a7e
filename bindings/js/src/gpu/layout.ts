// The buffers that users' shaders share with a GpuCaster.
import type { PerRay } from '../batch.js'
import type { Id } from '../types.js'

/** The size of `struct { origin: vec3f, minDistance: f32, direction: vec3f, maxDistance: f32 }`. */
export const RAY_BYTES = 32

/**
 * The size of `struct { position: vec3f, distance: f32, normal: vec3f, flags: u32, id: vec2u,
 * part: u32, triangle: i32, weights: vec2f }`. An id's low word comes first.
 */
export const HIT_BYTES = 64

/** Rays that are on the device already. */
export interface RayBuffer<I extends Id = number> {
  /** `RAY_BYTES` for each ray, from its start. It needs the usage STORAGE. */
  buffer: GPUBuffer
  count: number
  mask?: PerRay<number>
  ignoreId?: PerRay<I>
}
