// The part of a ray that lies in one box, with no world.
import { RayprobeError } from './errors.js'
import type { Hit, Ray, Transform, Vec3Like } from './types.js'
import { call, reserve } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import { numberIds } from './wasm/ids.js'
import * as C from './wasm/layout.js'
import { wasm } from './wasm/module.js'
import { getHit, putRay } from './wasm/query.js'
import { ALL_LAYERS, getVec3, object, setTransform, setVec3, vec3 } from './wasm/values.js'

/** An end that is only where the ray's range ends has `isInside`, and a true exit has `isExit`. */
export interface Span {
  enter: Hit
  leave: Hit
}

function clip(
  ray: Ray,
  find: (ray: Address, enter: Address, leave: Address) => number
): Span | null {
  return call(() => {
    const enter = reserve(C.hit.sizeof)
    const leave = reserve(C.hit.sizeof)
    if (!find(putRay(ray, { ids: numberIds, mask: ALL_LAYERS }), enter, leave)) return null
    return { enter: getHit(enter, numberIds), leave: getHit(leave, numberIds) }
  })
}

/** The part of a ray's range that lies in an axis-aligned box. */
export function clipToBounds(ray: Ray, bounds: { min: Vec3Like; max: Vec3Like }): Span | null {
  return clip(ray, (at, enter, leave) => {
    const corners = reserve(24)
    setVec3(corners, object(bounds, 'bounds').min, 'min')
    setVec3(corners + 12, bounds.max, 'max')
    return wasm.rpb_clip_to_bounds(at, corners, enter, leave)
  })
}

/** The same for a box with the full extents `size` about the origin, transformed. */
export function clipToBox(ray: Ray, box: Transform & { size: Vec3Like }): Span | null {
  return clip(ray, (at, enter, leave) => {
    const size = vec3(object(box, 'the box').size, 'size')
    if (Math.min(...Object.values(getVec3(size))) < 0) {
      throw new RayprobeError('negative-size', 'the box: a size is negative')
    }
    const transform = reserve(C.transform.sizeof)
    setTransform(transform, box)
    return wasm.rpb_clip_to_box(at, size, transform, enter, leave)
  })
}
