// Rays may come from a GPU buffer and hits stay in one, laid out as the manual says.
import { HIT_BYTES, RAY_BYTES } from 'rayprobe/gpu'
import { seeded } from 'support/random.js'
import { check, equal, fails, identical } from './check.js'
import { casterOf, device } from './device.js'
import { mixedWorld, raysOf, reals } from './worlds.js'

const { COPY_DST, COPY_SRC, MAP_READ, STORAGE } = GPUBufferUsage
const COUNT = 1001
const world = mixedWorld()
const gpu = casterOf(world, { raysPerDispatch: 256 })
const minDistance = reals(seeded(12), COUNT, 0, 2)
const maxDistance = minDistance.map((min, i) => (i % 2 ? min + 6 : Infinity))
const filters = { mask: ~2, ignoreId: Uint32Array.from({ length: COUNT }, (_, i) => i % 26) }
const rays = { ...raysOf(COUNT), minDistance, maxDistance, ...filters }

const storage = (size) => device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST })

function rayBuffer() {
  const floats = new Float32Array(8 * COUNT)
  for (let i = 0; i < COUNT; i++) {
    const own = (vectors) => vectors.slice(3 * i, 3 * i + 3)
    const ray = [...own(rays.origins), minDistance[i], ...own(rays.directions), maxDistance[i]]
    floats.set(ray, 8 * i)
  }
  const buffer = storage(RAY_BYTES * COUNT)
  device.queue.writeBuffer(buffer, 0, floats)
  return { buffer, count: COUNT, ...filters }
}

/** What it holds once the work that is queued by now has ended. */
async function contentsOf(buffer) {
  const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST })
  const encoder = device.createCommandEncoder()
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size)
  device.queue.submit([encoder.finish()])
  await copy.mapAsync(GPUMapMode.READ)
  return copy.getMappedRange()
}

export default {
  async 'rays in a buffer get the answers of the same rays in arrays'() {
    identical(await gpu.castBatch(rayBuffer()), await gpu.castBatch(rays))
    equal(await gpu.castAnyBatch(rayBuffer()), await gpu.castAnyBatch(rays))
  },

  async 'hits left in a buffer are there for the next submission, with no wait'() {
    const hits = await gpu.castBatch(rays, { inside: 'exit' })
    check(hits.hitCount > 300 && hits.hitCount < 900, `${hits.hitCount} rays hit`)
    for (const source of [rays, rayBuffer()]) {
      const target = storage(HIT_BYTES * (COUNT + 1))
      device.queue.writeBuffer(target, HIT_BYTES * COUNT, new Uint32Array(16).fill(77))
      const casting = gpu.castToBuffer(source, { inside: 'exit' }, target)
      const [bytes] = await Promise.all([contentsOf(target), casting])
      const [floats, words] = [new Float32Array(bytes), new Uint32Array(bytes)]
      for (let i = 0, at = 0; i < COUNT; i++, at += 16) {
        const own = (name, width = 1) => hits[name].slice(width * i, width * (i + 1))
        equal(floats.slice(at, at + 7), [own('positions', 3), own('distances'), own('normals', 3)])
        equal(words.slice(at + 7, at + 11), [own('flags'), own('ids'), 0, own('parts')])
        equal(words[at + 11] | 0, own('triangles'))
        equal(floats.slice(at + 12, at + 14), own('weights', 2))
      }
      equal(words.slice(16 * COUNT), new Array(16).fill(77))
    }
  },

  async 'whether each ray is blocked can be left in a buffer'() {
    const target = storage(4 * COUNT)
    await gpu.castAnyToBuffer(rayBuffer(), undefined, target)
    equal(new Uint32Array(await contentsOf(target)), await gpu.castAnyBatch(rays))
  },

  async 'a buffer that will not do is refused with the cause'() {
    const source = rayBuffer()
    const plain = device.createBuffer({ size: HIT_BYTES * COUNT, usage: COPY_DST })
    await fails(gpu.castToBuffer(rays, {}, plain), /^argument: the target .* usage STORAGE/)
    await fails(gpu.castToBuffer(rays, {}, storage(64)), /target must be at least 64064 bytes/)
    await fails(gpu.castToBuffer(rays, {}), /the target must be a GPUBuffer, not undefined/)
    await fails(gpu.castAnyToBuffer(source, {}, source.buffer), /cannot be the rays' buffer/)
    await fails(gpu.castBatch({ ...source, count: 1002 }), /buffer must be at least 32064 bytes/)
    await fails(gpu.castBatch({ ...source, count: 5 }), /ignoreId must be .* an array of 5/)
    await fails(gpu.castBatch({ ...source, maxDistance: 5 }), /no option "maxDistance"/)
  },

  async 'what the device refuses rejects that call alone'() {
    const [target, expected] = [storage(HIT_BYTES * COUNT), await gpu.castBatch(rays)]
    target.destroy()
    const refused = gpu.castToBuffer(rays, { ignoredIds: [1, 2, 3] }, target)
    const beside = gpu.castBatch(rays)
    await fails(refused, /^argument: the GPU device refused the cast: .*destroyed/)
    identical(await beside, expected)
    identical(await gpu.castBatch(rays), expected)
  }
}
