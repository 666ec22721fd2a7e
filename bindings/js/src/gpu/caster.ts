/// <reference lib="esnext.disposable" preserve="true" />
// Casts a world's batches of rays on a WebGPU device.
import type { HitBatch, RayBatch } from '../batch.js'
import { RayprobeError } from '../errors.js'
import { type ReadonlyWorld, worldAddress } from '../readonly-world.js'
import type { Id, QueryOptions } from '../types.js'
import type { Ids } from '../wasm/ids.js'
import { options, refuse, uint } from '../wasm/values.js'
import { checkStorage } from './buffers.js'
import { Dispatcher, type Target } from './dispatch.js'
import { type Job, jobOf } from './job.js'
import { ANY, type Kernel, TO_ARRAYS, TO_RECORDS, WORKGROUP } from './kernels.js'
import type { RayBuffer } from './layout.js'
import { type Parcel, ParcelPool, readBlocked, readHits } from './read-back.js'
import { DeviceScene } from './scene.js'
import { DeviceWatch } from './watch.js'

export interface GpuCasterOptions {
  /** The most rays in one submission, from 64. Lower it for a slow GPU. Default 262,144. */
  raysPerDispatch?: number
}

/**
 * A world's `castBatch` and `castAnyBatch`, on a GPU. Each call sees the world and its arguments as
 * they are when it is made, and any number may be in flight. Answers are close to the CPU's, but
 * not the same bits. An invalid ray misses, and a `predicate` or `inside: 'start'` is refused.
 */
export class GpuCaster<I extends Id = number> {
  readonly #device: GPUDevice
  readonly #ids: Ids<I>
  readonly #scene: DeviceScene<I>
  readonly #dispatcher: Dispatcher
  readonly #pool: ParcelPool
  readonly #watch: DeviceWatch
  #isDisposed = false

  /** The device and the world, which may be a snapshot, stay yours to destroy and to dispose. */
  constructor(device: GPUDevice, world: ReadonlyWorld<I>, settings: GpuCasterOptions = {}) {
    if (typeof device?.createComputePipeline !== 'function') refuse('device', 'a GPUDevice', device)
    worldAddress(world)
    const { raysPerDispatch = 2 ** 18 } = options(settings, ['raysPerDispatch'])
    if (uint(raysPerDispatch, 'raysPerDispatch') < WORKGROUP) {
      refuse('raysPerDispatch', `${WORKGROUP} or more`, raysPerDispatch)
    }
    this.#device = device
    this.#ids = world.ids
    this.#scene = new DeviceScene(device, world)
    this.#dispatcher = new Dispatcher(device, raysPerDispatch)
    this.#pool = new ParcelPool(device)
    this.#watch = new DeviceWatch(device)
  }

  get isDisposed(): boolean {
    return this.#isDisposed
  }

  /**
   * The nearest hit of each ray. Every one of its `joints` is -1.
   * @param into An earlier result. One of the right length is filled as the promise resolves.
   */
  castBatch(
    rays: RayBatch<I> | RayBuffer<I>,
    options?: QueryOptions<I>,
    into?: HitBatch<I>
  ): Promise<HitBatch<I>> {
    return this.#castAndRead(TO_ARRAYS, rays, options, (parcels, count) =>
      readHits(parcels, count, this.#ids, into)
    )
  }

  /** 1 for each ray that is blocked, and else 0. `into` is as for `castBatch`. */
  castAnyBatch(
    rays: RayBatch<I> | RayBuffer<I>,
    options?: QueryOptions<I>,
    into?: Uint8Array
  ): Promise<Uint8Array> {
    return this.#castAndRead(ANY, rays, options, (parcels, count) =>
      readBlocked(parcels, count, into)
    )
  }

  /**
   * `castBatch`, leaving `HIT_BYTES` for each ray in a STORAGE buffer. Work that you submit next
   * can read them with no wait; the promise tells when they are written, or why they were not.
   */
  castToBuffer(
    rays: RayBatch<I> | RayBuffer<I>,
    options: QueryOptions<I> | undefined,
    target: GPUBuffer
  ): Promise<void> {
    return this.#castAndLeave(TO_RECORDS, rays, options, target)
  }

  /** The same for `castAnyBatch`, with a `u32` for each ray. */
  castAnyToBuffer(
    rays: RayBatch<I> | RayBuffer<I>,
    options: QueryOptions<I> | undefined,
    target: GPUBuffer
  ): Promise<void> {
    return this.#castAndLeave(ANY, rays, options, target)
  }

  /** Gives back its memory, here and on the device. Pending and later calls reject. */
  dispose(): void {
    if (this.#isDisposed) return
    this.#scene.dispose()
    this.#isDisposed = true
    this.#watch.end(new RayprobeError('disposed', 'the GPU caster has been disposed'))
    this.#release()
  }

  [Symbol.dispose](): void {
    this.dispose()
  }

  async #castAndRead<T>(
    kernel: Kernel,
    rays: RayBatch<I> | RayBuffer<I>,
    options: QueryOptions<I> | undefined,
    read: (parcels: readonly Parcel[], count: number) => T
  ): Promise<T> {
    this.#watch.check()
    const job = jobOf(this.#ids, rays, options)
    const parcels: Parcel[] = []
    const lend: Target = (part, bytes) => {
      const parcel = this.#pool.take(part, bytes)
      parcels.push(parcel)
      return parcel.buffer
    }
    try {
      await this.#run(kernel, job, lend, () =>
        parcels.map(({ buffer, bytes }) => buffer.mapAsync(GPUMapMode.READ, 0, bytes))
      )
      this.#watch.check()
      const result = read(parcels, job.count)
      for (const parcel of parcels) this.#pool.giveBack(parcel)
      return result
    } catch (error) {
      for (const { buffer } of parcels) buffer.destroy()
      throw error
    }
  }

  async #castAndLeave(
    kernel: Kernel,
    rays: RayBatch<I> | RayBuffer<I>,
    options: QueryOptions<I> | undefined,
    target: GPUBuffer
  ): Promise<void> {
    this.#watch.check()
    const job = jobOf(this.#ids, rays, options)
    checkStorage(target, kernel.bytes * job.count, 'the target')
    if (target === job.rays) {
      throw new RayprobeError('argument', "the target cannot be the rays' buffer")
    }
    await this.#run(kernel, job, target, () => [this.#device.queue.onSubmittedWorkDone()])
  }

  /** Queues all of a job before it returns. `wait` starts whatever tells that the job is done. */
  async #run(
    kernel: Kernel,
    job: Job,
    target: Target,
    wait: () => Promise<unknown>[]
  ): Promise<void> {
    let isSubmitted = false
    try {
      await this.#watch.run(() => {
        this.#scene.use(job.ignoredIds, (scene) => {
          this.#dispatcher.submit(kernel, job, scene, target)
        })
        isSubmitted = true
        return wait()
      })
    } catch (error) {
      // The device may have refused any of the buffers, or a write to one.
      if (isSubmitted) this.#release()
      throw error
    }
  }

  #release(): void {
    this.#scene.release()
    this.#dispatcher.release()
    this.#pool.release()
  }
}
