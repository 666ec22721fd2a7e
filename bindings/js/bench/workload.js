// The benchmark's mesh and rays.
import {
  BoxGeometry, BufferGeometry, Float32BufferAttribute, PlaneGeometry, Triangle, Vector3
} from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { seeded } from '../test/support/random.js'

/** One indexed geometry of all of an OBJ file's faces. three's own loader would drop the index. */
export function parseObj(text) {
  const [positions, indices] = [[], []]
  for (const line of text.split('\n')) {
    const [word, ...rest] = line.trim().split(/\s+/)
    if (word === 'v') positions.push(...rest.slice(0, 3).map(Number))
    if (word !== 'f') continue
    const corners = rest.map((corner) => parseInt(corner))
    const [first, ...others] = corners.map((n) => (n < 0 ? positions.length / 3 + n : n - 1))
    for (let i = 1; i < others.length; i++) indices.push(first, others[i - 1], others[i])
  }
  if (indices.length === 0) throw new Error('The file has no faces of the OBJ format.')
  const attribute = new Float32BufferAttribute(positions, 3)
  return new BufferGeometry().setAttribute('position', attribute).setIndex(indices)
}

/** A level scaled to 180 m across, and its arrays. */
export function sizedLevel(given) {
  const geometry = given.clone()
  geometry.computeBoundingBox()
  const factor = 180 / geometry.boundingBox.getSize(new Vector3()).length()
  geometry.scale(factor, factor, factor)
  const mesh = { vertices: geometry.attributes.position.array, indices: geometry.index.array }
  return { geometry, mesh }
}

/** Cosine bounces off random triangles, as in the C benchmark's incoherent rows. */
export function bounces(geometry, count) {
  const random = seeded(1)
  const [origins, directions] = [new Float32Array(3 * count), new Float32Array(3 * count)]
  geometry.computeBoundingBox()
  const lift = 5.55e-5 * geometry.boundingBox.getSize(new Vector3()).length()
  for (let i = 0; i < count; ) {
    const first = 3 * random.below(geometry.index.count / 3)
    const corners = geometry.index.array.subarray(first, first + 3)
    const triangle = new Triangle()
    triangle.setFromAttributeAndIndices(geometry.attributes.position, ...corners)
    const normal = triangle.getNormal(new Vector3())
    const scatter = new Vector3().copy(random.vector(-1, 1))
    if (normal.length() === 0 || scatter.length() > 1) continue
    triangle.getMidpoint(new Vector3()).addScaledVector(normal, lift).toArray(origins, 3 * i)
    scatter.normalize().add(normal).normalize().toArray(directions, 3 * i++)
  }
  return { origins, directions }
}

/** Rays from where a character stands over random floor triangles, going any way that is level. */
export function standingSweeps(geometry, count, { height, isFree }, { length, rise }) {
  const random = seeded(2)
  const rays = []
  for (let attempt = 0; rays.length < count; attempt++) {
    if (attempt === 1000 * count) throw new Error('The mesh has too little floor to stand on.')
    const first = 3 * random.below(geometry.index.count / 3)
    const triangle = new Triangle()
    const corners = geometry.index.array.subarray(first, first + 3)
    triangle.setFromAttributeAndIndices(geometry.attributes.position, ...corners)
    if (triangle.getNormal(new Vector3()).y < 0.9) continue
    const origin = triangle.getMidpoint(new Vector3()).add(new Vector3(0, height, 0))
    if (!isFree(origin)) continue
    const direction = new Vector3().copy(random.vector(-1, 1)).setY(0).normalize()
    direction.setY(random.vector(...rise).y).normalize()
    rays.push({ origin, direction, maxDistance: length })
  }
  return rays
}

/** A floor with steps and crates on it, for sweeps and walks when there is no level. */
export function makeYard() {
  const random = seeded(3)
  const crates = Array.from({ length: 400 }, () => {
    const { x, z } = random.vector(-45, 45)
    return new BoxGeometry(3, random.pick([0.4, 3]), 3).rotateY(x).translate(x, 0, z)
  })
  return mergeGeometries([new PlaneGeometry(100, 100, 50, 50).rotateX(-Math.PI / 2), ...crates])
}
