// Keeps a World of the main module in step with a scene's colliders in the host's module.
import { Shape } from '../shape.js'
import type { Key } from '../types.js'
import type { Address } from '../wasm/exports.js'
import { type Collider, World } from '../world.js'
import type { Instance } from './wasm/instance.js'
import * as C from './wasm/layout.js'

// An rpb_collider_desc, in words of 32 bits.
const WORDS = C.collider_desc.sizeof >> 2
const ID = C.collider_desc.id >> 2
const PART = C.collider_desc.part >> 2
const LAYERS = C.collider_desc.layers >> 2
const SHAPE = C.collider_desc.shape >> 2
const MATRIX = C.collider_desc.transform >> 2
const MATRIX_SIZE = 12

/** A scene's colliders at one time, in order of id and then part. */
class Listing {
  readonly count: number
  readonly #words: Uint32Array
  readonly #floats: Float32Array

  static of(instance: Instance): Listing {
    const { wasm } = instance
    const count = wasm.rpb_world_list(wasm.rpb_dcl_scene_world(wasm.get_scene()), 0, 0)
    return instance.withArena((arena) => {
      const first = arena.reserve(C.collider_desc.sizeof, count)
      wasm.list_colliders(first, count)
      return new Listing(instance.getFloats(first, WORDS * count))
    })
  }

  constructor(floats: Float32Array = new Float32Array()) {
    this.count = floats.length / WORDS
    this.#floats = floats
    this.#words = new Uint32Array(floats.buffer)
  }

  word(i: number, field: number): number {
    return this.#words[WORDS * i + field] as number
  }

  /** Infinity past the end. */
  id(i: number): number {
    return i < this.count ? this.word(i, ID) + 2 ** 32 * this.word(i, ID + 1) : Infinity
  }

  key(i: number): Key {
    return { id: this.id(i), part: this.word(i, PART) }
  }

  matrix(i: number): Float32Array {
    return this.#floats.subarray(WORDS * i + MATRIX, WORDS * i + MATRIX + MATRIX_SIZE)
  }

  hasMatrixOf(i: number, other: Listing, j: number): boolean {
    for (let k = MATRIX; k < MATRIX + MATRIX_SIZE; k++) {
      if (this.word(i, k) !== other.word(j, k)) return false
    }
    return true
  }

  keysOf(id: number): Key[] {
    let [low, high] = [0, this.count]
    while (low < high) {
      const middle = (low + high) >> 1
      if (this.id(middle) < id) low = middle + 1
      else high = middle
    }
    const keys: Key[] = []
    while (this.id(low) === id) keys.push(this.key(low++))
    return keys
  }
}

function copyShape(instance: Instance, address: Address): Shape {
  return instance.withArena((arena) => {
    const sizeAt = arena.reserve(4)
    function save(to: Address, room: number): number {
      instance.check(instance.wasm.rpb_shape_save(address, to, room, sizeAt), 'a shape')
      return instance.getUint(sizeAt)
    }
    const size = save(0, 0)
    const bytes = arena.reserve(size)
    save(bytes, size)
    return Shape.load(instance.bytes.subarray(bytes, bytes + size))
  })
}

export class Mirror {
  readonly world = new World()
  /** By the address of the host's shape, which is retained so that no other can take it. */
  readonly #shapes = new Map<Address, { shape: Shape; users: number }>()
  #listing = new Listing()

  /** Edits only the colliders that differ, and leaves alone those of other ids. */
  update(instance: Instance): void {
    const [before, now] = [this.#listing, Listing.of(instance)]
    const gone: number[] = []
    const added: number[] = []
    const moved: number[] = []
    for (let i = 0, j = 0; i < before.count || j < now.count; ) {
      const order = before.id(i) - now.id(j) || before.word(i, PART) - now.word(j, PART)
      const isSame =
        order === 0 &&
        before.word(i, SHAPE) === now.word(j, SHAPE) &&
        before.word(i, LAYERS) === now.word(j, LAYERS)
      if (isSame && !now.hasMatrixOf(j, before, i)) moved.push(j)
      if (!isSame && order <= 0) gone.push(i)
      if (!isSame && order >= 0) added.push(j)
      if (order <= 0) i++
      if (order >= 0) j++
    }

    const colliders = added.map((j): Collider => {
      const shape = this.#claim(instance, now.word(j, SHAPE))
      const collider = { ...now.key(j), shape, layers: now.word(j, LAYERS) }
      if (now.matrix(j).some((value) => value !== 0)) return { ...collider, matrix: now.matrix(j) }
      // A world takes a transform of all zeros only as a move.
      moved.push(j)
      return collider
    })
    if (gone.length > 0) this.world.removeBatch(gone.map((i) => before.key(i)))
    if (added.length > 0) this.world.addBatch(colliders)
    if (moved.length > 0) this.#move(now, moved)
    for (const i of gone) this.#release(instance, before.word(i, SHAPE))
    this.#listing = now
  }

  keysOf(id: number): Key[] {
    return this.#listing.keysOf(id)
  }

  dispose(): void {
    this.world.dispose()
    for (const { shape } of this.#shapes.values()) shape.dispose()
    this.#shapes.clear()
    this.#listing = new Listing()
  }

  #move(now: Listing, moved: number[]): void {
    const matrices = new Float32Array(MATRIX_SIZE * moved.length)
    moved.forEach((j, k) => matrices.set(now.matrix(j), MATRIX_SIZE * k))
    const [ids, parts] = [moved.map((j) => now.id(j)), moved.map((j) => now.word(j, PART))]
    this.world.moveBatch({ ids, parts, matrices })
  }

  #claim(instance: Instance, address: Address): Shape {
    let copy = this.#shapes.get(address)
    if (!copy) {
      copy = { shape: copyShape(instance, address), users: 0 }
      this.#shapes.set(instance.wasm.rpb_shape_retain(address), copy)
    }
    copy.users++
    return copy.shape
  }

  #release(instance: Instance, address: Address): void {
    const copy = this.#shapes.get(address)
    if (!copy || --copy.users > 0) return
    copy.shape.dispose()
    this.#shapes.delete(address)
    instance.wasm.rpb_shape_release(address)
  }
}
