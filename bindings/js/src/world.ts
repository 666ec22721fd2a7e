// A world of colliders. The next query sees each edit, and one that throws has changed nothing.
import { checkMoves, explainMoves, MOVE_TELEPORT, putMoves } from './moves.js'
import { type Pose, poseAddress } from './pose.js'
import { ReadonlyWorld, Snapshot } from './readonly-world.js'
import { create } from './resource.js'
import { type Shape, shapeAddress } from './shape.js'
import type { Id, KeyLike, MoveBatch, Transform } from './types.js'
import { edit, reserve, reserveZeroed } from './wasm/call.js'
import type { Address, Status } from './wasm/exports.js'
import { bigIds, describeKey, getKey, type Ids, keyOf, numberIds, setKey } from './wasm/ids.js'
import * as C from './wasm/layout.js'
import { setUint } from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import { type Causes, check, codeOf, forEachIndex } from './wasm/status.js'
import { array, bits, object, setTransform } from './wasm/values.js'

export interface Collider<I extends Id = number> extends Transform {
  /** Yours to choose, usually the entity's. */
  id: I
  /** Tells apart the colliders of one id. Default 0. */
  part?: number
  shape: Shape
  /** A query sees the collider if its mask shares a bit with these. Default 1. */
  layers?: number
}

/** Where a figure is. With no position, rotation, scale or matrix it stays where it was. */
export interface Posing extends Transform {
  /** A History is not to put it anywhere on the way. */
  teleports?: boolean
}

/** @internal */
export const POSING_CAUSES: Causes = {
  'not-found': 'there is no such id, or it has no skin to carry a pose',
  index: 'the pose lacks a joint that it needs'
}

/** @internal A transform or NULL, and the flags of a move. */
export function putPosing(posing: Posing = {}): [Address, number] {
  const at = reserve(C.transform.sizeof)
  setTransform(at, posing)
  const { position, rotation, scale, matrix, teleports } = posing
  const stays = (position ?? rotation ?? scale ?? matrix) === undefined
  return [stays ? 0 : at, teleports ? MOVE_TELEPORT : 0]
}

function setCollider<I extends Id>(
  at: Address,
  collider: Collider<I>,
  ids: Ids<I>,
  pieces?: Address
): void {
  setKey(at + C.collider_desc.id, object(collider, 'the collider'), ids)
  setUint(at + C.collider_desc.layers, bits(collider.layers ?? 1, 'layers'))
  setUint(at + C.collider_desc.shape, shapeAddress(collider.shape))
  setTransform(at + C.collider_desc.transform, collider, pieces)
}

let nextIds: Ids<number> | Ids<bigint> = numberIds

export class World<I extends Id = number> extends ReadonlyWorld<I> {
  /** An empty world, whose ids are numbers. */
  constructor() {
    const ids = nextIds as Ids<Id> as Ids<I>
    nextIds = numberIds
    const make = (made: Address): Status => wasm.rpb_world_create(0, made)
    super('world', create('the world', wasm.rpb_world_destroy, make), ids)
  }

  /** An empty world whose ids are bigints, to share all 64 bits with a C program. */
  static withBigIds(): World<bigint> {
    nextIds = bigIds
    return new World<bigint>()
  }

  /** Adds a collider, under an id and part that are not taken. */
  add(collider: Collider<I>): void {
    edit(() => {
      const at = reserveZeroed(C.collider_desc)
      setCollider(at, collider, this.ids)
      this.#add(at, 1)
    })
  }

  /** Adds all of them or none. This is the quick way to load a level. */
  addBatch(colliders: ArrayLike<Collider<I>>): void {
    edit(() => {
      const count = array(colliders, 'colliders').length
      const first = reserveZeroed(C.collider_desc, count)
      const pieces = reserve(C.transform.sizeof)
      forEachIndex(count, 'colliders', (i) => {
        const at = first + i * C.collider_desc.sizeof
        setCollider(at, colliders[i] as Collider<I>, this.ids, pieces)
      })
      this.#add(first, count)
    })
  }

  /** Gives a collider a whole new transform: what is left out is the identity's, not kept. */
  move(key: KeyLike<I>, transform: Transform): void {
    this.#moveOne(key, transform, 0)
  }

  /** A move that a History does not put the collider anywhere along. */
  teleport(key: KeyLike<I>, transform: Transform): void {
    this.#moveOne(key, transform, MOVE_TELEPORT)
  }

  /** Moves all of them or none. This is the quick way to move a tick's colliders. */
  moveBatch(moves: MoveBatch<I>): void {
    edit(() => {
      const count = checkMoves(moves)
      if (count === 0) return
      const { arrays, keys } = putMoves(moves, count, this.ids)
      const status = wasm.rpb_world_move_arrays(this.address, arrays)
      if (status !== 0) explainMoves(moves, count)
      this.#checkBatch(status, keys, C.key.sizeof, count)
    })
  }

  /** Poses every skin among an id's parts, and moves every attached part to its joint. */
  pose(id: I, pose: Pose, posing?: Posing): void {
    edit(() => {
      const own = this.ids.toArgument(id, 'id')
      const status = wasm.rpb_world_pose(this.address, own, poseAddress(pose), ...putPosing(posing))
      if (status !== 0) check(status, `id ${id}`, POSING_CAUSES)
    })
  }

  setShape(key: KeyLike<I>, shape: Shape): void {
    this.#change(key, (id, part) =>
      wasm.rpb_world_set_shape(this.address, id, part, shapeAddress(shape))
    )
  }

  setLayers(key: KeyLike<I>, layers: number): void {
    this.#change(key, (id, part) =>
      wasm.rpb_world_set_layers(this.address, id, part, bits(layers, 'layers'))
    )
  }

  /** Removes one collider. */
  remove(key: KeyLike<I>): void {
    edit(() => {
      const at = reserve(C.key.sizeof)
      setKey(at, key, this.ids)
      this.#remove(at, 1)
    })
  }

  /** Removes all of them or none. */
  removeBatch(keys: ArrayLike<KeyLike<I>>): void {
    edit(() => {
      const count = array(keys, 'keys').length
      const first = reserve(C.key.sizeof, count)
      forEachIndex(count, 'keys', (i) =>
        setKey(first + i * C.key.sizeof, keys[i] as KeyLike<I>, this.ids)
      )
      this.#remove(first, count)
    })
  }

  /** Removes every part of an id. */
  removeId(id: I): void {
    edit(() => {
      const status = wasm.rpb_world_remove_id(this.address, this.ids.toArgument(id, 'id'))
      check(status, `id ${id}`, { 'not-found': 'nothing has that id' })
    })
  }

  /** Makes a level that was added piece by piece as fast as `addBatch` would. No answer changes. */
  optimize(): void {
    edit(() => check(wasm.rpb_world_optimize(this.address), 'the world'))
  }

  /** The world as it is now, to query while it goes on changing. */
  snapshot(): Snapshot<I> {
    const make = (made: Address): Status => wasm.rpb_world_snapshot(this.address, made)
    const handle = edit(() => create('the snapshot', wasm.rpb_snapshot_release, make))
    return Snapshot.of(handle, this.ids)
  }

  #add(first: Address, count: number): void {
    const status = wasm.rpb_world_add_batch(this.address, first, count)
    this.#checkBatch(status, first + C.collider_desc.id, C.collider_desc.sizeof, count)
  }

  #remove(first: Address, count: number): void {
    const status = wasm.rpb_world_remove_batch(this.address, first, count)
    this.#checkBatch(status, first, C.key.sizeof, count)
  }

  #moveOne(key: KeyLike<I>, transform: Transform, flags: number): void {
    edit(() => {
      const at = reserve(C.move.sizeof)
      setKey(at + C.move.id, key, this.ids)
      setUint(at + C.move.flags, flags)
      setTransform(at + C.move.transform, transform)
      this.#checkBatch(wasm.rpb_world_move_batch(this.address, at, 1), at, C.move.sizeof, 1)
    })
  }

  #change(key: KeyLike<I>, change: (id: bigint, part: number) => Status): void {
    edit(() => {
      const { id, part } = keyOf(key)
      check(change(this.ids.toArgument(id, 'id'), part), describeKey(key))
    })
  }

  // The C library says that some key of a batch is missing or taken. This finds which.
  #checkBatch(status: Status, keys: Address, stride: number, count: number): void {
    if (status === 0) return
    const code = codeOf(status)
    const seen = new Set<string>()
    for (let i = 0; i < count; i++) {
      const key = getKey(keys + i * stride, this.ids)
      const name = describeKey(key)
      const isTaken = code === 'duplicate' && (seen.has(name) || this.has(key))
      if (count === 1 || isTaken || (code === 'not-found' && !this.has(key))) check(status, name)
      seen.add(name)
    }
    check(status, 'the batch')
  }
}
