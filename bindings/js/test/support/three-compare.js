// Compares the adapter's intersections with those of three.js's own Raycaster, field by field.
import assert from 'node:assert/strict'
import * as THREE from 'three'

const { Matrix4, Raycaster, Triangle, Vector3 } = THREE
const EPSILON = 2 ** -23

export const hasBatches = Number(THREE.REVISION) >= 170

export function rayFrom(origin, direction, near, far) {
  return new Raycaster(new Vector3(...origin), new Vector3(...direction).normalize(), near, far)
}

/** Raycaster culls by spheres that go stale, and that are too small under shear. */
export function neverCulled(owner) {
  owner.boundingSphere = new THREE.Sphere(new Vector3(), 1e6)
  return owner
}

function worldTriangle({ object, face, instanceId, batchId }) {
  const part = instanceId ?? batchId
  const matrix = new Matrix4()
  if (part !== undefined) object.getMatrixAt(part, matrix)
  matrix.premultiply(object.matrixWorld)
  const corners = [face.a, face.b, face.c].map((i) =>
    part === undefined
      ? object.getVertexPosition(i, new Vector3())
      : new Vector3().fromBufferAttribute(object.geometry.attributes.position, i)
  )
  const size = Math.max(...corners.map((corner) => corner.length()))
  const reach = new Vector3().setFromMatrixPosition(matrix).length()
  const triangle = new Triangle(...corners.map((corner) => corner.applyMatrix4(matrix)))
  return { triangle, magnitude: reach + size * matrix.getMaxScaleOnAxis() }
}

/**
 * Rounding the ray, the matrix and the vertices to floats moves the ray against the triangle by a
 * few roundings of the magnitudes involved. The hit slides by that over the cosine of incidence,
 * and its weights change by that over the triangle's least height.
 */
function tolerances(hit, { ray }) {
  const { triangle, magnitude } = worldTriangle(hit)
  const { a, b, c } = triangle
  const cosine = Math.abs(triangle.getNormal(new Vector3()).dot(ray.direction))
  const longest = Math.max(a.distanceTo(b), b.distanceTo(c), c.distanceTo(a))
  const length = (4 * EPSILON * (magnitude + ray.origin.length() + hit.distance)) / cosine
  const weight = EPSILON + (length * longest) / (2 * triangle.getArea())
  return { length, weight, weights: triangle.getBarycoord(hit.point, new Vector3()) }
}

/** A hit that only one side has must be that close to an edge, or to an end of the range. */
function grazes(hit, raycaster) {
  const { length, weight, weights } = tolerances(hit, raycaster)
  const toEnd = Math.min(hit.distance - raycaster.near, raycaster.far - hit.distance)
  return Math.abs(Math.min(...weights)) <= weight || Math.abs(toEnd) <= length
}

function assertSame(actual, expected, raycaster) {
  const { length, weight, weights } = tolerances(expected, raycaster)
  const near = (name, a, b, tolerance) => {
    assert.equal(a.constructor, b.constructor, name)
    const error = typeof b === 'number' ? Math.abs(a - b) : a.distanceTo(b)
    assert.ok(error <= tolerance, `${name} is off by ${error}, more than ${tolerance}`)
  }
  // Old versions of three.js have no barycoord, and have uv2 as another name for uv1.
  const fields = new Set([...Object.keys(expected), 'barycoord'].filter((key) => key !== 'uv2'))
  assert.deepEqual(new Set(Object.keys(actual)), fields)
  assert.deepEqual(actual.face, expected.face)
  near('distance', actual.distance, expected.distance, length)
  near('point', actual.point, expected.point, length)
  near('barycoord', actual.barycoord, expected.barycoord ?? weights, 2 * weight)
  for (const name of ['uv', 'uv1', 'normal']) {
    // Each is a sum of three weighted values, none longer than 2.
    if (expected[name]) near(name, actual[name], expected[name], 6 * weight)
  }
}

const nameOf = ({ object, instanceId, batchId, faceIndex, face }) =>
  [object.id, instanceId, batchId, faceIndex, face.a, face.materialIndex].join()

/** Checks `intersect` and `intersectFirst`. Returns the hits, and how many grazes it excused. */
export function compare(scene, root, raycaster) {
  // Raycaster can give NaN for a mesh whose matrix has no inverse.
  const expected = raycaster.intersectObject(root, true).filter((hit) => hit.distance >= 0)
  const hits = scene.intersect(raycaster)
  const unmatched = []
  hits.forEach((hit, i) => {
    assert.ok(i === 0 || hits[i - 1].distance <= hit.distance, 'the nearest come first')
    const at = expected.findIndex((other) => nameOf(other) === nameOf(hit))
    if (at < 0) unmatched.push(hit)
    else assertSame(hit, expected.splice(at, 1)[0], raycaster)
  })
  for (const hit of unmatched) assert.ok(grazes(hit, raycaster), `extra: ${nameOf(hit)}`)
  for (const hit of expected) assert.ok(grazes(hit, raycaster), `missing: ${nameOf(hit)}`)

  const first = scene.intersectFirst(raycaster)
  const flat = (hit) => hit && { ...hit, object: hit.object.id }
  assert.deepEqual(flat(first), flat(hits[0] ?? null))
  return { hits, grazes: unmatched.length + expected.length }
}

/** Checks that a batch of the raycasters' rays gives what `intersectFirst` does for each. */
export function compareBatch(scene, raycasters, options = {}) {
  const batch = scene.intersectBatch({
    origins: raycasters.flatMap(({ ray }) => [...ray.origin]),
    directions: raycasters.flatMap(({ ray }) => [...ray.direction]),
    minDistance: raycasters.map(({ near }) => near),
    maxDistance: raycasters.map(({ far }) => far),
    mask: raycasters.map(({ layers }) => layers.mask)
  }, { ...options, raycaster: raycasters[0] })
  const firsts = raycasters.map((raycaster) => scene.intersectFirst(raycaster, options))
  const flat = (hit) => hit && { ...hit, object: hit.object.id }
  firsts.forEach((first, i) => {
    assert.ok(batch.objects[i] === (first?.object ?? null))
    assert.deepEqual(flat(batch.get(i)), flat(first))
    assert.equal(batch.distances[i], first?.distance ?? Infinity)
    assert.equal(batch.faceIndices[i], first?.faceIndex ?? -1)
    assert.equal(batch.instanceIds[i], first?.instanceId ?? first?.batchId ?? -1)
    assert.deepEqual([...batch.points.subarray(3 * i, 3 * i + 3)], [...(first?.point ?? [0, 0, 0])])
  })
  assert.equal(batch.hitCount, firsts.filter(Boolean).length)
}
