// Describes the weights and joints of a skin to the module.
import { putIndices, putMatrices } from './wasm/arrays.js'
import { reserve } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import { getUint, heap, setUint } from './wasm/memory.js'
import { array, numbers, refuse } from './wasm/values.js'

/** As glTF's JOINTS_0 and WEIGHTS_0, with any number for each vertex up to 32. */
export interface Influences {
  /** Each is a place in the skin's `joints`. */
  jointIndices: ArrayLike<number>
  /** 0 or more. A vertex's are scaled to add up to 1. */
  weights: ArrayLike<number>
}

export interface Bindings {
  /** The joints of the poses that the skin is bound to. */
  joints: ArrayLike<number>
  /** 16 or 12 numbers for each: from the mesh's space to the joint's. Default the identity. */
  inverseBinds?: ArrayLike<number>
}

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]

/** @internal Sets a pointer to rpb_model_influences, and how many each vertex has after it. */
export function setInfluences(at: Address, given: Partial<Influences>, vertexCount: number): void {
  const { jointIndices = [], weights = [] } = given
  const { length } = numbers(weights, 'weights')
  if (array(jointIndices, 'jointIndices').length !== length) {
    refuse('jointIndices', `${length} numbers, as the weights are`, jointIndices)
  }
  if (length === 0) return
  if (length % vertexCount !== 0) refuse('weights', `as many for each of ${vertexCount}`, weights)
  const joints = putIndices(jointIndices, 'jointIndices') >> 2
  const influences = reserve(C.model_influence.sizeof, length)
  const { uints, floats } = heap()
  for (let i = 0, to = influences >> 2; i < length; i++, to += 2) {
    uints[to] = uints[joints + i] as number
    floats[to + 1] = weights[i] as number
  }
  setUint(at, influences)
  setUint(at + 4, length / vertexCount)
}

/** @internal Sets a pointer to rpb_model_joints, and their count after it. */
export function setBindings(at: Address, { joints = [], inverseBinds }: Partial<Bindings>): void {
  const nodes = putIndices(joints, 'joints')
  const matrices = inverseBinds && putMatrices(inverseBinds, joints.length, 'inverseBinds')
  const bindings = reserve(C.model_joint.sizeof, joints.length)
  for (let i = 0; i < joints.length; i++) {
    const binding = bindings + i * C.model_joint.sizeof
    const from = (matrices ?? 0) + i * C.transform.sizeof
    const to = binding + C.model_joint.inverse_bind
    setUint(binding + C.model_joint.node, getUint(nodes + 4 * i))
    if (matrices) heap().bytes.copyWithin(to, from, from + C.transform.sizeof)
    else heap().floats.set(IDENTITY, to >> 2)
  }
  setUint(at, bindings)
  setUint(at + 4, joints.length)
}
