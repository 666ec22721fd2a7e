// Runs rayprobe's WGSL.
import { wgsl } from 'rayprobe'
import { type Backend, checkFits, type Strip } from './backend.js'

const FORMAT = 'rgba8unorm'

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
  #target: GPUTexture | undefined

  constructor(
    private readonly device: GPUDevice,
    private readonly pipeline: GPURenderPipeline,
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

  #submit({ frame, width, height, top, rows }: Strip, bytesPerRow: number): GPUBuffer {
    const { device, pipeline } = this
    if (this.#target?.width !== width || this.#target.height !== height) {
      this.#target?.destroy()
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC
      this.#target = device.createTexture({ size: [width, height], format: FORMAT, usage })
    }
    const texture = this.#target
    const frameBuffer = upload(device, frame)
    const entries = [this.scene, frameBuffer].map((buffer, binding) => ({
      binding, resource: { buffer }
    }))
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ
    const buffer = device.createBuffer({ size: bytesPerRow * rows, usage })

    const encoder = device.createCommandEncoder()
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: 'load', storeOp: 'store' }]
    })
    pass.setPipeline(pipeline)
    const layout = pipeline.getBindGroupLayout(0)
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }))
    pass.setScissorRect(0, top, width, rows)
    pass.draw(3)
    pass.end()
    const origin = [0, top]
    encoder.copyTextureToBuffer({ texture, origin }, { buffer, bytesPerRow }, [width, rows])
    device.queue.submit([encoder.finish()])
    frameBuffer.destroy()
    return buffer
  }
}

export async function openWebGpu(scene: Float32Array<ArrayBuffer>): Promise<Backend> {
  const adapter = await navigator.gpu?.requestAdapter()
  if (!adapter) throw new Error('this browser has no adapter for it')
  const { maxStorageBufferBindingSize, maxBufferSize } = adapter.limits
  checkFits(scene, Math.min(maxStorageBufferBindingSize, maxBufferSize))
  const requiredLimits = { maxStorageBufferBindingSize, maxBufferSize }
  const device = await adapter.requestDevice({ requiredLimits })
  try {
    const module = device.createShaderModule({ code: wgsl.module })
    const pipeline = await device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module, entryPoint: 'rpb_vertex' },
      fragment: { module, entryPoint: 'rpb_fragment', targets: [{ format: FORMAT }] }
    })
    return new WebGpu(device, pipeline, await checked(device, () => upload(device, scene)))
  } catch (error) {
    device.destroy()
    throw error
  }
}
