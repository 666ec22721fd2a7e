// The character who holds a prop, or whom a camera follows.
import type { Id, Vec3Like } from '../types.js'
import { call, reserve, reserveZeroed } from '../wasm/call.js'
import type { Address } from '../wasm/exports.js'
import { type Ids, numberIds } from '../wasm/ids.js'
import * as C from '../wasm/layout.js'
import { getFloat, setFloat } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { check } from '../wasm/status.js'
import { float, limit, object, setVec3, vec3 } from '../wasm/values.js'

/** A character, as a capsule. It is read on every call, so it may move and crouch. */
export interface Holder<I extends Id = number> {
  /** Rays and sweeps pass through every part of it. */
  id: I
  center: Vec3Like
  /** Default +Y. */
  up?: Vec3Like
  radius: number
  /** Between the centres of the caps. */
  height: number
}

/** @internal An rpb_holder in scratch memory. */
export function putHolder<I extends Id>(holder: Holder<I>, ids: Ids<I>): Address {
  const { id, center, up = [0, 1, 0], radius, height } = object(holder, 'holder')
  const at = reserveZeroed(C.holder)
  ids.set(at + C.holder.id, id, 'holder.id')
  setVec3(at + C.holder.center, center, 'holder.center')
  setVec3(at + C.holder.up, up, 'holder.up')
  setFloat(at + C.holder.radius, float(radius, 'holder.radius'))
  setFloat(at + C.holder.height, float(height, 'holder.height'))
  return at
}

/**
 * How far a ray runs before it leaves the holder: where to start it in an engine that cannot
 * exclude a body. It is 0 from outside, and at most 0.9 of `reach`.
 */
export function holderExit(
  holder: Omit<Holder, 'id'>,
  origin: Vec3Like,
  direction: Vec3Like,
  reach = Infinity
): number {
  return call(() => {
    const distance = reserve(4)
    const status = wasm.rpb_holder_exit(
      putHolder({ ...object(holder, 'holder'), id: 0 }, numberIds),
      vec3(origin, 'origin'),
      vec3(direction, 'direction'),
      limit(reach, 'reach'),
      distance
    )
    check(status, 'the holder or its ray')
    return getFloat(distance)
  })
}
