// Height fields, against three.js's plane of the same heights.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Shape, World } from 'rayprobe'
import { Mesh, PlaneGeometry, Raycaster, Vector3 } from 'three'
import { assertNear, assertRefused, owned } from './support/checks.js'
import { seeded } from './support/random.js'

const down = (x, z) => ({ origin: [x, 100, z], direction: [0, -1, 0] })

function worldOf(t, shape) {
  const world = owned(t, new World())
  world.add({ id: 1, shape: owned(t, shape) })
  return world
}

test('its triangles are those of a PlaneGeometry laid flat, in the same order', (t) => {
  const random = seeded(1)
  const [columns, rows] = [21, 13]
  const heights = Float32Array.from({ length: columns * rows }, () => random.vector(0, 2).x)
  const plane = new PlaneGeometry(40, 6, columns - 1, rows - 1).rotateX(-Math.PI / 2)
  heights.forEach((height, i) => plane.attributes.position.setY(i, height))
  const desc = { heights, columns, spacing: [2, 0.5], first: [-10, -6] }
  const world = worldOf(t, Shape.heightfield(desc))
  for (let i = 0; i < 500; i++) {
    const origin = new Vector3().copy(random.vector(-2, 2)).setY(4)
    const direction = new Vector3().copy(random.vector(-1, 1)).multiply({ x: 3, y: 0, z: 0.2 })
    direction.setY(-1).normalize()
    const [expected] = new Raycaster(origin, direction).intersectObject(new Mesh(plane))
    const hit = world.cast({ origin, direction })
    assert.equal(hit.triangle, expected.faceIndex)
    assertNear(hit.distance, expected.distance, 1e-3)
  }
})

test('16-bit samples are scaled, and holes are missed', (t) => {
  const heights = Uint16Array.of(9, 0, 100, 65535, 0, 100, 7).subarray(1)
  const desc = { heights, columns: 3, heightStep: 0.001, heightOffset: -1 }
  const field = Shape.heightfield({ ...desc, holes: [0, 0, 0, 0, 0, 1] })
  const world = worldOf(t, field)
  assert.equal(field.info.type, 'heightfield')
  const expected = Float32Array.of(-1, -0.9, 64.535, -1, -0.9, NaN)
  assert.deepEqual(field.getHeights({ column: 0, row: 0, columns: 3, rows: 2 }), expected)
  assertNear(world.cast(down(0.5, 0.5)).position.y, -0.95)
  assert.equal(world.cast(down(1.9, 0.9)), null)
})

test('digging makes a new version, and leaves the old', (t) => {
  const field = Shape.heightfield({ heights: new Float32Array(25), columns: 5 })
  const world = worldOf(t, field)
  const pit = { column: 1, row: 2, columns: 2, rows: 1 }
  world.setShape(1, owned(t, field.withHeights(pit, [-3, NaN])))
  assert.equal(world.cast(down(1, 2)).distance, 103)
  assert.equal(world.cast(down(2, 2)), null)
  assert.deepEqual(field.getHeights(pit), Float32Array.of(0, 0))
})

test('bad input names the cause', (t) => {
  const flat = { heights: [0, 0, 0, 0], columns: 2 }
  const refused = (desc, ...cause) => assertRefused(() => Shape.heightfield(desc), ...cause)
  refused({ ...flat, columns: 3 }, 'argument', /rows of 3/)
  refused({ ...flat, heights: [0, 0, 0, null] }, 'argument', /heights\[3\]/)
  refused({ ...flat, heights: [0, 0, 0, Infinity] }, 'not-finite')
  refused({ ...flat, spacing: [1, 0] }, 'argument', /spacing/)
  refused({ ...flat, heightStep: 2 }, 'argument', /Uint16Array/)
  refused({ ...flat, holes: [1] }, 'argument', /holes/)
  refused({ heights: new Float32Array(2 * 8194), columns: 2 }, 'limit', /8193/)
  const field = owned(t, Shape.heightfield(flat))
  const region = { column: 1, row: 1, columns: 2, rows: 1 }
  assertRefused(() => field.getHeights(region), 'argument', /within/)
  assertRefused(() => field.withHeights(region, [0]), 'argument', /2 numbers/)
})
