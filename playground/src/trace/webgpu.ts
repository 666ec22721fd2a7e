// Runs rayprobe's WGSL.
import { wgsl } from 'rayprobe'
import { openDevice } from '../device.js'
import { type Backend, checkFits, type Strip } from './backend.js'

/** The passes are added up in half floats, which every device can blend. */
const SUM_FORMAT = 'rgba16float'
const PICTURE_FORMAT = 'rgba8unorm'
const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' }

/** Turns that sum into the picture. */
const DEVELOP = `
@group(0) @binding(0) var sum: texture_2d<f32>;
@fragment fn develop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  return vec4f(pow(saturate(textureLoad(sum, vec2i(pixel.xy), 0).rgb), vec3f(1 / 2.2)), 1);
}`

interface Pipelines {
  trace: GPURenderPipeline
  develop: GPURenderPipeline
}

function upload(device: GPUDevice, floats: Float32Array<ArrayBuffer>): GPUBuffer {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST
  const buffer = device.createBuffer({ size: floats.byteLength, usage })
  device.queue.writeBuffer(buffer, 0, floats)
  return buffer
}

// WebGPU reports errors later and aside. This makes them exceptions.
async function checked<T>(device: GPUDevice, work: () => T): Promise<T> {
  device.pushErrorScope('validation')
  device.pushErrorScope('out-of-memory')
  const result = work()
  const errors = await Promise.all([device.popErrorScope(), device.popErrorScope()])
  const error = errors.find(Boolean)
  if (error) throw new Error(error.message)
  return result
}

class WebGpu implements Backend {
  #targets: { sum: GPUTexture; picture: GPUTexture } | undefined

  constructor(
    private readonly device: GPUDevice,
    private readonly pipelines: Pipelines,
    private readonly scene: GPUBuffer
  ) {}

  async draw(strip: Strip): Promise<ImageData> {
    const { width, rows } = strip
    const bytesPerRow = 256 * Math.ceil((4 * width) / 256)
    const output = await checked(this.device, () => this.#submit(strip, bytesPerRow))
    await output.mapAsync(GPUMapMode.READ)
    const padded = new Uint8Array(output.getMappedRange())
    const image = new ImageData(width, rows)
    for (let row = 0; row < rows; row++) {
      const start = row * bytesPerRow
      image.data.set(padded.subarray(start, start + 4 * width), 4 * width * row)
    }
    output.destroy()
    return image
  }

  dispose(): void {
    this.device.destroy()
  }

  #submit(strip: Strip, bytesPerRow: number): GPUBuffer {
    const { device, pipelines } = this
    const { passes, width, height, top, rows } = strip
    const { sum, picture } = this.#targetsOf(width, height)
    passes.forEach((pass, index) => {
      const frame = upload(device, pass)
      const resources = [{ buffer: this.scene }, { buffer: frame }]
      this.#cover(strip, pipelines.trace, resources, sum, index === 0 ? 'clear' : 'load')
      frame.destroy()
    })
    this.#cover(strip, pipelines.develop, [sum.createView()], picture, 'load')

    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ
    const buffer = device.createBuffer({ size: bytesPerRow * rows, usage })
    const encoder = device.createCommandEncoder()
    const source = { texture: picture, origin: [0, top] }
    encoder.copyTextureToBuffer(source, { buffer, bytesPerRow }, [width, rows])
    device.queue.submit([encoder.finish()])
    return buffer
  }

  #targetsOf(width: number, height: number): { sum: GPUTexture; picture: GPUTexture } {
    const old = this.#targets
    if (old?.sum.width === width && old.sum.height === height) return old
    old?.sum.destroy()
    old?.picture.destroy()
    const { COPY_SRC, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage
    const make = (format: GPUTextureFormat, use: GPUTextureUsageFlags): GPUTexture =>
      this.device.createTexture({ size: [width, height], format, usage: RENDER_ATTACHMENT | use })
    const [sum, picture] = [make(SUM_FORMAT, TEXTURE_BINDING), make(PICTURE_FORMAT, COPY_SRC)]
    return (this.#targets = { sum, picture })
  }

  // Each draw is a submission of its own, since a driver's watchdog times those.
  #cover(
    { width, top, rows }: Strip, pipeline: GPURenderPipeline, resources: GPUBindingResource[],
    target: GPUTexture, loadOp: GPULoadOp
  ): void {
    const { device } = this
    const entries = resources.map((resource, binding) => ({ binding, resource }))
    const encoder = device.createCommandEncoder()
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp, storeOp: 'store' }]
    })
    pass.setPipeline(pipeline)
    const layout = pipeline.getBindGroupLayout(0)
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }))
    pass.setScissorRect(0, top, width, rows)
    pass.draw(3)
    pass.end()
    device.queue.submit([encoder.finish()])
  }
}

async function makePipelines(device: GPUDevice): Promise<Pipelines> {
  const tracer = device.createShaderModule({ code: wgsl.module })
  const make = (module: GPUShaderModule, entryPoint: string, target: GPUColorTargetState):
    Promise<GPURenderPipeline> =>
    device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module: tracer, entryPoint: 'rpb_vertex' },
      fragment: { module, entryPoint, targets: [target] }
    })
  const [trace, develop] = await Promise.all([
    make(tracer, 'rpb_fragment', { format: SUM_FORMAT, blend: { color: ADD, alpha: ADD } }),
    make(device.createShaderModule({ code: DEVELOP }), 'develop', { format: PICTURE_FORMAT })
  ])
  return { trace, develop }
}

export async function openWebGpu(scene: Float32Array<ArrayBuffer>): Promise<Backend> {
  const device = await openDevice()
  try {
    const { maxStorageBufferBindingSize, maxBufferSize } = device.limits
    checkFits(scene, Math.min(maxStorageBufferBindingSize, maxBufferSize))
    const pipelines = await makePipelines(device)
    return new WebGpu(device, pipelines, await checked(device, () => upload(device, scene)))
  } catch (error) {
    device.destroy()
    throw error
  }
}
