// What a character controller asks, in a corner of one mesh with a step beside it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Boom, History, rayLeaving, Shape, World } from 'rayprobe'
import { ALONG_Z, assertNear, assertRefused, owned, threeBalls } from './support/checks.js'

const DOWN = [0, -1, 0]

/** The floor is y = 0, the wall x = 2, and the step's edge is at x = -2, 0.25 up. */
function room(t) {
  const world = owned(t, new World())
  const vertices = [-9, 0, -9, -9, 0, 9, 2, 0, 9, 2, 0, -9, 2, 9, 9, 2, 9, -9]
  const indices = [0, 1, 2, 0, 2, 3, 3, 2, 4, 3, 4, 5]
  world.add({ id: 1, shape: owned(t, Shape.mesh({ vertices, indices })) })
  world.add({ id: 2, shape: owned(t, Shape.box({ size: [2, 0.5, 9] })), position: [-3, 0, 0] })
  return { world, shape: owned(t, Shape.sphere({ radius: 0.5 })) }
}

test('a corner gives floor and wall, and a gap widens every query', (t) => {
  const { world, shape } = room(t)
  const probe = { shape, position: [1.25, 0.5, 0] }
  assert.equal(world.findContacts(probe).length, 1)
  const [floor, wall] = world.findContacts(probe, 0.5)
  assertNear(floor.normal, [0, 1, 0], 0)
  assertNear(wall.normal, [-1, 0, 0], 0)
  assert.deepEqual([floor.distance, wall.distance], [0, 0.25])

  const fall = { origin: [0, 2, 0], direction: DOWN }
  assert.equal(world.sweep({ shape, gap: 0.25 }, fall).distance, 1.25)
  assert.equal(world.overlapAny({ shape, position: [0, 0.6, 0] }), false)
  assert.equal(world.overlapAny({ shape, position: [0, 0.6, 0], gap: 0.25 }), true)
  assertRefused(() => world.sweep({ shape, gap: -1 }, fall), 'negative-size')
  assertRefused(() => world.findContacts(probe, -1), 'argument', /margin/)
})

test("a step's edge has its tread's normal, and a ray leaves it freely", (t) => {
  const { world, shape } = room(t)
  const fall = { origin: [-1.6, 2, 0], direction: DOWN }
  const hit = world.sweep(shape, fall)
  assertNear(hit.normal, [0.8, 0.6, 0])
  assertNear(world.surfaceNormal(fall, hit), [0, 1, 0], 0)

  for (let i = 1; i < 50; i++) {
    const shot = world.cast({ origin: [0, 3, 0], direction: [1, -1 / i, 0.3] })
    assert.equal(world.cast(rayLeaving(shot, [-1, 1 / i, -0.3])), null)
  }
  assertRefused(() => rayLeaving(hit, [0, 0, 0]), 'zero-direction')
})

test('batches of sweeps and of points answer as single calls do', (t) => {
  const { world, shape } = room(t)
  const count = 1500
  const points = Float32Array.from({ length: 3 * count }, (_, i) => 3 * Math.sin(i * i))
  const options = { predicate: (id, part, index) => index !== 1200 }
  const swept = world.sweepBatch(shape, { origins: points, directions: DOWN }, options)
  const closest = world.findClosestBatch(points, 1, options)
  for (let i = 0; i < count; i++) {
    const origin = points.subarray(3 * i, 3 * i + 3)
    const own = i === 1200 ? { mask: 0 } : {}
    assert.deepEqual(swept.get(i), world.sweep(shape, { origin, direction: DOWN }, own))
    assert.deepEqual(closest.get(i), world.findClosest(origin, 1, own))
  }
  assert.ok(swept.depths.some((depth) => depth > 0) && closest.hitCount > 300)
  assertRefused(() => world.findClosestBatch([0, 0, 0, 1, NaN, 1]), 'not-finite', /point 1/)
})

test('a history gives the crossings of its time', (t) => {
  const world = threeBalls(t)
  const history = owned(t, new History(world))
  const then = world.castThrough(ALONG_Z)
  history.record(1)
  world.remove(2)
  history.record(2)
  assert.deepEqual(history.castThrough(1, ALONG_Z), then)
  assert.equal(history.castThrough(2, ALONG_Z).length, then.length - 2)
  assertRefused(() => history.castThrough(3, ALONG_Z), 'time')
})

test('the boom rises at a wall, and says when it is inside', (t) => {
  const { world } = room(t)
  const holder = { id: 9, center: [1.6, 0.9, 0], up: [0, 1, 0], radius: 0.4, height: 1 }
  const pose = owned(t, new Boom()).place(world, holder, [-1, 0, 0])
  assert.ok(!pose.isInsideHolder && pose.eye.y > 1.9)
  assert.ok(owned(t, new Boom({ distance: 0 })).place(world, holder, [-1, 0, 0]).isInsideHolder)
})
