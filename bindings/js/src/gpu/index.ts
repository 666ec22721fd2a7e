// rayprobe/gpu: batches of rays on a WebGPU device. Its types name WebGPU's, such as GPUDevice.
export { GpuCaster, type GpuCasterOptions } from './caster.js'
export { HIT_BYTES, RAY_BYTES, type RayBuffer } from './layout.js'
