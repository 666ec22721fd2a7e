// Work is split to fit a device's limits, which changes no answer.
import { Shape, World } from 'rayprobe'
import { seeded } from 'support/random.js'
import { check, equal, fails, identical } from './check.js'
import { casterOf, watchedDevice } from './device.js'
import { fill, raysOf, reals, SHAPES, torus } from './worlds.js'

const COUNT = 5001
const world = fill(new World(), [SHAPES.box(), SHAPES.capsule(), SHAPES.wedge()], 30)
const rays = {
  ...raysOf(COUNT),
  minDistance: 0.5,
  maxDistance: reals(seeded(11), COUNT, 2, 20),
  mask: Uint32Array.from({ length: COUNT }, (_, i) => ~i),
  ignoreId: Uint32Array.from({ length: COUNT }, (_, i) => i % 10)
}

async function checkSplit(limits, settings, parts) {
  const { device, seen } = watchedDevice(limits)
  const [whole, split] = [casterOf(world), casterOf(world, settings, device)]
  identical(await split.castBatch(rays), await whole.castBatch(rays))
  equal(seen.submissions, parts)
  equal(await split.castAnyBatch(rays), await whole.castAnyBatch(rays))
  check(seen.buffer <= device.limits.maxBufferSize, `a buffer has ${seen.buffer} bytes`)
  const most = device.limits.maxStorageBufferBindingSize
  check(seen.binding <= most, `a binding has ${seen.binding} bytes`)
}

export default {
  'a batch is split to fit a binding': () =>
    checkSplit({ maxStorageBufferBindingSize: 70_000 }, {}, Math.ceil(COUNT / 1088)),

  'a batch is split to fit a buffer': () =>
    checkSplit({ maxBufferSize: 65_536 }, {}, Math.ceil(COUNT / 1024)),

  'a batch is split to fit the workgroups of a dispatch': () =>
    checkSplit({ maxComputeWorkgroupsPerDimension: 3 }, {}, Math.ceil(COUNT / 192)),

  'a batch is split as finely as it is asked to be': () =>
    checkSplit({}, { raysPerDispatch: 1000 }, Math.ceil(COUNT / 960)),

  async 'a large batch is split by default'() {
    const { device, seen } = watchedDevice()
    const floor = new World()
    floor.add({ id: 3, shape: Shape.box({ size: [2, 2, 2] }) })
    const origins = new Float32Array(3 * (2 ** 18 + 1)).map((_, i) => (i % 3 === 1 ? 2 + i : 0))
    const hits = await casterOf(floor, {}, device).castBatch({ origins, directions: [0, -1, 0] })
    equal([seen.submissions, hits.hitCount], [2, 2 ** 18 + 1])
    equal(hits.distances.findIndex((distance, i) => distance !== 3 * i + 2), -1)
  },

  async 'a world that is too large is refused with the limit to raise, until it shrinks'() {
    const growing = new World()
    growing.add({ id: 1, shape: SHAPES.sphere(), position: [0, 0, 5] })
    const limits = { maxStorageBufferBindingSize: 60_000 }
    const gpu = casterOf(growing, {}, watchedDevice(limits).device)
    const both = casterOf(growing, {}, watchedDevice({ ...limits, maxBufferSize: 70_000 }).device)
    const ahead = { origins: [0, 0, 0], directions: [0, 0, 1] }
    equal((await gpu.castBatch(ahead)).distances, [4])

    growing.add({ id: 2, shape: Shape.mesh(torus(32, 16)) })
    growing.move(1, { position: [0, 0, 7] })
    await fails(gpu.castBatch(ahead), /^limit: .*raise maxStorageBufferBindingSize \S+ 60000\) in/)
    await fails(both.castAnyBatch(ahead), /BindingSize \(now 60000\) and maxBufferSize \(now 70000/)
    growing.remove(2)
    equal((await gpu.castBatch(ahead)).distances, [6])
  }
}
