// The entry points of cast.wgsl, each compiled once for a device, when it is first needed.
import { castWgsl } from '../embedded/cast.js'
import { queryWgsl } from '../embedded/shaders.js'
import { HIT_BYTES } from './layout.js'

/** An entry point, and the bytes that it writes for a ray. */
export interface Kernel {
  readonly entryPoint: string
  readonly bytes: number
}

export const TO_ARRAYS: Kernel = { entryPoint: 'rpb_cast_to_arrays', bytes: 56 }
export const TO_RECORDS: Kernel = { entryPoint: 'rpb_cast_to_records', bytes: HIT_BYTES }
export const ANY: Kernel = { entryPoint: 'rpb_cast_any', bytes: 4 }

/** The invocations of a workgroup, in each of them. */
export const WORKGROUP = 64

const READ = 'read-only-storage'
const BINDINGS = [READ, 'uniform', READ, READ, READ, 'storage'] as const

export class Pipelines {
  static readonly #byDevice = new WeakMap<GPUDevice, Pipelines>()

  /** Of group 0, which is the only one. */
  readonly layout: GPUBindGroupLayout
  readonly #device: GPUDevice
  readonly #module: GPUShaderModule
  readonly #compiled = new Map<Kernel, GPUComputePipeline>()

  private constructor(device: GPUDevice) {
    const visibility = GPUShaderStage.COMPUTE
    const entries = BINDINGS.map((type, binding) => ({ binding, visibility, buffer: { type } }))
    this.layout = device.createBindGroupLayout({ entries })
    this.#device = device
    this.#module = device.createShaderModule({ code: queryWgsl + castWgsl })
  }

  static on(device: GPUDevice): Pipelines {
    const pipelines = Pipelines.#byDevice.get(device) ?? new Pipelines(device)
    Pipelines.#byDevice.set(device, pipelines)
    return pipelines
  }

  // Not createComputePipelineAsync: a call must queue its work before the world can change.
  get(kernel: Kernel): GPUComputePipeline {
    const known = this.#compiled.get(kernel)
    if (known) return known
    const layout = this.#device.createPipelineLayout({ bindGroupLayouts: [this.layout] })
    const compute = { module: this.#module, entryPoint: kernel.entryPoint }
    const pipeline = this.#device.createComputePipeline({ layout, compute })
    this.#compiled.set(kernel, pipeline)
    return pipeline
  }
}
