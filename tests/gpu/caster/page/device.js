// The devices that the tests cast on, and a record of what a caster asks of one.
import { GpuCaster } from 'rayprobe/gpu'

export async function openDevice() {
  return (await navigator.gpu.requestAdapter()).requestDevice()
}

/** For the tests that leave it as it was. Its compiled shaders carry over between them. */
export const device = await openDevice()

export const casterOf = (world, settings, on = device) => new GpuCaster(on, world, settings)

/** Calls `see(name, ...arguments)` before each method, and has `changes` in place of fields. */
function watched(target, see, changes = {}) {
  return new Proxy(target, {
    get(_, name) {
      if (name in changes) return changes[name]
      if (typeof target[name] !== 'function') return target[name]
      return (...args) => {
        see(name, ...args)
        return target[name](...args)
      }
    }
  })
}

/**
 * The shared device, claiming lower limits than WebGPU lets one ask for. `seen` has the largest
 * buffer and binding so far, the submissions, and the bytes written to buffers of each label.
 */
export function watchedDevice(lowered = {}) {
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupsPerDimension } =
    device.limits
  const limits = {
    maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupsPerDimension, ...lowered
  }
  const seen = { buffer: 0, binding: 0, buffers: 0, submissions: 0, written: {} }
  const queue = watched(device.queue, (name, buffer, _offset, data, first = 0, count) => {
    if (name === 'submit') seen.submissions++
    if (name !== 'writeBuffer') return
    const bytes = data.BYTES_PER_ELEMENT * (count ?? data.length - first)
    seen.written[buffer.label] = (seen.written[buffer.label] ?? 0) + bytes
  })
  function see(name, desc) {
    if (name === 'createBuffer') {
      seen.buffers++
      seen.buffer = Math.max(seen.buffer, desc.size)
    }
    if (name !== 'createBindGroup') return
    const sizes = desc.entries.map(({ resource }) => resource.size ?? resource.buffer.size)
    seen.binding = Math.max(seen.binding, ...sizes)
  }
  return { device: watched(device, see, { limits, queue }), seen }
}
