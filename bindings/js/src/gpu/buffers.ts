// GPU buffers: how large they may be, one that grows, and the check of a user's.
import { RayprobeError } from '../errors.js'
import { refuse } from '../wasm/values.js'

/** The most bytes that one storage buffer can give a shader. */
export function mostBytes({ limits }: GPUDevice): number {
  return Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize)
}

/** A size with room to grow by a quarter, where the device allows it. */
export function withRoom(device: GPUDevice, bytes: number): number {
  const roomy = 4 * Math.floor(Math.min(1.25 * bytes, mostBytes(device)) / 4)
  return Math.max(bytes, roomy, 16)
}

/** A buffer that is made when it is first needed, and replaced when it is too small. */
export class GrowingBuffer {
  readonly #device: GPUDevice
  readonly #label: string
  readonly #usage: GPUBufferUsageFlags
  #buffer: GPUBuffer | undefined

  constructor(device: GPUDevice, label: string, usage: GPUBufferUsageFlags) {
    this.#device = device
    this.#label = `rayprobe's ${label}`
    this.#usage = usage
  }

  /** Whether `fit` would keep its contents. */
  holds(bytes: number): boolean {
    return this.#buffer !== undefined && this.#buffer.size >= bytes
  }

  fit(bytes: number): GPUBuffer {
    if (this.#buffer && this.holds(bytes)) return this.#buffer
    this.release()
    const size = withRoom(this.#device, bytes)
    this.#buffer = this.#device.createBuffer({ label: this.#label, size, usage: this.#usage })
    return this.#buffer
  }

  /** Work that has been submitted keeps the memory until it is done. */
  release(): void {
    this.#buffer?.destroy()
    this.#buffer = undefined
  }
}

/** Refuses a user's buffer unless a shader can use `bytes` of it. */
export function checkStorage(buffer: GPUBuffer, bytes: number, name: string): void {
  if (typeof buffer?.mapAsync !== 'function') refuse(name, 'a GPUBuffer', buffer)
  if (!(buffer.usage & GPUBufferUsage.STORAGE)) {
    throw new RayprobeError('argument', `${name} must have the usage STORAGE`)
  }
  if (buffer.size < bytes) refuse(`the size of ${name}`, `at least ${bytes} bytes`, buffer.size)
}
