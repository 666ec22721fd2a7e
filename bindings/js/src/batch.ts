// Batches of rays and of hits, as typed arrays that belong to JavaScript and need no disposing.
import { type Hit, HitFlag, type Id, type Vec3 } from './types.js'
import type { Address } from './wasm/exports.js'
import type { Ids } from './wasm/ids.js'
import * as C from './wasm/layout.js'
import { heap } from './wasm/memory.js'

/** One value for all the rays, or an array with one for each. */
export type PerRay<T> = T | ArrayLike<T>

/** The fields of a Ray, for many. `Float32Array`s are the quickest, but any arrays will do. */
export interface RayBatch<I extends Id = number> {
  /** x, y and z of each in turn; or just three numbers, for rays that all start there. */
  origins: ArrayLike<number>
  /** x, y and z of each in turn; or just three numbers, for rays that are all parallel. */
  directions: ArrayLike<number>
  minDistance?: PerRay<number>
  maxDistance?: PerRay<number>
  mask?: PerRay<number>
  ignoreId?: PerRay<I>
}

/** The layout of an rpb_hit, in words of four bytes. */
const WORDS = Object.fromEntries(
  Object.entries(C.hit).map(([field, offset]) => [field, offset >> 2])
) as Record<keyof typeof C.hit, number>

function copyVector(source: Float32Array, from: number, target: Float32Array, to: number): void {
  target[to] = source[from] as number
  target[to + 1] = source[from + 1] as number
  target[to + 2] = source[from + 2] as number
}

function vectorAt(values: Float32Array, index: number): Vec3 {
  const at = 3 * index
  return { x: values[at] as number, y: values[at + 1] as number, z: values[at + 2] as number }
}

/** The fields of a Hit, for many. A miss has an infinite distance, and is otherwise zeros. */
export class HitBatch<I extends Id = number> {
  readonly length: number
  /** How many are not misses. */
  hitCount = 0
  readonly ids: I extends bigint ? BigUint64Array : Float64Array
  readonly parts: Uint32Array
  /** `HitFlag` bits. */
  readonly flags: Uint32Array
  readonly distances: Float32Array
  /** Three numbers each. */
  readonly positions: Float32Array
  /** Three numbers each. */
  readonly normals: Float32Array
  /** -1 for a solid or a miss. */
  readonly triangles: Int32Array
  /** -1 for what follows no joint. */
  readonly joints: Int32Array
  /** Two numbers each: `u` and `v`. */
  readonly weights: Float32Array
  /** Above 0 only for a probe that starts sunk, or a point within a solid. */
  readonly depths: Float32Array

  private constructor(length: number, ids: Ids<I>) {
    this.length = length
    this.ids = new ids.ArrayType(length) as HitBatch<I>['ids']
    this.parts = new Uint32Array(length)
    this.flags = new Uint32Array(length)
    this.distances = new Float32Array(length)
    this.positions = new Float32Array(3 * length)
    this.normals = new Float32Array(3 * length)
    this.triangles = new Int32Array(length)
    this.joints = new Int32Array(length)
    this.weights = new Float32Array(2 * length)
    this.depths = new Float32Array(length)
  }

  /** @internal `old` itself if it fits, and else a new one. */
  static reuse<I extends Id>(length: number, ids: Ids<I>, old?: HitBatch<I>): HitBatch<I> {
    const fits = old instanceof HitBatch && old.length === length
    const batch = fits && old.ids instanceof ids.ArrayType ? old : new HitBatch(length, ids)
    batch.hitCount = 0
    return batch
  }

  /** One of them as an object; null for a miss or an index out of range. */
  get(index: number): Hit<I> | null {
    const flags = this.flags[index] ?? HitFlag.miss
    if (flags & HitFlag.miss) return null
    return {
      id: this.ids[index] as I,
      part: this.parts[index] as number,
      distance: this.distances[index] as number,
      position: vectorAt(this.positions, index),
      normal: vectorAt(this.normals, index),
      triangle: this.triangles[index] as number,
      joint: this.joints[index] as number,
      u: this.weights[2 * index] as number,
      v: this.weights[2 * index + 1] as number,
      depth: this.depths[index] as number,
      isBackFace: (flags & HitFlag.backFace) !== 0,
      isInside: (flags & HitFlag.inside) !== 0,
      isExit: (flags & HitFlag.exit) !== 0,
      isOverlap: (flags & HitFlag.overlap) !== 0
    }
  }

  /** @internal Takes `count` rpb_hits, as those from index `first` on. */
  fill(first: number, hits: Address, count: number, codec: Ids<I>): void {
    const { uints, floats } = heap()
    const { ids, parts, flags, distances, positions, normals, triangles, weights, depths } = this
    const { joints } = this
    let misses = 0
    for (let i = first, at = hits >> 2; i < first + count; i++, at += WORDS.sizeof) {
      const flag = uints[at + WORDS.flags] as number
      misses += flag & HitFlag.miss
      flags[i] = flag
      ids[i] = codec.join(uints[at + WORDS.id] as number, uints[at + WORDS.id + 1] as number)
      parts[i] = uints[at + WORDS.part] as number
      distances[i] = floats[at + WORDS.distance] as number
      depths[i] = floats[at + WORDS.depth] as number
      triangles[i] = uints[at + WORDS.triangle] as number
      joints[i] = uints[at + WORDS.joint] as number
      weights[2 * i] = floats[at + WORDS.u] as number
      weights[2 * i + 1] = floats[at + WORDS.v] as number
      copyVector(floats, at + WORDS.position, positions, 3 * i)
      copyVector(floats, at + WORDS.normal, normals, 3 * i)
    }
    this.hitCount += count - misses
  }
}

/** Every hit of a batch. Ray `i` has those from `offsets[i]` up to `offsets[i + 1]`. */
export interface AllHits<I extends Id = number> {
  hits: HitBatch<I>
  offsets: Uint32Array
}
