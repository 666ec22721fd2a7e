// Masks, ignored ids, ranges and sides choose among the hits as they do on the CPU.
import { HitFlag, World } from 'rayprobe'
import { seeded } from 'support/random.js'
import { agree, check, equal, identical } from './check.js'
import { casterOf } from './device.js'
import { everyShape, fill, mixedWorld, raysOf, reals } from './worlds.js'

const COUNT = 4096
const world = mixedWorld()
const gpu = casterOf(world)
const rays = raysOf(COUNT)

export default {
  async "a collider must be in the ray's mask and in the call's"() {
    const random = seeded(6)
    const masks = Array.from({ length: COUNT }, () => random.below(2 ** 32) | 0)
    for (const mask of [1 << 31, 0x8001, masks, Uint32Array.from(masks)]) {
      await agree(gpu, world, { ...rays, mask })
    }
    await agree(gpu, world, { ...rays, mask: Int32Array.from(masks) }, { mask: 0x80010002 })
    equal((await gpu.castBatch({ ...rays, mask: 0 })).hitCount, 0)
  },

  async 'a ray passes through every part of the id that it ignores'() {
    const { ids } = world.castBatch(rays)
    for (const ignoreId of [0, 25, 1000, ids, Uint32Array.from(ids)]) {
      await agree(gpu, world, { ...rays, ignoreId })
    }
    const big = fill(World.withBigIds(), everyShape(), 78, (n) => 2n ** 64n - 5n ** BigInt(n))
    const bigIds = big.castBatch(rays).ids
    for (const ignoreId of [2n ** 64n - 1n, bigIds, [...bigIds]]) {
      await agree(casterOf(big), big, { ...rays, ignoreId })
    }
    const wide = fill(new World(), everyShape(), 78, (n) => 2 ** 53 - 4 ** n)
    await agree(casterOf(wide), wide, { ...rays, ignoreId: wide.castBatch(rays).ids })
  },

  async 'ignoredIds hide colliders from their own call alone'() {
    const ignoredIds = [25, 0, 3, 3, 11, 12, 999]
    const before = gpu.castBatch(rays)
    const hiding = agree(gpu, world, { ...rays, ignoreId: 5 }, { ignoredIds })
    const after = gpu.castBatch(rays)
    identical(await after, await before)
    const hidden = (ids) => ids.filter((id) => id > 0 && ignoredIds.includes(id)).length
    check(hidden((await before).ids) > 100, 'few rays hit those ids anyway')
    equal(hidden((await hiding).hits.ids), 0)
  },

  async 'ranges are in world units, for all the rays or for each'() {
    const random = seeded(7)
    const minDistance = reals(random, COUNT, 0, 6)
    const maxDistance = minDistance.map((min, i) => (i % 4 ? min + random.real(0, 5) : Infinity))
    await agree(gpu, world, { ...rays, minDistance: 2, maxDistance: 7 })
    await agree(gpu, world, { ...rays, minDistance, maxDistance })
    await agree(gpu, world, { ...rays, minDistance: [...minDistance] }, { inside: 'exit' })
  },

  async "a range that ends at a hit's own distance keeps it"() {
    const hits = await gpu.castBatch(rays)
    identical(await gpu.castBatch({ ...rays, maxDistance: hits.distances }), hits)
    const maxDistance = hits.distances.map((distance) => distance * (1 - 2 ** -20))
    equal((await gpu.castBatch({ ...rays, maxDistance })).hitCount, 0)
  },

  async 'cullBackFaces passes through the backs of surfaces, and not the exits of solids'() {
    const { hits } = await agree(gpu, world, rays, { cullBackFaces: true, inside: 'exit' })
    equal([...new Set(hits.flags)].sort(), [0, HitFlag.miss, HitFlag.inside | HitFlag.exit])
  }
}
