// Cameras and picking, against three.js and by hand.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Camera } from 'rayprobe'
import { PerspectiveCamera, Raycaster, Vector2 } from 'three'
import { assertNear, assertRefused, threeBalls } from './support/checks.js'

const viewport = { width: 200, height: 100 }
const SIDE_ON = { viewport, eye: [-10, 0, 10], target: [0, 0, 10], fovDegrees: 90 }

test('both kinds of camera give the rays of three.js', () => {
  const theirs = new PerspectiveCamera(50, 2, 0.1, 100)
  theirs.position.set(3, 4, 5)
  theirs.lookAt(1, 0, -2)
  theirs.updateMatrixWorld()
  const raycaster = new Raycaster()
  raycaster.setFromCamera(new Vector2(0.5, -0.2), theirs)
  const view = theirs.matrixWorldInverse.elements
  for (const camera of [
    Camera.lookAt({ viewport, eye: theirs.position, target: [1, 0, -2], fovDegrees: 50 }),
    Camera.fromMatrices({ viewport, view, projection: theirs.projectionMatrix.elements })
  ]) {
    const { origin, direction } = camera.ray({ x: 150, y: 60 })
    assertNear(origin, [3, 4, 5])
    assertNear(direction, raycaster.ray.direction.toArray())
    assertNear(camera.toScreen(camera.toWorld([150, 60], 7)), [150, 60, 7], 1e-4)
    assert.equal(camera.toScreen([5, 8, 12]), null)
  }
})

test('a pointer or a rectangle picks what is under it', (t) => {
  const world = threeBalls(t)
  const camera = Camera.lookAt(SIDE_ON)
  assert.equal(world.pick(camera, [100, 50]).distance, 9)
  assert.equal(world.pick(camera, [125, 50]).id, 3)
  assert.equal(world.pick(camera, [125, 50], { mask: 3 }), null)
  const endOn = Camera.lookAt({ viewport, eye: [0, 0, 0], target: [0, 0, 1], viewHeight: 10 })
  assert.equal(world.pickAll(endOn, [100, 50]).length, 3)

  const marquee = { from: [0, 0], to: [100, 100] }
  assert.deepEqual(world.pickMarquee(camera, marquee).map(({ id }) => id), [1, 2])
  const within = world.pickMarquee(camera, { ...marquee, whollyInside: true })
  assert.deepEqual(within, [{ id: 1, part: 0 }])
})

test('a point is dragged on a plane or along an axis', () => {
  const camera = Camera.lookAt(SIDE_ON)
  assertNear(camera.dragOnPlane([125, 25], [0, 0, 10], [1, 0, 0]), [0, 5, 15])
  assertNear(camera.dragAlongAxis([125, 25], [0, 0, 10], [0, 1, 0]), [0, 5, 10])
})

test('a camera that cannot be is refused with the cause', (t) => {
  const lookAt = (change) => () => Camera.lookAt({ ...SIDE_ON, ...change })
  assertRefused(lookAt({ fovDegrees: undefined }), 'argument', /fovDegrees/)
  assertRefused(lookAt({ target: SIDE_ON.eye }), 'zero-direction', /target is at the eye/)
  assertRefused(lookAt({ farDepth: 0 }), 'argument', /farDepth/)
  assertRefused(lookAt({ viewport: { width: 1 } }), 'argument', /viewport.height/)
  assertRefused(() => threeBalls(t).pick(new PerspectiveCamera(), [0, 0]), 'argument', /Camera/)
})
