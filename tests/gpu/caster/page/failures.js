// Bad arguments, a lost device and disposal each give an error that names the cause.
import { memoryInUse, World } from 'rayprobe'
import { GpuCaster } from 'rayprobe/gpu'
import { check, equal, fails, failureOf } from './check.js'
import { casterOf, device, openDevice } from './device.js'
import { fill, raysOf, SHAPES } from './worlds.js'

const world = fill(new World(), [SHAPES.box(), SHAPES.mesh()], 12)
const rays = raysOf(2)

export default {
  async "bad arrays and options get the world's own errors"() {
    const gpu = casterOf(world)
    const changes = [
      { origins: undefined }, { origins: [0, 0] }, { directions: new Float32Array(9) },
      { origins: [0, '1', 0] }, { minDistance: NaN }, { minDistance: [0] }, { maxDistance: '9' },
      { maxDistance: [1, 'far'] }, { mask: 0.5 }, { mask: [1, 2 ** 32] }, { ignoreId: -1 },
      { ignoreId: [1, 2n] }, { ignoreId: new BigUint64Array(2) }, { ignoreId: null }, { origin: 0 }
    ]
    const options = [{ mask: 'all' }, { ignoredIds: [0.5] }, { inside: 'out' }, { cull: 1 }, null]
    const calls = [
      [undefined], [null], ...changes.map((change) => [{ ...rays, ...change }]),
      ...options.map((given) => [rays, given])
    ]
    for (const call of calls) {
      const expected = await failureOf(() => world.castBatch(...call))
      equal(await failureOf(gpu.castBatch(...call)), expected)
      equal(await failureOf(gpu.castAnyBatch(...call)), expected)
    }
  },

  async 'what a shader cannot do is refused'() {
    const gpu = casterOf(world)
    await fails(gpu.castBatch(rays, { predicate: () => true }), /^unsupported: .*predicate/)
    await fails(gpu.castAnyBatch(rays, { inside: 'start' }), /^unsupported: .*not 'start'/)
  },

  async 'a caster needs a device, a world and sound settings'() {
    await fails(() => new GpuCaster(navigator.gpu, world), /device must be a GPUDevice/)
    await fails(() => new GpuCaster(device, {}), /world must be a World or a Snapshot/)
    await fails(() => new GpuCaster(device, world, { raysPerDispatch: 63 }), /64 or more/)
    await fails(() => new GpuCaster(device, world, { rays: 64 }), /no option "rays"/)
    const gone = new World()
    const gpu = casterOf(gone)
    gone.dispose()
    await fails(gpu.castBatch(rays), /^disposed: the world/)
  },

  async 'a lost device rejects the pending calls and the later ones'() {
    const doomed = await openDevice()
    const gpu = new GpuCaster(doomed, world)
    const target = doomed.createBuffer({ size: 8, usage: GPUBufferUsage.STORAGE })
    const cast = (caster) => [caster.castAnyBatch(rays), caster.castAnyToBuffer(rays, {}, target)]
    const lost = (call) => fails(call, /^device-lost: the GPU device was lost \(.+\); request/)
    await Promise.all(cast(gpu))
    const pending = cast(gpu)
    doomed.destroy()
    await Promise.all([...pending, ...cast(gpu)].map(lost))
    await Promise.all([gpu.castBatch(rays), ...cast(new GpuCaster(doomed, world))].map(lost))
    gpu.dispose()
  },

  async 'disposing rejects the pending calls and the later ones, and frees the memory'() {
    const gpu = new GpuCaster(device, world)
    await gpu.castBatch(rays)
    const [pending, held] = [gpu.castBatch(rays), memoryInUse()]
    gpu[Symbol.dispose]()
    gpu.dispose()
    check(gpu.isDisposed && memoryInUse() < held - 32_768, 'the packed world is still held')
    await fails(pending, /^disposed: the GPU caster/)
    await fails(gpu.castAnyBatch(rays), /^disposed: the GPU caster/)
    check((await casterOf(world).castBatch(raysOf(500))).hitCount > 20, 'the device is spoiled')
  }
}
