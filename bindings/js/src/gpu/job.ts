// Checks a call's rays and options as a world does, and puts them as the shader reads them. An
// array of the right type is used as it is, with no look at each ray.
import type { PerRay, RayBatch } from '../batch.js'
import { RayprobeError } from '../errors.js'
import type { Id, QueryOptions } from '../types.js'
import { bigIds, type Ids } from '../wasm/ids.js'
import { type Query, query } from '../wasm/query.js'
import { RaySource } from '../wasm/ray-batch.js'
import { ALL_LAYERS, array, bits, object, options, refuse, uint } from '../wasm/values.js'
import { checkStorage } from './buffers.js'
import { RAY_BYTES, type RayBuffer } from './layout.js'

/** One field of the rays: `width` words for each of them, or just once for all. */
export interface Column {
  words: Float32Array | Uint32Array | Int32Array
  width: number
}

export interface Job {
  count: number
  /** Their origins, directions, and least and greatest distances; or the user's buffer. */
  rays: Column[] | GPUBuffer
  /** Their masks, and the ids that they ignore. */
  filters: Column[]
  mask: number
  /** The RPB_SWITCH bits of cast.wgsl. */
  switches: number
  ignoredIds: bigint[]
}

const SWITCH = { ignores: 1, exits: 2, culls: 4, bigIds: 8 }
const BUFFER_FIELDS = ['buffer', 'count', 'mask', 'ignoreId'] as const
const WORD = 2 ** 32

const listOf = <T extends Id>(given: PerRay<T>): ArrayLike<T> =>
  typeof given === 'object' ? given : [given]

/** Runs `use` on each value, and names the ray whose value it refuses. */
function forEach<T extends Id>(given: PerRay<T>, use: (value: T, index: number) => void): void {
  const values = listOf(given)
  let index = 0
  try {
    for (; index < values.length; index++) use(values[index] as T, index)
  } catch (error) {
    if (!(error instanceof RayprobeError) || values !== given) throw error
    throw new RayprobeError(error.code, `ray ${index}: ${error.message}`)
  }
}

function floatColumn(values: ArrayLike<number>, width: number): Column {
  return { words: values instanceof Float32Array ? values : new Float32Array(values), width }
}

function distanceColumn(given: PerRay<number>, name: string): Column {
  if (!(given instanceof Float32Array)) {
    forEach(given, (value) => typeof value === 'number' || refuse(name, 'a number', value))
  }
  return floatColumn(listOf(given), 1)
}

function maskColumn(given: PerRay<number>): Column {
  if (given instanceof Uint32Array || given instanceof Int32Array) return { words: given, width: 1 }
  const words = new Uint32Array(listOf(given).length)
  forEach(given, (mask, index) => (words[index] = bits(mask, 'mask')))
  return { words, width: 1 }
}

/** Spares making a bigint of each. False if one of them is no id. */
function splitNumbers(values: ArrayLike<Id>, words: Uint32Array): boolean {
  for (let i = 0; i < values.length; i++) {
    const id = values[i] as number
    if (!Number.isSafeInteger(id) || id < 0) return false
    words[2 * i] = id
    words[2 * i + 1] = id / WORD
  }
  return true
}

function idColumn<I extends Id>(given: PerRay<I> | undefined, ids: Ids<I>): Column {
  if (given === undefined) return { words: new Uint32Array(2), width: 2 }
  const isBig = ids === (bigIds as Ids<Id>)
  if (isBig && given instanceof BigUint64Array) {
    return { words: new Uint32Array(given.buffer, given.byteOffset, 2 * given.length), width: 2 }
  }
  const words = new Uint32Array(2 * listOf(given).length)
  if (isBig || !splitNumbers(listOf(given), words)) {
    const wholes = new BigUint64Array(words.buffer)
    forEach(given, (id, index) => (wholes[index] = ids.toArgument(id, 'ignoreId')))
  }
  return { words, width: 2 }
}

function takeArrays<I extends Id>(batch: RayBatch<I>, q: Query<I>): Pick<Job, 'count' | 'rays'> {
  const source = new RaySource(batch, q)
  // This checks the values that all the rays share.
  source.reserve(0)
  const rays = [
    floatColumn(batch.origins, 3),
    floatColumn(batch.directions, 3),
    distanceColumn(batch.minDistance ?? 0, 'minDistance'),
    distanceColumn(batch.maxDistance ?? Infinity, 'maxDistance')
  ]
  return { count: source.count, rays }
}

function takeBuffer<I extends Id>(given: RayBuffer<I>): Pick<Job, 'count' | 'rays'> {
  const { buffer, count, mask, ignoreId } = options(given, BUFFER_FIELDS)
  checkStorage(buffer, RAY_BYTES * uint(count, 'count'), "the rays' buffer")
  for (const [name, values] of Object.entries({ mask, ignoreId })) {
    if (typeof values === 'object' && array(values as ArrayLike<Id>, name).length !== count) {
      refuse(name, `one value, or an array of ${count}`, values)
    }
  }
  return { count, rays: buffer }
}

function checkSupported<I extends Id>({ predicate, inside }: QueryOptions<I>): void {
  if (predicate !== undefined) {
    const message = 'a shader cannot call a predicate; use mask, ignoreId or ignoredIds'
    throw new RayprobeError('unsupported', message)
  }
  if (inside === 'start') {
    const message = "a shader finds only surfaces, so inside must be 'skip' or 'exit', not 'start'"
    throw new RayprobeError('unsupported', message)
  }
}

export function jobOf<I extends Id>(
  ids: Ids<I>,
  rays: RayBatch<I> | RayBuffer<I>,
  given: QueryOptions<I> = {}
): Job {
  return query(ids, given, (q) => {
    checkSupported(given)
    const isBuffer = 'buffer' in object(rays, 'the options') && !ArrayBuffer.isView(rays)
    return {
      ...(isBuffer ? takeBuffer(rays as RayBuffer<I>) : takeArrays(rays as RayBatch<I>, q)),
      filters: [maskColumn(rays.mask ?? ALL_LAYERS), idColumn(rays.ignoreId, ids)],
      mask: q.mask,
      switches:
        (rays.ignoreId === undefined ? 0 : SWITCH.ignores) |
        (given.inside === 'exit' ? SWITCH.exits : 0) |
        (given.cullBackFaces ? SWITCH.culls : 0) |
        (ids === (bigIds as Ids<Id>) ? SWITCH.bigIds : 0),
      ignoredIds: Array.from(given.ignoredIds ?? [], (id) => ids.toArgument(id, 'an ignored id'))
    }
  })
}
