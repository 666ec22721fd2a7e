// Animated figures: a model's clips sampled into poses, and its meshes and hitboxes in a world.
import { RayprobeError } from './errors.js'
import { durationOf, type Model, putModel } from './model.js'
import { JOINT_SIZE, Pose } from './pose.js'
import { addressOf, create, Resource } from './resource.js'
import type { Id, Transform } from './types.js'
import { putFloats } from './wasm/arrays.js'
import { call, edit, reserve, reserveZeroed } from './wasm/call.js'
import type { Address, Status } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import {
  getFloat, getFloats, getUint, setBool, setDouble, setFloat, setUint
} from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import { check } from './wasm/status.js'
import {
  bits, float, getMatrix, limit, nonZero, object, options, refuse, setTransform
} from './wasm/values.js'
import { POSING_CAUSES, type Posing, putPosing, World } from './world.js'

export interface RigOptions {
  /** A joint with less than this share of the surface is in its parent's hitbox. Default 0.01. */
  leastHitboxArea?: number
}

/** One clip at one time. */
export interface Playback {
  /** Its name or its number. */
  clip: string | number
  /** In seconds. It is clamped to the clip, unless that loops. */
  time: number
  /** Default 1. Where the weights add up to less than 1, the rest pose has the remainder. */
  weight?: number
  /** Default false. */
  loops?: boolean
}

export interface Figure<I extends Id = number> extends Transform {
  id: I
  /** Of the model's meshes; 0 leaves them out. Default 1. */
  layers?: number
  /** Default 0, which leaves the hitboxes out. */
  hitboxLayers?: number
}

/** A capsule that follows the part of the surface that a joint moves most. */
export interface Hitbox {
  joint: number
  part: number
  radius: number
  height: number
  /** From the capsule's space to the joint's: 16 numbers, by columns. */
  offset: Float32Array
}

function getHitbox(at: Address): Hitbox {
  return {
    joint: getUint(at + C.hitbox.joint),
    part: getUint(at + C.hitbox.part),
    radius: getFloat(at + C.hitbox.radius),
    height: getFloat(at + C.hitbox.height),
    offset: getMatrix(at + C.hitbox.offset)
  }
}

function putOptions(given: RigOptions): Address {
  const share = nonZero(options(given, ['leastHitboxArea']).leastHitboxArea, 'leastHitboxArea') ?? 0
  if (float(share, 'leastHitboxArea') < 0 || share > 1) refuse('leastHitboxArea', 'up to 1', share)
  const at = reserveZeroed(C.rig_options)
  setFloat(at + C.rig_options.least_hitbox_area, share)
  return at
}

function refuseName(kind: string, wanted: unknown, names: readonly string[]): never {
  const list = names.slice(0, 80).map((name, i) => (name ? JSON.stringify(name) : i))
  const known = list.length > 0 ? `there are ${list.join(', ')}` : 'there are none'
  throw new RayprobeError('not-found', `there is no ${kind} ${JSON.stringify(wanted)}; ${known}`)
}

/** Every node of its model is a joint. It never changes, and serves any number of figures. */
export class Rig extends Resource {
  readonly jointNames: readonly string[]
  /** For each joint: an earlier one, or -1. */
  readonly parents: Int32Array
  readonly clips: readonly { readonly name: string; readonly duration: number }[]
  readonly hitboxes: readonly Hitbox[]
  /** No figure of the rig uses this part or any higher. */
  readonly freePart: number

  /** Copies what it needs. `rayprobe/three` and `rayprobe/gltf` make models. */
  constructor(model: Model, options: RigOptions = {}) {
    const make = (made: Address): Status =>
      wasm.rpb_rig_create(putModel(model), putOptions(options), made)
    super('rig', create('the model', wasm.rpb_rig_destroy, make, {
      argument: 'a channel needs finite keys whose times never fall, and no weight is negative',
      limit: 'it may have 65535 nodes, 512 from a root to a tip, and 32 weights for a vertex'
    }))
    this.jointNames = model.nodes.map(({ name = '' }) => name)
    this.parents = Int32Array.from(model.nodes, ({ parent = -1 }) => parent)
    this.clips = (model.clips ?? []).map((clip) => ({
      name: clip.name ?? '',
      duration: durationOf(clip)
    }))
    const info = wasm.rpb_rig_get_info(this.address)
    this.hitboxes = Array.from({ length: getUint(info + C.rig_info.hitbox_count) }, (_, i) =>
      getHitbox(getUint(info + C.rig_info.hitboxes) + i * C.hitbox.sizeof)
    )
    this.freePart = getUint(info + C.rig_info.free_part)
  }

  /** The first joint of that name. If there is none it throws, with those that there are. */
  findJoint(name: string): number {
    const joint = this.jointNames.indexOf(name)
    return joint < 0 ? refuseName('joint', name, this.jointNames) : joint
  }

  /** Blends clips into ten numbers for each joint, which you may change before `pose`. */
  sample(playbacks: Playback | readonly Playback[]): Float32Array<ArrayBuffer> {
    return call(() => {
      const joints = reserve(4 * JOINT_SIZE, this.parents.length)
      const [first, count] = this.#putPlaybacks(playbacks)
      check(wasm.rpb_rig_sample(this.address, first, count, joints), 'the clips')
      return getFloats(joints, JOINT_SIZE * this.parents.length)
    })
  }

  /** A pose, for `world.pose`, from each joint's position, rotation and scale. */
  pose(joints: ArrayLike<number>): Pose {
    const count = JOINT_SIZE * this.parents.length
    return Pose.make((made) =>
      wasm.rpb_rig_pose(this.address, putFloats(joints, count, 'joints'), made)
    )
  }

  /** Adds a figure at rest. `world.removeId` takes it out. */
  add<I extends Id>(world: World<I>, figure: Figure<I>): void {
    edit(() => {
      const target = addressOf(world, World, 'world must be a World')
      const { id, layers = 1, hitboxLayers = 0 } = object(figure, 'the figure')
      const at = reserveZeroed(C.figure)
      world.ids.set(at + C.figure.id, id, 'id')
      setUint(at + C.figure.layers, bits(layers, 'layers'))
      setUint(at + C.figure.hitbox_layers, bits(hitboxLayers, 'hitboxLayers'))
      setTransform(at + C.figure.transform, figure)
      check(wasm.rpb_rig_add(this.address, target, at), `id ${id}`)
    })
  }

  /** `sample`, `pose` and `world.pose` in one. It also refits the meshes that the clips morph. */
  animate<I extends Id>(
    world: World<I>,
    id: I,
    playbacks: Playback | readonly Playback[],
    posing?: Posing
  ): void {
    edit(() => {
      const target = addressOf(world, World, 'world must be a World')
      const status = wasm.rpb_rig_animate(
        this.address, target, world.ids.toArgument(id, 'id'), ...this.#putPlaybacks(playbacks),
        ...putPosing(posing)
      )
      if (status !== 0) check(status, `id ${id}`, POSING_CAUSES)
    })
  }

  #putPlaybacks(given: Playback | readonly Playback[]): [Address, number] {
    const playbacks: readonly Playback[] = Array.isArray(given) ? given : [given as Playback]
    const first = reserveZeroed(C.playback, playbacks.length)
    playbacks.forEach((playback, i) => {
      const { clip, time, weight = 1, loops } = playback ?? {}
      options(playback, ['clip', 'time', 'weight', 'loops'], 'a playback')
      const number = this.clips.findIndex(({ name }, own) => clip === name || clip === own)
      if (number < 0) refuseName('clip', clip, this.clips.map(({ name }) => name))
      if (float(weight, 'weight') < 0) refuse('weight', '0 or more', weight)
      const at = first + i * C.playback.sizeof
      setUint(at + C.playback.clip, number)
      setFloat(at + C.playback.weight, weight)
      setDouble(at + C.playback.time, limit(time, 'time'))
      setBool(at + C.playback.loops, loops)
    })
    return [first, playbacks.length]
  }
}
