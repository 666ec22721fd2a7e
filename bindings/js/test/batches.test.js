// A batch gives the answers of its rays cast one at a time, now and in the past.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { History, HitFlag, Shape } from 'rayprobe'
import { ALONG_Z, assertNear, assertRefused, owned, threeBalls } from './support/checks.js'
import { seeded } from './support/random.js'
import { batchOf, randomColliders, randomRays, worldOf } from './support/scene.js'

// More than two of the parts that a batch is cast in.
const RAY_COUNT = 2100
const hitsOf = (batch) => Array.from({ length: batch.length }, (_, i) => batch.get(i))

test('a batch agrees with its rays, under a predicate that tells them apart', (t) => {
  const random = seeded(3)
  const world = owned(t, worldOf(randomColliders(random, 200)))
  const rays = randomRays(random, RAY_COUNT)
  const predicate = (id, _part, index) => (id + index) % 5 !== 0
  const alone = (i) => ({ inside: 'exit', predicate: (id, part) => predicate(id, part, i) })
  const options = { inside: 'exit', predicate }

  const closest = rays.map((ray, i) => world.cast(ray, alone(i)))
  const hits = world.castBatch(batchOf(rays), options)
  assert.deepEqual(hitsOf(hits), closest)
  assert.equal(hits.hitCount, closest.filter(Boolean).length)
  assert.ok(hits.hitCount > 500 && hits.hitCount < 2000)
  const blocked = world.castAnyBatch(batchOf(rays), options)
  assert.deepEqual([...blocked], closest.map((hit) => Number(hit !== null)))

  const all = world.castAllBatch(batchOf(rays), options)
  const found = hitsOf(all.hits)
  rays.forEach((ray, i) => {
    assert.deepEqual(found.slice(all.offsets[i], all.offsets[i + 1]), world.castAll(ray, alone(i)))
  })
})

test('one origin or direction serves every ray, and a result can be used again', (t) => {
  const world = threeBalls(t)
  const first = world.castBatch({ origins: [0, 0, 0], directions: [0, 0, 1, 0, 1, 0], mask: 2 })
  assert.deepEqual([...first.distances], [9, Infinity])
  assert.deepEqual([...first.flags], [0, HitFlag.miss])
  const parallel = { origins: [9, 0, 0, 0, 0, 12], directions: [0, 0, 1] }
  assert.equal(world.castBatch(parallel, {}, first), first)
  assert.deepEqual([first.hitCount, ...first.distances], [1, Infinity, 2])

  const none = { origins: [0, 0, 0], directions: [] }
  assert.equal(world.castBatch(none, {}, first).length, 0)
  assert.deepEqual([...world.castAllBatch(none).offsets], [0])
  const crowded = world.castAllBatch({ origins: [0, 0, 0], directions: [0, 0, 1, 0, 0, 2] })
  assert.deepEqual([...crowded.hits.ids], [1, 2, 3, 1, 2, 3])
})

test('a bad ray in a batch is named', (t) => {
  const world = threeBalls(t)
  const directions = new Float32Array(3 * RAY_COUNT).fill(1).fill(0, 3 * 2000, 3 * 2001)
  const rays = { origins: [0, 0, 0], directions }
  for (const method of ['castBatch', 'castAnyBatch', 'castAllBatch']) {
    assertRefused(() => world[method](rays), 'zero-direction', /^ray 2000: /)
    assertRefused(() => world[method]({ ...rays, mask: [1] }), 'argument', /mask .* of 2100/)
    const uneven = { ...rays, origins: [0, 0, 0, 1, 1, 1] }
    assertRefused(() => world[method](uneven), 'argument', /2 origins but 2100 directions/)
  }
})

test('a history answers between its ticks, and says when it cannot', (t) => {
  const world = threeBalls(t)
  const history = owned(t, new History(world, { maxTicks: 3 }))
  assertRefused(() => history.cast(0, ALONG_Z), 'time', /is empty/)
  for (const time of [0, 1, 2, 3]) {
    world.moveBatch({ ids: [1], positions: [0, 0, 2 + time], teleports: [time === 3] })
    history.record(time)
  }
  assertRefused(() => history.record(3), 'time', /later than 3/)
  const { tickCount, oldestTime, newestTime } = history.info
  assert.deepEqual([tickCount, oldestTime, newestTime], [3, 1, 3])
  world.dispose()

  assert.equal(history.cast(1.25, ALONG_Z).distance, 2.25)
  assert.equal(history.cast(2.5, ALONG_Z).distance, 3)
  assert.equal(history.cast(2, { ...ALONG_Z, maxDistance: 1 }), null)
  const probe = owned(t, Shape.sphere({ radius: 0.5 }))
  assertNear(history.sweep(1.5, probe, ALONG_Z).distance, 2, 1e-3)
  const rays = { origins: [0, 0, 0], directions: [0, 0, 1, 0, 0, 1] }
  assert.deepEqual([...history.castBatch([1.5, 3], rays).distances], [2.5, 4])
  assert.deepEqual([...history.castBatch(2, rays).distances], [3, 3])
  assert.deepEqual([...history.castAnyBatch([1, 3], { ...rays, maxDistance: 3 })], [1, 0])
  assertRefused(() => history.castBatch([1, 0.5], rays), 'time', /ray 1: time 0.5 .* from 1 to 3/)
  assertRefused(() => history.snapshot(4), 'time', /time 4 is outside/)

  const then = owned(t, history.snapshot(1.75))
  history.clear()
  assert.equal(history.info.tickCount, 0)
  assert.deepEqual(then.findContaining([0, 0, 2.8]), [{ id: 1, part: 0 }])
})
