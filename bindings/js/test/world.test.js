// Shapes, edits and single queries, against answers worked out by hand.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { clipToBounds, clipToBox, Shape, World } from 'rayprobe'
import { ALONG_Z, assertNear, assertRefused, owned, threeBalls } from './support/checks.js'

const SQUARE = { vertices: [0, 0, 4, 2, 0, 4, 2, 2, 4, 0, 2, 4], indices: [0, 1, 2, 0, 2, 3] }
const idsOf = (hits) => hits.map((hit) => hit.id)

test('a hit on a mesh has its triangle, weights and side', (t) => {
  const world = owned(t, new World())
  world.add({ id: 9, part: 4, shape: owned(t, Shape.mesh(SQUARE)) })
  const ray = { origin: { x: 0.5, y: 1.5, z: 0 }, direction: Float32Array.of(0, 0, 8) }
  const { normal, ...hit } = world.cast(ray)
  assertNear(normal, [0, 0, -1], 0)
  assert.deepEqual(hit, {
    id: 9, part: 4, distance: 4, position: { x: 0.5, y: 1.5, z: 4 }, triangle: 1, u: 0.25, v: 0.5,
    joint: -1, depth: 0, isBackFace: true, isInside: false, isExit: false, isOverlap: false
  })
  assert.equal(world.cast(ray, { cullBackFaces: true }), null)
})

test('masks, ranges, ignored ids and predicates leave colliders out', (t) => {
  const world = threeBalls(t)
  assert.deepEqual(idsOf(world.castAll(ALONG_Z)), [1, 2, 3])
  assert.deepEqual(idsOf(world.castAll({ ...ALONG_Z, mask: ~2 })), [1, 3])
  assert.deepEqual(idsOf(world.castAll({ ...ALONG_Z, mask: 3 }, { mask: 6 })), [2])
  assert.deepEqual(idsOf(world.castAll({ ...ALONG_Z, minDistance: 7, maxDistance: 9 })), [2])
  assert.deepEqual(idsOf(world.castAll({ ...ALONG_Z, ignoreId: 1 }, { ignoredIds: [3] })), [2])
  assert.equal(world.cast(ALONG_Z, { predicate: (id) => id > 2 }).distance, 14)
  assert.equal(world.castAny({ ...ALONG_Z, maxDistance: 4 }), true)
  assert.equal(world.castAny({ ...ALONG_Z, maxDistance: 3.9 }), false)
})

test('a ray from inside a solid follows the rule that it is given', (t) => {
  const world = threeBalls(t)
  const ray = { ...ALONG_Z, origin: [0, 0, 5] }
  assert.equal(world.cast(ray).id, 2)
  assert.equal(world.cast(ray, { inside: 'start' }).isInside, true)
  const exit = world.cast(ray, { inside: 'exit' })
  assert.deepEqual([exit.distance, exit.isExit], [1, true])
})

test('a list longer than the first guess is returned whole', (t) => {
  const world = owned(t, new World())
  const shape = owned(t, Shape.box({ size: [1, 1, 1] }))
  const ids = Array.from({ length: 6000 }, (_, id) => id)
  world.addBatch(ids.map((id) => ({ id, shape, position: [0, 0, 2 + 2 * id] })))
  assert.deepEqual(idsOf(world.castAll(ALONG_Z)), ids)
  assert.deepEqual(idsOf(world.keys()), ids)
  assert.equal(world.castThrough(ALONG_Z).length, 12000)
})

test('queries with a volume or a point', (t) => {
  const world = threeBalls(t)
  const shape = owned(t, Shape.sphere({ radius: 0.5 }))
  assertNear(world.sweep(shape, ALONG_Z).distance, 3.5, 1e-3)
  const [sunk, ...others] = world.overlap({ shape, position: [0, 0, 9] })
  assert.deepEqual([sunk.id, sunk.isOverlap, others], [2, true, []])
  assertNear(sunk.depth, 0.5, 1e-3)
  assert.deepEqual(world.overlap({ shape, position: [0, 0, 9] }, { mask: 1 }), [])
  const fromWithin = { ...ALONG_Z, origin: [0, 0, 5] }
  assert.equal(world.sweep(shape, fromWithin, { skipOverlaps: true }).id, 2)
  assert.deepEqual(world.findContaining([0, 0.5, 15]), [{ id: 3, part: 0 }])
  assertNear(world.findClosest([0, 3, 10]).position, [0, 1, 10])
  assert.equal(world.findClosest([0, 3, 10], 1.9), null)
})

test('a ray is clipped to a box with no world', () => {
  const { enter, leave } = clipToBounds(ALONG_Z, { min: [-1, -1, 2], max: [1, 1, 5] })
  assert.deepEqual([enter.distance, leave.distance, leave.isExit], [2, 5, true])
  const box = { size: [2, 2, 2], position: [0, 0, 9], scale: 3 }
  assert.equal(clipToBox(ALONG_Z, box).leave.distance, 12)
  assert.equal(clipToBox({ ...ALONG_Z, maxDistance: 5 }, box), null)
})

test('each edit is seen by the next query, and none by a snapshot', (t) => {
  const world = threeBalls(t)
  const before = owned(t, world.snapshot())
  world.move(1, { position: [0, 0, 30], scale: 2 })
  world.setLayers({ id: 2 }, 8)
  world.setShape(3, owned(t, Shape.box({ size: [1, 1, 4] })))
  assert.deepEqual(world.castAll(ALONG_Z).map((hit) => hit.distance), [9, 13, 28])
  assert.equal(world.get(2).layers, 8)
  assert.deepEqual([...world.get(1).matrix], [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 30, 1])
  assert.equal(owned(t, world.getShape(3)).info.type, 'box')

  world.add({ id: 1, part: 1, shape: owned(t, world.getShape(1)) })
  world.remove(world.cast(ALONG_Z))
  world.optimize()
  assert.deepEqual([world.size, world.has(2), world.has({ id: 1, part: 1 })], [3, false, true])
  world.removeId(1)
  world.removeBatch([3])
  assert.equal(world.size, 0)
  world.dispose()
  assert.deepEqual(before.castAll(ALONG_Z).map((hit) => hit.distance), [4, 9, 14])
})

test('every way to give a transform comes to the same matrix', (t) => {
  const world = threeBalls(t)
  const [position, rotation, scale] = [[1, 2, 3], [0, 0, 1, 1], [2, 3, 4]]
  const matrix = [0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1]
  const short = matrix.filter((_, i) => i % 4 !== 3)
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
  const ids = [1, 2]
  for (const move of [
    () => world.move(2, { position, rotation, scale }),
    () => world.teleport(2, { position, rotation: { x: 0, y: 0, z: 1, w: 1 }, scale }),
    () => world.move(2, { matrix }),
    () => world.move(2, { matrix: short }),
    () => world.moveBatch({ ids, matrices: [...identity, ...matrix] }),
    () => world.moveBatch({ ids, parts: [0, 0], matrices: [...short.map(() => 1), ...short] }),
    () => {
      const [positions, scales] = [[0, 0, 0, ...position], [1, 1, 1, ...scale]]
      world.moveBatch({ ids, positions, rotations: [0, 0, 0, 1, ...rotation], scales })
    }
  ]) {
    world.move(2, {})
    assertNear(world.get(2).matrix, identity, 0)
    move()
    assertNear(world.get(2).matrix, matrix, 1e-6)
  }
})

test('a batch gives the bits of single moves, and can keep what it leaves out', (t) => {
  const [world, twin] = [threeBalls(t), threeBalls(t)]
  const ids = Uint32Array.of(3, 1, 2)
  const wave = (length, by) => Float64Array.from({ length }, (_, i) => Math.sin(by * (i + 1)))
  const slice = (values, i) => values.slice((values.length / 3) * i, (values.length / 3) * (i + 1))
  const scales = wave(9, 3)
  const assertMoved = (positions, rotations) => {
    ids.forEach((id, i) => {
      const [position, rotation, scale] = [positions, rotations, scales].map((v) => slice(v, i))
      twin.move(id, { position, rotation, scale })
      assert.deepEqual(world.get(id).matrix, twin.get(id).matrix)
    })
  }
  world.moveBatch({ ids, positions: wave(9, 1), rotations: wave(12, 2), scales })
  assertMoved(wave(9, 1), wave(12, 2))
  world.moveBatch({ ids, positions: wave(9, 4), rotations: wave(12, 5), keep: true })
  assertMoved(wave(9, 4), wave(12, 5))
  world.moveBatch({ ids, positions: [...wave(9, 6)], keep: true })
  assertMoved(wave(9, 6), wave(12, 5))

  world.moveBatch({ ids, scales })
  assertMoved(new Float32Array(9), [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1])
  world.moveBatch({ ids: [], positions: [] })

  world.move(2, { scale: [-1, 1, 1] })
  const poses = { ids, positions: wave(9, 1), rotations: wave(12, 2) }
  const tilted = Array.from({ length: 48 }, (_, i) => (i % 16 === 15 || i === 35 ? 1 : 0))
  for (const [moves, code, message] of [
    [{ ...poses, keep: true }, 'no-scale', /mirrored or sheared/],
    [{ ids, scales, keep: true }, 'argument', /with keep, moves need positions/],
    [{ ...poses, rotations: wave(12, 2).fill(0, 4, 8) }, 'argument', /moves\[1\].*all zeros/],
    [{ ...poses, positions: [...wave(8, 1), '1'] }, 'argument', /moves\[2\].*a number/],
    [{ ...poses, positions: wave(9, 1).fill(1e39, 3) }, 'not-finite', /moves\[1\]/],
    [{ ids, matrices: tilted }, 'argument', /moves\[2\].*affine/]
  ]) {
    assertRefused(() => world.moveBatch(moves), code, message)
    assert.deepEqual(world.get(3).matrix, twin.get(3).matrix)
  }
})

test('ids keep every bit', (t) => {
  const shape = owned(t, Shape.sphere({ radius: 1 }))
  const worlds = [[new World(), 2 ** 53 - 1], [World.withBigIds(), 2n ** 64n - 2n]]
  for (const [world, id] of worlds) {
    owned(t, world).add({ id, part: 2 ** 32 - 1, shape, position: [0, 0, 5] })
    const predicate = (seen, part) => seen === id && part === 2 ** 32 - 1
    assert.equal(world.cast(ALONG_Z, { predicate }).id, id)
    assert.equal(world.castBatch({ origins: [0, 0, 0], directions: [0, 0, 1] }).ids[0], id)
    assert.equal(world.cast({ ...ALONG_Z, ignoreId: id }), null)
    world.removeId(id)
    assert.equal(world.size, 0)
  }
})

test('a shape gives back what it was made from', (t) => {
  const cone = owned(t, Shape.cylinder({ radiusTop: 1, radiusBottom: 2, height: 6 }))
  const { memory, ...info } = cone.info
  assert.ok(memory > 0)
  assert.deepEqual(info, {
    type: 'cylinder', bounds: { min: { x: -2, y: -3, z: -2 }, max: { x: 2, y: 3, z: 2 } },
    radiusTop: 1, radiusBottom: 2, height: 6, triangleCount: 0
  })
  assertNear(cone.getSupport([1, 0, 0]), [2, -3, 0])

  const interleaved = Float32Array.of(0, 0, 1, NaN, 2, 0, 1, NaN, 0, 2, 1)
  const mesh = owned(t, Shape.mesh({ vertices: interleaved, stride: 4 }))
  assert.deepEqual([...mesh.getTriangles()], [0, 0, 1, 2, 0, 1, 0, 2, 1])
  const posed = owned(t, mesh.refit({ ...SQUARE, indices: Uint16Array.of(0, 2, 3) }))
  assert.deepEqual([...posed.getTriangles()], [0, 0, 4, 2, 2, 4, 0, 2, 4])
  assert.equal(owned(t, Shape.mesh({ ...SQUARE, indices: [] })).info.triangleCount, 0)
})

test('a shape can be given by its support function', (t) => {
  const world = owned(t, new World())
  const shape = Shape.convex({ support: ({ x, y, z }) => [2 * x, 2 * y, 2 * z] })
  world.add({ id: 1, shape, position: [0, 0, 5] })
  shape.dispose()
  assertNear(world.cast(ALONG_Z).distance, 3, 1e-3)
})

test('bad input is refused with its cause, and changes nothing', (t) => {
  const world = threeBalls(t)
  const shape = owned(t, Shape.sphere({ radius: 1 }))
  const mesh = owned(t, Shape.mesh(SQUARE))
  const byRows = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
  const moves = { ids: [1, 2], positions: [9, 9, 9, 9, 9, 9] }
  const before = world.castAll(ALONG_Z)
  for (const [work, code, message] of [
    [() => Shape.sphere({ radius: -1 }), 'negative-size', /the sphere: .*negative/],
    [() => Shape.sphere({}), 'argument', /radius must be a number, not undefined/],
    [() => Shape.sphere(1), 'argument', /must be an object, not 1/],
    [() => Shape.capsule({ radius: 1, length: 2 }), 'argument', /no option "length"; .* height/],
    [() => Shape.box({ size: [1, 2] }), 'argument', /size must be .*, not an array of 2/],
    [() => Shape.mesh({ ...SQUARE, indices: [0, 1, 4] }), 'index', /vertex.* does not exist/],
    [() => Shape.mesh({ ...SQUARE, indices: [0, 1, -1] }), 'argument', /an index must be/],
    [() => Shape.mesh({ ...SQUARE, indices: [0, 1] }), 'argument', /there are 2 indices/],
    [() => Shape.mesh({ vertices: [[0, 0, 0], [1, 0, 0], [0, 1, 0]] }), 'argument', /a number/],
    [() => Shape.hull({ points: [0, 0, NaN] }), 'not-finite', /the hull/],
    [() => shape.refit(SQUARE), 'argument', /only a mesh/],
    [() => world.add({ id: 2, shape }), 'duplicate', /id 2, part 0: .*taken/],
    [() => world.add({ id: -1, shape }), 'argument', /id must be a whole number/],
    [() => world.add({ id: 5n, shape }), 'argument', /withBigIds/],
    [() => world.add({ id: 5, shape: world }), 'argument', /must be a Shape/],
    [() => world.add({ id: 5, shape, position: [1e39, 0, 0] }), 'not-finite', /position/],
    [() => world.addBatch([{ id: 5, shape }, { id: 5, shape }]), 'duplicate', /id 5/],
    [() => world.addBatch([{ id: 5, shape }, { id: 6 }]), 'argument', /colliders\[1\]: shape/],
    [() => world.move(1, [1, 2, 3]), 'argument', /did you mean position/],
    [() => world.move(1, { x: 1, y: 2, z: 3 }), 'argument', /did you mean position/],
    [() => world.move(1, { translation: [1, 2, 3] }), 'argument', /did you mean position/],
    [() => world.add({ id: 5, shape, layer: 2 }), 'argument', /did you mean layers/],
    [() => world.cast({ ...ALONG_Z, max_distance: 1 }), 'argument', /no option "max_distance"/],
    [() => world.move(1, { matrix: byRows }), 'argument', /by columns/],
    [() => world.move(1, { rotation: [0, 0, 0, 0] }), 'argument', /rotation is all zeros/],
    [() => world.moveBatch({ ...moves, ids: [1, 8] }), 'not-found', /id 8, part 0/],
    [() => world.moveBatch({ ...moves, ids: [1] }), 'argument', /positions must be an array of 3/],
    [() => world.moveBatch({ ...moves, scales: [1, 1, 1, 1, NaN, 1] }), 'not-finite', /moves\[1\]/],
    [() => world.removeBatch([1, { id: 2, part: 1 }]), 'not-found', /id 2, part 1/],
    [() => world.get(8), 'not-found', /id 8/],
    [() => world.cast({ ...ALONG_Z, direction: [0, 0, 0] }), 'zero-direction', /the ray/],
    [() => world.cast({ ...ALONG_Z, maxDistance: -1 }), 'range', /minDistance <= maxDistance/],
    [() => world.cast(ALONG_Z, { maxDistance: 3 }), 'argument', /no option "maxDistance"/],
    [() => world.cast(ALONG_Z, { inside: 'hit' }), 'argument', /one of "skip", "start", "exit"/],
    [() => world.sweep(mesh, ALONG_Z), 'argument', /cannot be a mesh/],
    [() => new Shape({ radius: 1 }), 'argument', /not made with `new`/]
  ]) {
    assertRefused(work, code, message)
    assert.deepEqual([world.size, world.castAll(ALONG_Z)], [3, before])
  }
})
