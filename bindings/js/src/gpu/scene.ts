// A world's packed scene and its colliders' names, kept up to date on a device.
import { RayprobeError } from '../errors.js'
import type { ReadonlyWorld } from '../readonly-world.js'
import { PackedWorld } from '../trace/packed-world.js'
import type { Id } from '../types.js'
import { GrowingBuffer, mostBytes } from './buffers.js'

/** What a dispatch binds of it. */
export interface SceneBindings {
  scene: GPUBufferBinding
  keys: GPUBufferBinding
  keyCount: number
}

const KEY_WORDS = 4
/** Where a record's two floats of layers are. */
const LAYERS = 28
const NO_LAYERS = new Float32Array(2)

function checkFits(device: GPUDevice, bytes: number): void {
  if (bytes <= mostBytes(device)) return
  const low = (['maxStorageBufferBindingSize', 'maxBufferSize'] as const)
    .filter((name) => device.limits[name] < bytes)
    .map((name) => `${name} (now ${device.limits[name]})`)
  const cure = `raise ${low.join(' and ')} in the requiredLimits of requestDevice`
  throw new RayprobeError('limit', `the world packs to ${bytes} bytes; ${cure}`)
}

export class DeviceScene<I extends Id> {
  readonly #device: GPUDevice
  readonly #world: ReadonlyWorld<I>
  readonly #packed = new PackedWorld()
  readonly #scene: GrowingBuffer
  readonly #keys: GrowingBuffer
  /** Two for each collider, of which the first is its id. Undefined while the device is behind. */
  #names: BigUint64Array | undefined

  constructor(device: GPUDevice, world: ReadonlyWorld<I>) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST
    this.#device = device
    this.#world = world
    this.#scene = new GrowingBuffer(device, 'scene', usage)
    this.#keys = new GrowingBuffer(device, 'keys', usage)
  }

  /** Whatever `submit` queues sees the world as it is now, less some ids. */
  use(ignoredIds: readonly bigint[], submit: (bindings: SceneBindings) => void): void {
    const { queue } = this.#device
    const { floats, bindings } = this.#update()
    const { buffer } = bindings.scene
    // The ignored are on no layer for just this work, which costs its rays nothing.
    const hidden = ignoredIds
      .flatMap((id) => this.#indicesOf(id))
      .map((index) => this.#packed.recordOf(index) + LAYERS)
    for (const at of hidden) queue.writeBuffer(buffer, 4 * at, NO_LAYERS)
    try {
      submit(bindings)
    } finally {
      for (const at of hidden) queue.writeBuffer(buffer, 4 * at, floats, at, NO_LAYERS.length)
    }
  }

  /** Frees its buffers, so that the next use uploads everything. */
  release(): void {
    this.#scene.release()
    this.#keys.release()
    this.#names = undefined
  }

  dispose(): void {
    this.#packed.dispose()
    this.release()
  }

  #update(): { floats: Float32Array<ArrayBuffer>; bindings: SceneBindings } {
    const { queue } = this.#device
    const isBehind = !this.#names
    this.#names = undefined
    const { changes, keys, keysChanged, ...update } = this.#packed.update(this.#world)
    const floats = update.floats as Float32Array<ArrayBuffer>
    checkFits(this.#device, floats.byteLength)

    const isKept = !isBehind && this.#scene.holds(floats.byteLength)
    const ranges = isKept ? changes : [{ first: 0, count: floats.length }]
    const scene = this.#scene.fit(floats.byteLength)
    for (const { first, count } of ranges) queue.writeBuffer(scene, 4 * first, floats, first, count)

    const keyBuffer = this.#keys.fit(keys.byteLength)
    if (isBehind || keysChanged) queue.writeBuffer(keyBuffer, 0, keys)
    this.#names = new BigUint64Array(keys.buffer)
    const bindings = {
      scene: { buffer: scene, size: floats.byteLength },
      keys: { buffer: keyBuffer },
      keyCount: keys.length / KEY_WORDS
    }
    return { floats, bindings }
  }

  #indicesOf(id: bigint): number[] {
    const names = this.#names as BigUint64Array
    let low = 0
    for (let high = names.length / 2; low < high; ) {
      const middle = (low + high) >>> 1
      if ((names[2 * middle] as bigint) < id) low = middle + 1
      else high = middle
    }
    const indices: number[] = []
    while (names[2 * low] === id) indices.push(low++)
    return indices
  }
}
