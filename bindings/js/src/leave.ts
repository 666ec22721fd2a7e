// A ray that goes on from a hit.
import type { FullRay, HitPlace, Vec3Like } from './types.js'
import { call, reserve } from './wasm/call.js'
import * as C from './wasm/layout.js'
import { wasm } from './wasm/module.js'
import { checkRay, getRay, putHitPlace } from './wasm/query.js'
import { vec3 } from './wasm/values.js'

/**
 * An unbounded ray from a hit, which does not meet that surface again there: for a bounce, a shadow
 * or a line back to the shooter.
 */
export function rayLeaving(hit: HitPlace, direction: Vec3Like): FullRay {
  return call(() => {
    const ray = reserve(C.ray.sizeof)
    wasm.rpb_ray_leaving(ray, putHitPlace(hit), vec3(direction, 'direction'))
    checkRay(ray, 'the ray')
    return getRay(ray)
  })
}
