// Poses: where each joint of a figure is.
import { RayprobeError } from './errors.js'
import { addressOf, create, type Handle, Resource } from './resource.js'
import { putFloats, putIndices, putMatrices } from './wasm/arrays.js'
import { call, reserve, reserveZeroed } from './wasm/call.js'
import type { Address, Status } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import { setUint } from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import { type Causes, check } from './wasm/status.js'
import { array, getMatrix, limit, options, uint } from './wasm/values.js'

/** The numbers for one joint in its parent's space: a position, a rotation and a scale. */
export const JOINT_SIZE = 10

export interface PoseDesc {
  /** For each joint: an earlier one, or -1. */
  parents: ArrayLike<number>
  /** Ten numbers for each joint, in its parent's space: position, rotation and scale. */
  joints?: ArrayLike<number>
  /** Or, in place of those, 16 or 12 numbers for each joint, in the figure's space. */
  matrices?: ArrayLike<number>
}

const CAUSES: Causes = {
  index: "a joint's parent must come before it",
  limit: 'it may have 65535 joints, and 512 from a root to a tip',
  'not-finite': 'a joint is not finite, or its rotation is all zeros'
}

function putPose(desc: PoseDesc): Address {
  const { parents, joints, matrices } = options(desc, ['parents', 'joints', 'matrices'])
  if (!joints === !matrices) throw new RayprobeError('argument', 'a pose needs joints or matrices')
  const count = array(parents, 'parents').length
  const at = reserveZeroed(C.pose_desc)
  setUint(at + C.pose_desc.joint_count, count)
  setUint(at + C.pose_desc.parents, putIndices(parents, 'parents'))
  if (joints) setUint(at + C.pose_desc.joints, putFloats(joints, JOINT_SIZE * count, 'joints'))
  if (matrices) setUint(at + C.pose_desc.transforms, putMatrices(matrices, count, 'matrices'))
  return at
}

/** It never changes. Worlds and shapes keep the poses that they use, so dispose of it at once. */
export class Pose extends Resource {
  private constructor(handle: Handle) {
    super('pose', handle)
  }

  /** @internal */
  static make(make: (made: Address) => Status): Pose {
    return new Pose(create('the pose', wasm.rpb_pose_release, make, CAUSES))
  }

  static from(desc: PoseDesc): Pose {
    return Pose.make((made) => wasm.rpb_pose_create(putPose(desc), made))
  }

  /** The pose `share` of the way to another, as a History works it out. */
  blend(to: Pose, share: number): Pose {
    return Pose.make((made) =>
      wasm.rpb_pose_blend(this.address, poseAddress(to), limit(share, 'share'), made)
    )
  }

  /** From a joint's space to the figure's: 16 numbers, by columns. */
  getJoint(joint: number): Float32Array<ArrayBuffer> {
    return call(() => {
      const at = reserve(C.transform.sizeof)
      check(wasm.rpb_pose_get_joint(this.address, uint(joint, 'joint'), at), `joint ${joint}`)
      return getMatrix(at)
    })
  }
}

/** @internal */
export function poseAddress(pose: Pose): Address {
  return addressOf(pose, Pose, 'pose must be a Pose')
}
