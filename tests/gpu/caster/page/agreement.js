// A GpuCaster answers as its world does, for every shape and form of batch.
import { HitBatch, HitFlag, Shape, World } from 'rayprobe'
import { seeded } from 'support/random.js'
import { agree, check, equal, identical } from './check.js'
import { casterOf } from './device.js'
import { everyShape, fill, mixedWorld, raysOf, reals, SHAPES } from './worlds.js'

const byShape = Object.entries(SHAPES).map(([name, make]) => [
  `a ${name} is hit as on the CPU, when rotated, stretched, mirrored or sheared`,
  async () => {
    const world = fill(new World(), [make()], 60)
    const gpu = casterOf(world)
    const skipping = await agree(gpu, world, raysOf(8192), undefined, 2000)
    const exiting = await agree(gpu, world, raysOf(8192, 4), { inside: 'exit' }, 2000)
    return `${skipping.figures}; with exits ${exiting.figures}`
  }
])

function ball(world = new World(), id = 7) {
  world.add({ id, shape: Shape.sphere({ radius: 1 }), position: [0, 0, 5] })
  return world
}

export default {
  ...Object.fromEntries(byShape),

  async 'all shapes together are hit as on the CPU'() {
    const world = mixedWorld()
    const { hits, figures } = await agree(casterOf(world), world, raysOf(65536), {}, 30_000)
    check(hits instanceof HitBatch, 'it is no HitBatch')
    check(hits.flags.includes(HitFlag.backFace), 'no back face was hit')
    return figures
  },

  async 'rays may share an origin or a direction, and come in any kind of array'() {
    const world = mixedWorld()
    const gpu = casterOf(world)
    const { origins, directions } = raysOf(3001)
    await agree(gpu, world, { origins: [0.5, 0.25, 1], directions: [...directions] })
    await agree(gpu, world, { origins: Float64Array.from(origins), directions: [0, -3, 0] })
    await agree(gpu, world, { origins: origins.subarray(300), directions: directions.slice(300) })
  },

  async 'a direction may be as short or as long as a float can be'() {
    const lengths = [1e-45, 1e-39, 1e-30, 1, 5, 1e30, 3.4e38]
    const directions = lengths.flatMap((length) => [0, 0, length])
    const hits = await casterOf(ball()).castBatch({ origins: [0, 0, 0], directions })
    equal(hits.distances, lengths.map(() => 4))
  },

  async 'ids keep every bit, as numbers and as bigints'() {
    const numbers = [0, 1, 3, 2 ** 20 + 1, 2 ** 21 + 1, 2 ** 32 - 1, 2 ** 32, 2 ** 52, 2 ** 53 - 1]
    const bigints = [0n, 2n ** 32n + 5n, 2n ** 63n + 1n, 2n ** 64n - 1n]
    for (const [world, ids] of [[new World(), numbers], [World.withBigIds(), bigints]]) {
      const shape = SHAPES.sphere()
      ids.forEach((id, i) => world.add({ id, shape, position: [3 * i, 0, 5] }))
      const rays = { origins: ids.flatMap((_, i) => [3 * i, 0, 0]), directions: [0, 0, 1] }
      const hits = await casterOf(world).castBatch(rays)
      equal(hits.ids, ids)
      equal(hits.ids.constructor.name, world.castBatch(rays).ids.constructor.name)
    }
    const world = fill(World.withBigIds(), everyShape(), 78, (n) => 2n ** 64n - 3n ** BigInt(n))
    await agree(casterOf(world), world, raysOf(2048))
  },

  async 'equal distances go to the lower id, then part'() {
    const [world, shape] = [new World(), SHAPES.box()]
    for (const [id, part] of [[9, 0], [4, 6], [4, 2], [5, 0]]) world.add({ id, part, shape })
    const rays = { origins: [0, 0, 9], directions: [0, 0, -1] }
    const { id, part } = (await casterOf(world).castBatch(rays)).get(0)
    equal([id, part], [4, 2])
  },

  async 'an invalid ray misses, and spoils no other'() {
    const changes = [
      {}, { origins: [NaN, 0, 0] }, { origins: [0, 0, -Infinity] }, { directions: [0, 0, 0] },
      { directions: [0, NaN, 1] }, { directions: [0, 0, Infinity] }, { minDistance: -1 },
      { minDistance: NaN }, { minDistance: Infinity }, { maxDistance: NaN },
      { maxDistance: -Infinity }, { minDistance: 5, maxDistance: 4.5 }, {}
    ]
    const good = { origins: [0, 0, 0], directions: [0, 0, 1], minDistance: 0, maxDistance: 9 }
    const rays = Object.fromEntries(
      Object.keys(good).map((name) => [name, changes.flatMap((ray) => ray[name] ?? good[name])])
    )
    const gpu = casterOf(ball())
    const expected = changes.map((ray) => Number(Object.keys(ray).length === 0))
    equal(await gpu.castAnyBatch(rays, { inside: 'exit' }), expected)
    const hits = await gpu.castBatch(rays, { inside: 'exit' })
    equal(hits.distances, expected.map((isHit) => (isHit ? 4 : Infinity)))
  },

  async 'an empty world gives misses, and an empty batch nothing'() {
    const world = new World()
    const gpu = casterOf(world)
    identical(await gpu.castBatch(raysOf(70), { ignoredIds: [1] }), world.castBatch(raysOf(70)))
    equal((await gpu.castBatch(raysOf(0))).length, 0)
    equal((await gpu.castAnyBatch({ origins: [0, 0, 0], directions: [] })).length, 0)
  },

  async 'an earlier result of the right length is filled again, whatever it held'() {
    const world = mixedWorld()
    const gpu = casterOf(world)
    const rays = raysOf(500)
    const old = world.findClosestBatch(reals(seeded(5), 1500, -6, 6))
    old.joints.fill(3)
    check(old.depths.some((depth) => depth > 0), 'no depth is set')
    check((await gpu.castBatch(rays, undefined, old)) === old, 'the hits are new')
    identical(old, await gpu.castBatch(rays))
    check((await gpu.castBatch(raysOf(499), undefined, old)) !== old, 'a longer batch was used')

    const blocked = new Uint8Array(501).fill(9).subarray(1)
    check((await gpu.castAnyBatch(rays, undefined, blocked)) === blocked, 'the bytes are new')
    equal(blocked, old.flags.map((flags) => flags !== HitFlag.miss))
  }
}
