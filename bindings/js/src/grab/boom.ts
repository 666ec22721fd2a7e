// A third-person camera that keeps out of walls.
import { type ReadonlyWorld, worldAddress } from '../readonly-world.js'
import { create, Resource } from '../resource.js'
import type { Id, QueryOptions, Vec3, Vec3Like } from '../types.js'
import { reserve, reserveZeroed } from '../wasm/call.js'
import type { Address, Status } from '../wasm/exports.js'
import * as C from '../wasm/layout.js'
import { getBool, getFloat, setUint } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { query } from '../wasm/query.js'
import { check } from '../wasm/status.js'
import { bits, getVec3, keysOf, options, refuse, setLimits, vec3 } from '../wasm/values.js'
import { type Holder, putHolder } from './holder.js'

export interface BoomOptions {
  /** The layers that it keeps out of. Default all. */
  mask?: number
  /** Above the holder's centre. Default 0.6. */
  pivotHeight?: number
  /** Behind the pivot. Default 4. */
  distance?: number
  /** It should reach the corners of the camera's near plane. Default 0.2. */
  radius?: number
  /** Up or down. Default 88.2. */
  maxPitchDegrees?: number
}

export interface BoomPose {
  eye: Vec3
  /** A unit vector, within the pitch limit. */
  forward: Vec3
  /** Lower than asked for under a low ceiling. */
  pivot: Vec3
  /** From the pivot to the eye. */
  distance: number
  /** There was no room outside, or the boom is that short. Hide the model. */
  isInsideHolder: boolean
}

const SIZES = {
  pivotHeight: C.boom_desc.pivot_height,
  distance: C.boom_desc.distance,
  radius: C.boom_desc.radius,
  maxPitchDegrees: C.boom_desc.max_pitch_degrees
}

function putOptions(given: BoomOptions): Address {
  const { mask } = options(given, ['mask', ...keysOf(SIZES)])
  const at = reserve(C.boom_desc.sizeof)
  wasm.rpb_boom_defaults(at)
  if (mask !== undefined) setUint(at + C.boom_desc.mask, bits(mask, 'mask'))
  setLimits(at, given, SIZES)
  return at
}

export class Boom extends Resource {
  constructor(options: BoomOptions = {}) {
    const make = (made: Address): Status => wasm.rpb_boom_create(putOptions(options), made)
    super('boom', create('the boom', wasm.rpb_boom_destroy, make))
  }

  /**
   * Puts the camera as far behind the holder as a sphere can go. If that is in the holder, it
   * slides out along the ground or rises over the head.
   * @param options What else to pass through, such as a held prop.
   */
  place<I extends Id>(
    world: ReadonlyWorld<I>,
    holder: Holder<I>,
    forward: Vec3Like,
    options?: Omit<QueryOptions<I>, 'mask'>
  ): BoomPose {
    worldAddress(world)
    const { mask } = (options ?? {}) as QueryOptions<I>
    if (mask !== undefined) refuse('mask', "among the boom's own options", mask)
    return query(world.ids, options, (q) => {
      const pose = reserveZeroed(C.boom_pose)
      const at = putHolder(holder, q.ids)
      const way = vec3(forward, 'forward')
      check(wasm.rpb_boom_place(this.address, world.address, at, way, q.options, pose), 'the boom')
      return {
        eye: getVec3(pose + C.boom_pose.eye),
        forward: getVec3(pose + C.boom_pose.forward),
        pivot: getVec3(pose + C.boom_pose.pivot),
        distance: getFloat(pose + C.boom_pose.distance),
        isInsideHolder: getBool(pose + C.boom_pose.is_inside_holder)
      }
    })
  }
}
