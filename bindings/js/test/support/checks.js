// Assertions and small scenes that the library's tests share.
import assert from 'node:assert/strict'
import { RayprobeError, Shape, World } from 'rayprobe'

export const ALONG_Z = { origin: [0, 0, 0], direction: [0, 0, 1] }

export function assertNear(actual, expected, tolerance = 1e-5) {
  const [found, wanted] = [actual, expected].map((value) =>
    typeof value === 'number' ? [value] : Object.values(value)
  )
  const isNear = wanted.every((value, i) => Math.abs(found[i] - value) <= tolerance)
  assert.ok(isNear && found.length === wanted.length, `${found} is not near ${wanted}`)
}

export function assertRefused(work, code, message = /./) {
  assert.throws(work, (error) => {
    assert.ok(error instanceof RayprobeError, error?.stack)
    assert.equal(error.code, code, error.message)
    assert.match(error.message, message)
    return true
  })
}

/** Disposes an object when the test ends. */
export function owned(t, resource) {
  t.after(() => resource.dispose())
  return resource
}

/** Balls of radius 1 along Z at 5, 10 and 15, with ids 1, 2 and 3 on layers 1, 2 and 4. */
export function threeBalls(t) {
  const shape = Shape.sphere({ radius: 1 })
  const world = owned(t, new World())
  for (const id of [1, 2, 3]) {
    world.add({ id, shape, position: [0, 0, 5 * id], layers: 1 << (id - 1) })
  }
  shape.dispose()
  return world
}
