// Casts the swarm's rays: on WebGPU if that is chosen and works, and else on the CPU.
import type { HitBatch, RayBatch, World } from 'rayprobe'
import { GpuCaster } from 'rayprobe/gpu'
import { openDevice } from '../device.js'
import { buttons, causeOf, choose, show } from '../page.js'

export type Processor = 'WebGPU' | 'CPU'

const NOTES = {
  WebGPU: 'While casting on WebGPU, with the uploads and the wait for the hits.',
  CPU: 'While casting on the CPU, on one thread.'
}

export class Caster {
  /** Counts choices, so that a device which opens late cannot replace a later one. */
  #choice = 0
  #isOpening = false
  #device: GPUDevice | undefined
  #gpu: { world: World; caster: GpuCaster } | undefined
  #hits: HitBatch | undefined

  /** `onChange` hears when it starts to cast on a processor. */
  constructor(private readonly onChange: () => void) {}

  get isReady(): boolean {
    return !this.#isOpening
  }

  async use(processor: Processor): Promise<void> {
    this.close()
    if (processor === 'CPU') return this.#announce('CPU')
    const choice = this.#choice
    this.#isOpening = true
    show({ 'cast-note': 'Starting WebGPU…' })
    try {
      const device = await openDevice()
      if (choice !== this.#choice) return device.destroy()
      this.#device = device
      this.#announce('WebGPU')
    } catch (error) {
      if (choice === this.#choice) this.#announce('CPU', error)
    }
  }

  /** One at a time, into the arrays of the last. Null if its device was closed or has failed. */
  async cast(world: World, rays: RayBatch): Promise<HitBatch | null> {
    const device = this.#device
    if (!device) return (this.#hits = world.castBatch(rays, undefined, this.#hits))
    try {
      if (this.#gpu?.world !== world) {
        this.#gpu?.caster.dispose()
        this.#gpu = { world, caster: new GpuCaster(device, world) }
      }
      return (this.#hits = await this.#gpu.caster.castBatch(rays, undefined, this.#hits))
    } catch (error) {
      if (device !== this.#device) return null
      this.close()
      this.#announce('CPU', error)
      return null
    }
  }

  close(): void {
    this.#choice++
    this.#gpu?.caster.dispose()
    this.#device?.destroy()
    this.#gpu = this.#device = undefined
  }

  #announce(processor: Processor, failure?: unknown): void {
    this.#isOpening = false
    choose(buttons('#processors button'), processor)
    show({
      'cast-note': NOTES[processor],
      'swarm-fallback': failure ? `Not on WebGPU, as ${causeOf(failure)}.` : ''
    })
    this.onChange()
  }
}
