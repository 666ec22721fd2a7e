// Races the compute path against the CPU's batch: arrays of rays in, and a HitBatch out.
import { Shape, World } from 'rayprobe'
import { GpuCaster } from 'rayprobe/gpu'
import { race } from './race.js'
import { workloads } from './rays.js'

export async function raceCompute(geometry) {
  const adapter = await navigator.gpu?.requestAdapter()
  if (!adapter) return { title: 'no WebGPU adapter', rows: {} }
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info
  const side = isFallbackAdapter ? 256 : 1024
  const world = new World()
  const mesh = { vertices: geometry.attributes.position.array, indices: geometry.index.array }
  world.add({ id: 1, shape: Shape.mesh(mesh) })
  const device = await adapter.requestDevice()
  const gpu = new GpuCaster(device, world)

  const rows = {}
  for (const [name, rays] of Object.entries(workloads(geometry, side))) {
    let onGpu, onCpu
    const sides = {
      compute: async () => (onGpu = await gpu.castBatch(rays, {}, onGpu)).distances,
      'one core': () => (onCpu = world.castBatch(rays, {}, onCpu)).distances
    }
    rows[name] = await race(sides, side * side)
  }
  device.destroy()
  return { title: `WGSL on ${[vendor, architecture, description].join(' ').trim()}`, rows }
}
