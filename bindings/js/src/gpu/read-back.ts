// Brings answers back from the device, and copies them into a call's result.
import { HitBatch } from '../batch.js'
import { HitFlag, type Id } from '../types.js'
import type { Ids } from '../wasm/ids.js'
import { withRoom } from './buffers.js'
import type { Part } from './dispatch.js'

/** A part's answers, in a buffer that can be mapped. */
export interface Parcel extends Part {
  buffer: GPUBuffer
  bytes: number
}

/** Idle buffers are kept up to this many, and this many bytes. */
const MOST_SPARES = 16
const MOST_SPARE_BYTES = 2 ** 27

/** Lends buffers that can be mapped. Each call in flight needs its own. */
export class ParcelPool {
  readonly #device: GPUDevice
  /** The longest idle comes first. */
  readonly #spares: GPUBuffer[] = []

  constructor(device: GPUDevice) {
    this.#device = device
  }

  take(part: Part, bytes: number): Parcel {
    const index = this.#spares.findIndex(({ size }) => size >= bytes && size <= 4 * bytes + 256)
    const buffer = index >= 0 ? this.#spares.splice(index, 1)[0] : undefined
    return { ...part, bytes, buffer: buffer ?? this.#make(bytes) }
  }

  giveBack({ buffer }: Parcel): void {
    const spares = this.#spares
    buffer.unmap()
    spares.push(buffer)
    const total = (): number => spares.reduce((sum, { size }) => sum + size, 0)
    while (spares.length > MOST_SPARES || total() > MOST_SPARE_BYTES) spares.shift()?.destroy()
  }

  release(): void {
    for (const buffer of this.#spares.splice(0)) buffer.destroy()
  }

  #make(bytes: number): GPUBuffer {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST
    const size = withRoom(this.#device, bytes)
    return this.#device.createBuffer({ label: "rayprobe's read-back", size, usage })
  }
}

/** From the mapped parcels of rpb_cast_to_arrays. */
export function readHits<I extends Id>(
  parcels: readonly Parcel[],
  length: number,
  ids: Ids<I>,
  into: HitBatch<I> | undefined
): HitBatch<I> {
  const hits = HitBatch.reuse(length, ids, into)
  const { parts, flags, distances, positions, normals, triangles, weights } = hits
  const arrays = [hits.ids, parts, flags, distances, positions, normals, triangles, weights]
  for (const { buffer, bytes, first, count } of parcels) {
    const mapped = buffer.getMappedRange(0, bytes)
    let at = 0
    for (const array of arrays) {
      const size = array.byteLength / length
      new Uint8Array(array.buffer).set(new Uint8Array(mapped, at, size * count), size * first)
      at += size * count
    }
  }
  hits.joints.fill(-1)
  if (hits === into) hits.depths.fill(0)
  let misses = 0
  for (let i = 0; i < length; i++) misses += (flags[i] as number) & HitFlag.miss
  hits.hitCount = length - misses
  return hits
}

/** From the mapped parcels of rpb_cast_any. */
export function readBlocked(
  parcels: readonly Parcel[],
  length: number,
  into: Uint8Array | undefined
): Uint8Array {
  const fits = into instanceof Uint8Array && into.length === length
  const blocked = fits ? into : new Uint8Array(length)
  for (const { buffer, bytes, first } of parcels) {
    blocked.set(new Uint32Array(buffer.getMappedRange(0, bytes)), first)
  }
  return blocked
}
