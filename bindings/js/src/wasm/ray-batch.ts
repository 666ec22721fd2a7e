// Casts a batch a part at a time, so that its copy in the module stays small and in the cache.
import { HitBatch, type PerRay, type RayBatch } from '../batch.js'
import { RayprobeError } from '../errors.js'
import type { Id } from '../types.js'
import { hasFailed, reserve, reserveZeroed } from './call.js'
import type { Address } from './exports.js'
import * as C from './layout.js'
import { heap, setDouble, setFloat, setUint } from './memory.js'
import { wasm } from './module.js'
import { checkRay, type Query, RAY_IGNORE_ID } from './query.js'
import { ALL_LAYERS, array, bits, limit, numbers, options, refuse } from './values.js'

// A multiple of the 32 rays that the library may cast as a packet.
const PART = 1024
const FIELDS = ['origins', 'directions', 'minDistance', 'maxDistance', 'mask', 'ignoreId'] as const

/** Sets one field of the rpb_ray at an address, to that of the batch's ray of an index. */
type Column = (at: Address, index: number) => void

function vectorCount(values: ArrayLike<number>, name: string): number {
  if (numbers(values, name).length % 3 !== 0) refuse(name, 'x, y and z of each in turn', values)
  return values.length / 3
}

/** A checked batch, which can be copied into the module a part at a time. */
export class RaySource<I extends Id> {
  readonly count: number
  readonly #origins: ArrayLike<number>
  readonly #directions: ArrayLike<number>
  // The fields that all the rays share, and those that differ.
  readonly #shared: Column[] = []
  readonly #varying: Column[] = []

  constructor(batch: RayBatch<I>, { ids, mask }: Query<I>, times?: PerRay<number>) {
    const { origins, directions, ignoreId } = options(batch, FIELDS)
    const starts = vectorCount(origins, 'origins')
    const ways = vectorCount(directions, 'directions')
    if (starts !== ways && starts !== 1 && ways !== 1) {
      throw new RayprobeError('argument', `there are ${starts} origins but ${ways} directions`)
    }
    this.count = starts === 1 ? ways : starts
    this.#origins = origins
    this.#directions = directions

    this.#add(batch.minDistance ?? 0, 'minDistance', (at, value, name) =>
      setFloat(at + C.ray.min_distance, limit(value, name))
    )
    this.#add(batch.maxDistance ?? Infinity, 'maxDistance', (at, value, name) =>
      setFloat(at + C.ray.max_distance, limit(value, name))
    )
    this.#add(batch.mask ?? ALL_LAYERS, 'mask', (at, value, name) =>
      setUint(at + C.ray.mask, mask & bits(value, name))
    )
    this.#add(ignoreId, 'ignoreId', (at, value, name) => {
      setUint(at + C.ray.flags, RAY_IGNORE_ID)
      ids.set(at + C.ray.ignore_id, value, name)
    })
    this.#add(times, 'time', (at, value, name) => setDouble(at + C.ray.time, limit(value, name)))
  }

  #add<T extends Id>(
    given: PerRay<T> | undefined,
    name: string,
    set: (at: Address, value: T, name: string) => void
  ): void {
    if (given === undefined) return
    if (typeof given !== 'object') {
      this.#shared.push((at) => set(at, given, name))
      return
    }
    if (array(given, name).length !== this.count) {
      refuse(name, `one value, or an array of ${this.count}`, given)
    }
    this.#varying.push((at, index) => set(at, given[index] as T, name))
  }

  /** Scratch memory for `count` rays, with what they all share. */
  reserve(count: number): Address {
    const rays = reserve(C.ray.sizeof, count)
    const model = reserveZeroed(C.ray)
    for (const set of this.#shared) set(model, 0)
    const { bytes } = heap()
    const total = count * C.ray.sizeof
    if (count > 0) bytes.copyWithin(rays, model, model + C.ray.sizeof)
    for (let done = C.ray.sizeof; done < total; done *= 2) {
      bytes.copyWithin(rays + done, rays, rays + Math.min(done, total - done))
    }
    return rays
  }

  /** Completes `count` of those as the rays from index `first` on, and checks them. */
  copy(rays: Address, first: number, count: number): void {
    this.#copyVectors(rays + C.ray.origin, this.#origins, first, count)
    this.#copyVectors(rays + C.ray.direction, this.#directions, first, count)
    let index = 0
    try {
      for (const set of this.#varying) {
        for (index = 0; index < count; index++) set(rays + index * C.ray.sizeof, first + index)
      }
    } catch (error) {
      if (!(error instanceof RayprobeError)) throw error
      throw new RayprobeError(error.code, `ray ${first + index}: ${error.message}`)
    }
    for (index = 0; index < count; index++) {
      const at = rays + index * C.ray.sizeof
      if (wasm.rpb_ray_check(at)) checkRay(at, `ray ${first + index}`)
    }
  }

  #copyVectors(at: Address, values: ArrayLike<number>, first: number, count: number): void {
    const { floats } = heap()
    const step = values.length === 3 ? 0 : 3
    let to = at >> 2
    for (let i = 0, from = first * step; i < count; i++, from += step, to += C.ray.sizeof >> 2) {
      floats[to] = values[from] as number
      floats[to + 1] = values[from + 1] as number
      floats[to + 2] = values[from + 2] as number
    }
  }
}

/** Casts `count` rpb_rays, which are the batch's from index `first` on. */
export type Caster = (rays: Address, count: number, answers: Address, first: number) => unknown

function castInParts<I extends Id>(
  source: RaySource<I>,
  prepared: Query<I>,
  answerSize: number,
  cast: Caster,
  take: (first: number, answers: Address, count: number) => void
): void {
  const most = Math.min(PART, source.count)
  const rays = source.reserve(most)
  const answers = reserve(answerSize, most)
  for (let first = 0; first < source.count && !hasFailed(); first += PART) {
    const count = Math.min(PART, source.count - first)
    source.copy(rays, first, count)
    prepared.firstRay = first
    cast(rays, count, answers, first)
    take(first, answers, count)
  }
}

export function castClosest<I extends Id>(
  source: RaySource<I>,
  prepared: Query<I>,
  into: HitBatch<I> | undefined,
  cast: Caster
): HitBatch<I> {
  const hits = HitBatch.reuse(source.count, prepared.ids, into)
  castInParts(source, prepared, C.hit.sizeof, cast, (first, answers, count) =>
    hits.fill(first, answers, count, prepared.ids)
  )
  return hits
}

export function castAny<I extends Id>(
  source: RaySource<I>,
  prepared: Query<I>,
  into: Uint8Array | undefined,
  cast: Caster
): Uint8Array {
  const fits = into instanceof Uint8Array && into.length === source.count
  const blocked = fits ? into : new Uint8Array(source.count)
  castInParts(source, prepared, 1, cast, (first, answers, count) =>
    blocked.set(heap().bytes.subarray(answers, answers + count), first)
  )
  return blocked
}

/** Answers for `count` rpb_vec3s. */
export type PointFinder = (points: Address, count: number, answers: Address) => unknown

function findInParts<I extends Id>(
  points: ArrayLike<number>,
  prepared: Query<I>,
  answerSize: number,
  find: PointFinder,
  take: (first: number, answers: Address, count: number) => void
): void {
  const total = points.length / 3
  const most = Math.min(PART, total)
  const [part, answers] = [reserve(12, most), reserve(answerSize, most)]
  for (let first = 0; first < total && !hasFailed(); first += PART) {
    const count = Math.min(PART, total - first)
    const { floats } = heap()
    for (let i = 0, at = part >> 2; i < 3 * count; i++, at++) {
      floats[at] = points[3 * first + i] as number
      if (Number.isFinite(floats[at])) continue
      throw new RayprobeError('not-finite', `point ${first + Math.floor(i / 3)} is not finite`)
    }
    prepared.firstRay = first
    find(part, count, answers)
    take(first, answers, count)
  }
}

export function findForPoints<I extends Id>(
  points: ArrayLike<number>,
  prepared: Query<I>,
  into: HitBatch<I> | undefined,
  find: PointFinder
): HitBatch<I> {
  const found = HitBatch.reuse(vectorCount(points, 'points'), prepared.ids, into)
  findInParts(points, prepared, C.hit.sizeof, find, (first, hits, count) =>
    found.fill(first, hits, count, prepared.ids)
  )
  return found
}

/** The same for a number at each point. */
export function measurePoints<I extends Id, T extends Uint8Array | Float32Array>(
  points: ArrayLike<number>,
  prepared: Query<I>,
  Type: new (length: number) => T,
  into: T | undefined,
  find: PointFinder
): T {
  const total = vectorCount(points, 'points')
  const found = into instanceof Type && into.length === total ? into : new Type(total)
  const size = found.BYTES_PER_ELEMENT
  findInParts(points, prepared, size, find, (first, answers, count) => {
    const view = size === 1 ? heap().bytes : heap().floats
    found.set(view.subarray(answers / size, answers / size + count), first)
  })
  return found
}
