// Submits a job to the shader, in parts that fit the device and that each end soon.
import { GrowingBuffer, mostBytes } from './buffers.js'
import type { Column, Job } from './job.js'
import { type Kernel, Pipelines, WORKGROUP } from './kernels.js'
import { HIT_BYTES, RAY_BYTES } from './layout.js'
import type { SceneBindings } from './scene.js'

/** Some of a job's rays. */
export interface Part {
  first: number
  count: number
}

/** Where answers go: the user's buffer, or a function that gives one to copy each part's into. */
export type Target = GPUBuffer | ((part: Part, bytes: number) => GPUBuffer)

/** The first word and the step of each field of a ray in a user's buffer, as cast.wgsl has them. */
const RECORD_COLUMNS = [0, 4, 3, 7].flatMap((first) => [first, RAY_BYTES / 4, 0, 0])
const DESC_BYTES = 112

const isShared = ({ words, width }: Column): boolean => words.length === width

export class Dispatcher {
  readonly #device: GPUDevice
  readonly #mostRays: number
  // The queue keeps its order, so all parts and calls can share these.
  readonly #desc: GrowingBuffer
  readonly #inputs: GrowingBuffer
  readonly #answers: GrowingBuffer

  constructor(device: GPUDevice, raysPerDispatch: number) {
    const { COPY_DST, COPY_SRC, STORAGE, UNIFORM } = GPUBufferUsage
    // No buffer takes more for a ray than a hit's record. Whole workgroups start each part at a
    // multiple of 256 bytes in any buffer, as a binding must.
    const fitting = Math.floor(Math.min(raysPerDispatch, mostBytes(device) / HIT_BYTES) / WORKGROUP)
    this.#device = device
    this.#mostRays = WORKGROUP * Math.min(fitting, device.limits.maxComputeWorkgroupsPerDimension)
    this.#desc = new GrowingBuffer(device, 'batch', UNIFORM | COPY_DST)
    this.#inputs = new GrowingBuffer(device, 'rays', STORAGE | COPY_DST)
    this.#answers = new GrowingBuffer(device, 'answers', STORAGE | COPY_SRC)
  }

  /** Each part is a submission of its own, since a driver's watchdog times those. */
  submit(kernel: Kernel, job: Job, scene: SceneBindings, target: Target): void {
    for (let first = 0; first < job.count; first += this.#mostRays) {
      const part = { first, count: Math.min(this.#mostRays, job.count - first) }
      const size = kernel.bytes * part.count
      const isCopied = typeof target === 'function'
      const answers = isCopied
        ? { buffer: this.#answers.fit(size), size }
        : { buffer: target, offset: kernel.bytes * first, size }
      const { desc, rays, filters } = this.#upload(job, part, scene.keyCount)
      const encoder = this.#device.createCommandEncoder()
      this.#encode(encoder, kernel, part, [scene.scene, desc, scene.keys, rays, filters, answers])
      if (isCopied) encoder.copyBufferToBuffer(answers.buffer, 0, target(part, size), 0, size)
      this.#device.queue.submit([encoder.finish()])
    }
  }

  /** Frees its buffers, which it will make again as they are needed. */
  release(): void {
    for (const buffer of [this.#desc, this.#inputs, this.#answers]) buffer.release()
  }

  #upload(
    job: Job,
    { first, count }: Part,
    keyCount: number
  ): Record<'desc' | 'rays' | 'filters', GPUBufferBinding> {
    const { queue } = this.#device
    const { rays, filters } = job
    const isListed = Array.isArray(rays)
    const columns = isListed ? [...rays, ...filters] : filters
    const lengthOf = (column: Column): number => column.width * (isShared(column) ? 1 : count)
    const inputs = this.#inputs.fit(columns.reduce((sum, each) => sum + 4 * lengthOf(each), 0))
    const words = [count, keyCount, job.mask, job.switches, ...(isListed ? [] : RECORD_COLUMNS)]
    let at = 0
    for (const column of columns) {
      const step = isShared(column) ? 0 : column.width
      const values = column.words as Uint32Array<ArrayBuffer>
      queue.writeBuffer(inputs, 4 * at, values, step * first, lengthOf(column))
      words.push(at, step, 0, 0)
      at += lengthOf(column)
    }
    const desc = this.#desc.fit(DESC_BYTES)
    queue.writeBuffer(desc, 0, new Uint32Array(words))
    return {
      desc: { buffer: desc, size: DESC_BYTES },
      rays: isListed
        ? { buffer: inputs }
        : { buffer: rays, offset: RAY_BYTES * first, size: RAY_BYTES * count },
      filters: { buffer: inputs }
    }
  }

  #encode(
    encoder: GPUCommandEncoder,
    kernel: Kernel,
    { count }: Part,
    resources: GPUBufferBinding[]
  ): void {
    const pipelines = Pipelines.on(this.#device)
    const entries = resources.map((resource, binding) => ({ binding, resource }))
    const pass = encoder.beginComputePass({ label: kernel.entryPoint })
    pass.setPipeline(pipelines.get(kernel))
    pass.setBindGroup(0, this.#device.createBindGroup({ layout: pipelines.layout, entries }))
    pass.dispatchWorkgroups(Math.ceil(count / WORKGROUP))
    pass.end()
  }
}
