// The tracer's rays and hits.
import type { Vec3, Vec3Like } from '../types.js'
import { reserve } from '../wasm/call.js'
import type { Address } from '../wasm/exports.js'
import * as C from '../wasm/layout.js'
import { getFloat, getFloats, getUint, setUint } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { getVec3, options, setLimits, uint, vec3 } from '../wasm/values.js'

/**
 * Unlike a world's ray, its range counts lengths of its direction, and from inside a solid it hits
 * the exit. It misses if its direction is zero, or its range is inverted or infinite.
 */
export interface TraceRay {
  origin: Vec3Like
  direction: Vec3Like
  /** Inclusive, and may be negative. Default 0.001. */
  tMin?: number
  /** Inclusive. Default 1000. */
  tMax?: number
  /** How many bounces it has had. Default 0. */
  depth?: number
}

export type Rgb = [r: number, g: number, b: number]

export interface TraceHit {
  t: number
  position: Vec3
  /** Unit: out of a solid, or facing the ray on a triangle. */
  normal: Vec3
  /** Its index as given. Equal distances go to the lowest. */
  occluder: number
  /** Within a surface; -1 on a solid. */
  triangle: number
  /** With the colour of the triangle's run of `surfaces`, if it has one. */
  material: {
    kind: 'lambert' | 'phong' | 'pbr'
    albedo: Rgb
    emissive: Rgb
    specular: number
    shininess: number
  }
}

/** @internal In the order of rpb_material_kind. */
export const MATERIAL_KINDS = ['lambert', 'phong', 'pbr'] as const

/** @internal */
export const getRgb = (at: Address): Rgb => [...getFloats(at, 3)] as Rgb

/** @internal An rpb_trace_ray in scratch memory. */
export function putTraceRay(ray: TraceRay): Address {
  options(ray, ['origin', 'direction', 'tMin', 'tMax', 'depth'], 'the ray')
  const at = reserve(C.trace_ray.sizeof)
  wasm.rpb_trace_ray_from(at, vec3(ray.origin, 'origin'), vec3(ray.direction, 'direction'))
  setLimits(at, ray, { tMin: C.trace_ray.t_min, tMax: C.trace_ray.t_max })
  setUint(at + C.trace_ray.depth, uint(ray.depth ?? 0, 'depth'))
  return at
}

/** @internal */
export function getTraceHit(at: Address): TraceHit {
  const material = at + C.trace_hit.material
  return {
    t: getFloat(at + C.trace_hit.t),
    position: getVec3(at + C.trace_hit.position),
    normal: getVec3(at + C.trace_hit.normal),
    occluder: getUint(at + C.trace_hit.occluder),
    triangle: getUint(at + C.trace_hit.triangle) | 0,
    material: {
      kind: MATERIAL_KINDS[getUint(material + C.material.kind) as 0 | 1 | 2],
      albedo: getRgb(material + C.material.albedo),
      emissive: getRgb(material + C.material.emissive),
      specular: getFloat(material + C.material.specular),
      shininess: getFloat(material + C.material.shininess)
    }
  }
}
