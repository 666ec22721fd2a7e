// Whether points are inside meshes, and their signed distances.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Shape, World } from 'rayprobe'
import { assertNear, assertRefused, owned } from './support/checks.js'

/** |x| + |y| + |z| <= 2. */
function octahedron(t) {
  const world = owned(t, new World())
  const vertices = [2, 0, 0, -2, 0, 0, 0, 2, 0, 0, -2, 0, 0, 0, 2, 0, 0, -2]
  const indices = [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5]
  world.add({ id: 1, shape: owned(t, Shape.mesh({ vertices, indices })) })
  return world
}

test('a closed mesh holds its inside and its surface', (t) => {
  const world = octahedron(t)
  assert.equal(world.contains([0, 0, 0]), true)
  assert.equal(world.contains([1, 1, 0]), true)
  assert.equal(world.contains([1, 1, 1]), false)
  assert.equal(world.contains([0, 0, 0], { ignoredIds: [1] }), false)
  assertNear([world.signedDistance([0, 0, 0])], [-2 / Math.sqrt(3)])
  assert.equal(world.signedDistance([5, 0, 0]), 3)
  assert.equal(world.signedDistance([5, 0, 0], { mask: 0 }), Infinity)
})

test('batches of points answer as single calls do, and reuse an array that fits', (t) => {
  const world = octahedron(t)
  const count = 1500
  const points = Float32Array.from({ length: 3 * count }, (_, i) => Math.round(2 * Math.sin(i * i)))
  const options = { predicate: (id, part, index) => index !== 1200 }
  const inside = world.containsBatch(points, options)
  const distances = world.signedDistanceBatch(points, options)
  for (let i = 0; i < count; i++) {
    const point = points.subarray(3 * i, 3 * i + 3)
    const holds = i !== 1200 && point.reduce((sum, x) => sum + Math.abs(x), 0) <= 2
    assert.equal(inside[i], Number(holds))
    assert.equal(distances[i], i === 1200 ? Infinity : world.signedDistance(point))
  }
  assert.equal(world.containsBatch(points, {}, inside), inside)
  assert.equal(world.signedDistanceBatch(points, {}, distances), distances)
  assert.equal(world.containsBatch([], {}, inside).length, 0)
  assertRefused(() => world.containsBatch([0, 0, 0, 1, NaN, 1]), 'not-finite', /point 1/)
  assertRefused(() => world.signedDistance([0, NaN, 0]), 'not-finite')
})
