// Each call sees the world as it is when the call is made, and uploads only what has changed.
import { Pose, Shape, World } from 'rayprobe'
import { seeded } from 'support/random.js'
import { agree, check, equal } from './check.js'
import { casterOf, watchedDevice } from './device.js'
import { everyShape, fill, mixedWorld, placeOf, raysOf, SHAPES, skin, torus } from './worlds.js'

const AHEAD = { origins: [0, 0, 0], directions: [0, 0, 1] }

export default {
  async 'it follows moves, adds, removals, layers and new shapes'() {
    const [world, random, shapes] = [mixedWorld(), seeded(10), everyShape()]
    const gpu = casterOf(world)
    const rays = { ...raysOf(2048), mask: 0x80008001 }
    let id = 100
    const edits = [
      (key, i) => world.move(key, placeOf(random, i, 6)),
      (_, i) => world.add({ id: id++, shape: random.pick(shapes), ...placeOf(random, i, 6) }),
      (key) => world.setLayers(key, 2 ** random.pick([0, 1, 31])),
      (key) => world.remove(key),
      (key) => world.setShape(key, random.pick(shapes)),
      () => world.optimize()
    ]
    for (let round = 0; round < 18; round++) {
      for (let i = 0; i < 12; i++) {
        const edit = round < 12 ? edits[round % edits.length] : random.pick(edits)
        edit(random.pick(world.keys()), i)
      }
      await agree(gpu, world, rays, { ignoredIds: [round] })
    }
  },

  async 'it follows a world that grows from nothing, and empties'() {
    const world = new World()
    const gpu = casterOf(world)
    for (const count of [0, 12, 600, 0, 30]) {
      world.removeBatch(world.keys())
      await agree(gpu, fill(world, everyShape(), count), raysOf(1024), {}, Math.min(count, 100))
    }
  },

  async 'it follows the poses of a skin and of a shape on its joint'() {
    const world = new World()
    world.add({ id: 1, shape: skin(), scale: 3 })
    world.add({ id: 1, part: 1, shape: SHAPES.capsule().attach(1, { position: [0, 1, 0] }) })
    const gpu = casterOf(world)
    for (const lean of [0, 0.3, -0.6]) {
      const joints = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, lean, 0, 0, 0, 0, lean, 1, 1, 1, 1]
      world.pose(1, Pose.from({ parents: [-1, 0], joints }), { position: [lean, 0, 0], scale: 3 })
      const { hits } = await agree(gpu, world, raysOf(4096))
      check(hits.parts.includes(1), 'no ray hit the capsule')
    }
  },

  async 'calls in flight each keep the world and the rays of their own moment'() {
    const world = new World()
    world.add({ id: 0, shape: SHAPES.sphere() })
    const gpu = casterOf(world)
    const origins = new Float32Array(3)
    const calls = [0, 1, 2, 3, 4, 5, 6, 7].map((step) => {
      // Each far mesh makes the scene outgrow its buffer.
      const shape = Shape.mesh(torus(8 << step, 4))
      world.add({ id: 100 + step, shape, position: [50, 0, 0] })
      world.move(0, { position: [0, 0, 10 + step] })
      origins[2] = -step
      return gpu.castBatch({ ...AHEAD, origins })
    })
    world.dispose()
    equal((await Promise.all(calls)).map((hits) => hits.distances), [9, 11, 13, 15, 17, 19, 21, 23])
  },

  async 'a snapshot stays as it was'() {
    const world = new World()
    world.add({ id: 0, shape: SHAPES.sphere(), position: [0, 0, 5] })
    const gpu = casterOf(world.snapshot())
    world.remove(0)
    equal((await gpu.castBatch(AHEAD)).distances, [4])
  },

  async 'a still world uploads nothing, and a move a small share'() {
    const world = fill(new World(), [Shape.mesh(torus(64, 32)), SHAPES.capsule()], 1000)
    const { device, seen } = watchedDevice()
    const gpu = casterOf(world, {}, device)
    async function upload() {
      seen.written = {}
      await gpu.castAnyBatch(AHEAD)
      return ['scene', 'keys'].map((name) => seen.written[`rayprobe's ${name}`] ?? 0)
    }
    const [whole, keys] = await upload()
    equal(keys, 16 * 1000)
    const { buffers } = seen
    equal(await upload(), [0, 0])
    world.move(40, { position: [1, 2, 3] })
    const [moved, movedKeys] = await upload()
    check(moved > 0 && moved < whole / 8, `a move wrote ${moved} of ${whole} bytes`)
    equal([movedKeys, seen.buffers], [0, buffers])
    return `a move wrote ${moved} of ${whole} bytes`
  }
}
