// Carries what every query shares to and from the module: rays, options, and lists of hits.
import {
  type FullRay, type Hit, HitFlag, type HitPlace, type Id, type QueryOptions, type Ray
} from '../types.js'
import { call, callBack, hasFailed, reserve, reserveZeroed } from './call.js'
import type { Address } from './exports.js'
import type { Ids } from './ids.js'
import * as C from './layout.js'
import { getFloat, getUint, setBool, setFloat, setUint } from './memory.js'
import { callbacks, wasm } from './module.js'
import { check } from './status.js'
import {
  ALL_LAYERS, array, bits, callable, choice, float, getVec3, limit, object, options, setVec3
} from './values.js'

export const RAY_IGNORE_ID = 1

const OPTIONS = [
  'mask', 'ignoredIds', 'predicate', 'inside', 'cullBackFaces', 'skipOverlaps'
] as const
const RAY_FIELDS = [
  'origin', 'direction', 'minDistance', 'maxDistance', 'mask', 'ignoreId'
] as const
const INSIDE_RULES = ['skip', 'start', 'exit'] as const
const RAY_CAUSES = { range: 'it must have 0 <= minDistance <= maxDistance' }

/** One query's options, as the C library takes them. */
export interface Query<I extends Id> {
  readonly ids: Ids<I>
  readonly options: Address
  readonly mask: number
  readonly predicate: QueryOptions<I>['predicate']
  /** The index of the first ray of the part of a batch that is being cast. */
  firstRay: number
}

let current: Query<Id> | undefined

callbacks.predicate = (_context, rayIndex, id, part): boolean => {
  const { predicate, ids, firstRay } = current as Query<Id>
  if (hasFailed()) return false
  return callBack('queries', () =>
    predicate?.(ids.fromArgument(id), part >>> 0, firstRay + rayIndex)
  )
}

function prepare<I extends Id>(ids: Ids<I>, given: QueryOptions<I> | undefined): Query<I> {
  if (given === undefined) {
    return { ids, options: 0, mask: ALL_LAYERS, predicate: undefined, firstRay: 0 }
  }
  const { mask = ALL_LAYERS, ignoredIds, predicate } = options(given, OPTIONS)
  const at = reserveZeroed(C.cast_options)
  setUint(at + C.cast_options.inside, choice(given.inside, INSIDE_RULES, 'inside'))
  setBool(at + C.cast_options.cull_back_faces, given.cullBackFaces)
  setBool(at + C.cast_options.skip_overlaps, given.skipOverlaps)
  if (ignoredIds !== undefined) {
    const count = array(ignoredIds, 'ignoredIds').length
    const list = reserve(8, count)
    for (let i = 0; i < count; i++) ids.set(list + 8 * i, ignoredIds[i] as I, 'an ignored id')
    setUint(at + C.cast_options.ignored_ids, list)
    setUint(at + C.cast_options.ignored_count, count)
  }
  if (predicate !== undefined) {
    callable(predicate, 'predicate')
    wasm.connect_predicate(at)
  }
  return { ids, options: at, mask: bits(mask, 'mask'), predicate, firstRay: 0 }
}

/** A call, with its options in place. */
export function query<I extends Id, T>(
  ids: Ids<I>,
  given: QueryOptions<I> | undefined,
  work: (prepared: Query<I>) => T
): T {
  const outer = current
  try {
    return call(() => {
      const prepared = prepare(ids, given)
      current = prepared as unknown as Query<Id>
      return work(prepared)
    })
  } finally {
    current = outer
  }
}

export function checkRay(at: Address, subject: string): void {
  check(wasm.rpb_ray_check(at), subject, RAY_CAUSES)
}

/** A valid rpb_ray in scratch memory. */
export function putRay<I extends Id>(
  ray: Ray<I>,
  { ids, mask }: Pick<Query<I>, 'ids' | 'mask'>
): Address {
  const { minDistance = 0, maxDistance = Infinity, ignoreId } = options(ray, RAY_FIELDS, 'the ray')
  const at = reserveZeroed(C.ray)
  setVec3(at + C.ray.origin, ray.origin, 'origin')
  setVec3(at + C.ray.direction, ray.direction, 'direction')
  setFloat(at + C.ray.min_distance, float(minDistance, 'minDistance'))
  setFloat(at + C.ray.max_distance, limit(maxDistance, 'maxDistance'))
  setUint(at + C.ray.mask, ray.mask === undefined ? mask : mask & bits(ray.mask, 'mask'))
  if (ignoreId !== undefined) {
    setUint(at + C.ray.flags, RAY_IGNORE_ID)
    ids.set(at + C.ray.ignore_id, ignoreId, 'ignoreId')
  }
  checkRay(at, 'the ray')
  return at
}

export function getRay(at: Address): FullRay {
  return {
    origin: getVec3(at + C.ray.origin),
    direction: getVec3(at + C.ray.direction),
    minDistance: getFloat(at + C.ray.min_distance),
    maxDistance: getFloat(at + C.ray.max_distance)
  }
}

export function getHit<I extends Id>(at: Address, ids: Ids<I>): Hit<I> {
  const flags = getUint(at + C.hit.flags)
  return {
    id: ids.get(at + C.hit.id),
    part: getUint(at + C.hit.part),
    distance: getFloat(at + C.hit.distance),
    position: getVec3(at + C.hit.position),
    normal: getVec3(at + C.hit.normal),
    triangle: getUint(at + C.hit.triangle) | 0,
    joint: getUint(at + C.hit.joint) | 0,
    u: getFloat(at + C.hit.u),
    v: getFloat(at + C.hit.v),
    depth: getFloat(at + C.hit.depth),
    isBackFace: (flags & HitFlag.backFace) !== 0,
    isInside: (flags & HitFlag.inside) !== 0,
    isExit: (flags & HitFlag.exit) !== 0,
    isOverlap: (flags & HitFlag.overlap) !== 0
  }
}

/** The place of a hit, which is all that is asked about one, as an rpb_hit in scratch memory. */
export function putHitPlace(hit: HitPlace): Address {
  const at = reserveZeroed(C.hit)
  setVec3(at + C.hit.position, object(hit, 'the hit').position, 'position')
  setVec3(at + C.hit.normal, hit.normal, 'normal')
  setFloat(at + C.hit.distance, float(hit.distance, 'distance'))
  return at
}

/** Runs a C function that writes one hit, and returns whether it did. */
export function oneHit<I extends Id>(ids: Ids<I>, find: (hit: Address) => unknown): Hit<I> | null {
  const at = reserve(C.hit.sizeof)
  return find(at) ? getHit(at, ids) : null
}

/** A C function that fills an array as far as it can, and returns how many items there are. */
export type Finder = (items: Address, capacity: number) => number

/** Runs a finder until it has had room for everything. */
export function findAll(
  itemSize: number,
  guess: number,
  find: Finder
): { at: Address; count: number } {
  for (let capacity = guess; ; ) {
    const at = reserve(itemSize, capacity)
    const count = find(at, capacity) >>> 0
    if (count <= capacity) return { at, count }
    capacity = count
  }
}

/** Everything that a finder finds, each item read by `get`. */
export function listOf<I extends Id, T>(
  struct: { readonly sizeof: number },
  get: (at: Address, ids: Ids<I>) => T,
  ids: Ids<I>,
  find: Finder
): T[] {
  const { at, count } = findAll(struct.sizeof, 256, find)
  const items: T[] = []
  for (let i = 0; i < count; i++) items.push(get(at + i * struct.sizeof, ids))
  return items
}
