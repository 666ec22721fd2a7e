// The triangles in a probe or a lasso. The C tests hold both to brute force.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Camera, Shape, World } from 'rayprobe'
import { assertRefused, owned } from './support/checks.js'

const SIDE = 100
const CELLS = SIDE * SIDE

// One pixel is one cell of the field, with X to the right and Z down.
const ABOVE = { viewport: { width: SIDE, height: SIDE }, target: [50, 0, 50], viewHeight: SIDE }
const camera = Camera.lookAt({ ...ABOVE, eye: [50, 9, 50] })

function flatWorld(t, world = new World(), id = 7) {
  const heights = new Float32Array((SIDE + 1) ** 2)
  world.add({ id, part: 3, shape: owned(t, Shape.heightfield({ heights, columns: SIDE + 1 })) })
  return owned(t, world)
}

const square = (low, high) => [[low, low], [high, low], [high, high], [low, high]]
const cell = (column, row) => [0, 1].map((half) => 2 * (row * SIDE + column) + half)

test('a brush lists the triangles under it in typed arrays', (t) => {
  const world = flatWorld(t)
  const brush = { shape: owned(t, Shape.sphere({ radius: 0.2 })), position: [4.5, 0, 2.5] }
  const expected = {
    ids: Float64Array.of(7, 7),
    parts: Uint32Array.of(3, 3),
    triangles: Uint32Array.from(cell(4, 2))
  }
  assert.deepEqual(world.overlapTriangles(brush), expected)
  assert.deepEqual(owned(t, world.snapshot()).overlapTriangles(brush), expected)
  assert.equal(world.overlapTriangles(brush, { predicate: (id) => id !== 7 }).ids.length, 0)
  assert.equal(world.overlapTriangles(brush, { mask: 2 }).ids.length, 0)
})

test('a long list is whole and in order, with big ids too', (t) => {
  const world = flatWorld(t, World.withBigIds(), 2n ** 63n)
  const { ids, triangles } = world.overlapTriangles(owned(t, Shape.sphere({ radius: 200 })))
  assert.deepEqual(ids, new BigUint64Array(2 * CELLS).fill(2n ** 63n))
  assert.deepEqual(triangles, Uint32Array.from(triangles.keys()))
})

test('a lasso takes what it touches, what it holds, or what it holds the centroid of', (t) => {
  const world = flatWorld(t)
  const points = square(9.6, 11.4)
  const pick = (lasso) => [...world.pickTriangles(camera, { points, ...lasso }).triangles]
  assert.deepEqual(pick({ whollyInside: true }), cell(10, 10))
  assert.equal(pick({ byCentroid: true }).length, 8)
  assert.equal(pick({}).length, 16)
  assert.deepEqual(pick({ points: Float32Array.from(points.flat()) }), pick({}))
  assert.deepEqual(pick({ points: points.map(([x, y]) => ({ x, y })) }), pick({}))
  assert.deepEqual(pick({ points: [] }), [])
})

test('a lasso can leave out the triangles that face away', (t) => {
  const world = flatWorld(t)
  const below = Camera.lookAt({ ...ABOVE, eye: [50, -9, 50] })
  const count = (view, cullBackFaces) =>
    world.pickTriangles(view, { points: square(0, SIDE) }, { cullBackFaces }).ids.length
  assert.equal(count(camera, true), 2 * CELLS)
  assert.equal(count(below, false), 2 * CELLS)
  assert.equal(count(below, true), 0)
})

test('a lasso that makes no sense is refused', (t) => {
  const world = flatWorld(t)
  const pick = (lasso) => () => world.pickTriangles(camera, lasso)
  assertRefused(pick({ points: [1, 2, 3] }), 'argument', /x and y/)
  assertRefused(pick({ points: Float32Array.of(1, NaN) }), 'not-finite')
  assertRefused(pick({ points: [], whollyInside: true, byCentroid: true }), 'argument')
})
