// The browser's side of webgpu.js: makes the pipelines, and draws. Bytes come and go as base64.

let device
let passes // By draw_kind.

async function compile(code) {
  const module = device.createShaderModule({ code })
  const { messages } = await module.getCompilationInfo()
  if (messages.length > 0) {
    throw new Error(messages.map(({ lineNum, message }) => `${lineNum}: ${message}`).join('\n'))
  }
  return module
}

globalThis.openDevice = async ({ query, trace, rays }) => {
  const adapter = await navigator.gpu.requestAdapter()
  if (!adapter) throw new Error('Chromium has no WebGPU adapter')
  device = await adapter.requestDevice()
  const tracer = await compile(query + trace)
  const passOf = async (module, entryPoint, format, pixelBytes) => ({
    format,
    pixelBytes,
    pipeline: await device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module: tracer, entryPoint: 'rpb_vertex' },
      fragment: { module, entryPoint, targets: [{ format }] }
    })
  })
  passes = [
    await passOf(tracer, 'rpb_fragment', 'rgba8unorm', 4),
    await passOf(tracer, 'rpb_fragment', 'rgba32float', 16),
    await passOf(await compile(query + rays), 'answer', 'rgba32float', 16)
  ]
  return `${adapter.info.vendor} ${adapter.info.architecture}`
}

function storageEntry(base64, binding) {
  const text = atob(base64)
  const usage = GPUBufferUsage.STORAGE
  const buffer = device.createBuffer({ size: text.length, usage, mappedAtCreation: true })
  const bytes = new Uint8Array(buffer.getMappedRange())
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i)
  buffer.unmap()
  return { binding, resource: { buffer } }
}

globalThis.draw = async ({ kind, width, height, buffers }) => {
  device.pushErrorScope('validation')
  const { pipeline, format, pixelBytes } = passes[kind]
  const size = [width, height]
  const bytesPerRow = width * pixelBytes
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC
  const texture = device.createTexture({ size, format, usage })
  const output = device.createBuffer({
    size: bytesPerRow * height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ
  })

  const encoder = device.createCommandEncoder()
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }]
  })
  const layout = pipeline.getBindGroupLayout(0)
  pass.setPipeline(pipeline)
  pass.setBindGroup(0, device.createBindGroup({ layout, entries: buffers.map(storageEntry) }))
  pass.draw(3)
  pass.end()
  encoder.copyTextureToBuffer({ texture }, { buffer: output, bytesPerRow }, size)
  device.queue.submit([encoder.finish()])

  const error = await device.popErrorScope()
  if (error) throw new Error(error.message)
  await output.mapAsync(GPUMapMode.READ)
  const bytes = new Uint8Array(output.getMappedRange())
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
}
