// The shapes, worlds and rays of the tests.
import { Shape, World } from 'rayprobe'
import { seeded } from 'support/random.js'

export const reals = (random, count, low, high) =>
  Float32Array.from({ length: count }, () => random.real(low, high))

/** Two triangles for each cell of a grid whose vertices go row after row. */
export function gridIndices(columns, rows, vertexAt = (x, y) => y * (columns + 1) + x) {
  return Array.from({ length: columns * rows }, (_, cell) => {
    const [x, y] = [cell % columns, Math.floor(cell / columns)]
    return [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]].map(([i, j]) => vertexAt(x + i, y + j))
  }).flat()
}

/** A closed mesh around the circle of radius 1 in the XZ plane. */
export function torus(around = 16, across = 8) {
  const vertices = Array.from({ length: around * across }, (_, i) => {
    const u = (2 * Math.PI * (i % around)) / around
    const v = (2 * Math.PI * Math.floor(i / around)) / across
    const reach = 1 + 0.4 * Math.cos(v)
    return [reach * Math.cos(u), 0.4 * Math.sin(v), reach * Math.sin(u)]
  }).flat()
  const indices = gridIndices(around, across, (x, y) => (y % across) * around + (x % around))
  return { vertices: Float32Array.from(vertices), indices }
}

/** That torus, bound to two joints. */
export function skin(isMirrored = false) {
  const { vertices, indices } = torus()
  const shares = vertices.filter((_, i) => i % 3 === 0).map((x) => 0.5 + x / 3)
  const weights = [...shares].flatMap((share) => [1 - share, share])
  const jointIndices = weights.map((_, i) => i % 2)
  return Shape.skin({ vertices, indices, weights, jointIndices, joints: [0, 1], isMirrored })
}

export const SHAPES = {
  box: () => Shape.box({ size: [2, 1, 1.5] }),
  sphere: () => Shape.sphere({ radius: 1 }),
  capsule: () => Shape.capsule({ radius: 0.6, height: 1.5 }),
  cylinder: () => Shape.cylinder({ radius: 0.8, height: 2 }),
  'tapered cylinder': () => Shape.cylinder({ radiusTop: 0.4, radiusBottom: 1, height: 2 }),
  cone: () => Shape.cone({ radius: 1, height: 2 }),
  wedge: () => Shape.wedge({ size: [2, 1.5, 2] }),
  'corner wedge': () => Shape.cornerWedge({ size: [2, 2, 2] }),
  hull: () => Shape.hull({ points: reals(seeded(1), 90, -1, 1) }),
  'support function': () =>
    Shape.convex({ support: ({ x, y, z }) => [x, y, z].map((v) => (v < 0 ? -0.7 : 0.9)) }),
  mesh: () => Shape.mesh(torus()),
  'height field': () => {
    const heights = reals(seeded(2), 81, -0.2, 0.2).fill(NaN, 40, 41)
    return Shape.heightfield({ heights, columns: 9, spacing: [0.25, 0.25] })
  },
  skin: () => skin(),
  'mirrored skin': () => skin(true)
}

/** In turn: rotated, unevenly scaled, mirrored, sheared, and sheared and mirrored. */
export function placeOf(random, turn, reach) {
  const [position, rotation] = [random.vector(-reach, reach), random.rotation()]
  const scale = random.vector(0.5, 1.6)
  if (turn % 5 === 0) return { position, rotation }
  if (turn % 5 === 1) return { position, rotation, scale }
  if (turn % 5 === 2) return { position, rotation, scale: { ...scale, y: -scale.y } }
  const matrix = [...reals(random, 9, -0.4, 0.4), position.x, position.y, position.z]
  for (const i of [0, 4, 8]) matrix[i] += turn % 5 === 3 ? 1.2 : -1.2
  return { matrix }
}

/** Colliders of each shape in turn, within 6 units of zero. Each id has three parts. */
export function fill(world, shapes, count, idOf = (n) => n) {
  const random = seeded(count)
  for (let i = 0; i < count; i++) {
    const name = { id: idOf(Math.floor(i / 3)), part: [7, 0, 2 ** 32 - 1][i % 3] }
    const layers = 2 ** random.pick([0, 1, 15, 16, 31])
    world.add({ ...name, layers, shape: shapes[i % shapes.length], ...placeOf(random, i, 6) })
  }
  return world
}

export const everyShape = () => Object.values(SHAPES).map((make) => make())

export const mixedWorld = () => fill(new World(), everyShape(), 78)

/** From among those colliders, and from around them, with directions of all lengths. */
export function raysOf(count, seed = 3) {
  const random = seeded(seed)
  const origins = reals(random, 3 * count, -8, 8)
  const lengths = reals(random, count, -6, 6).map((power) => 10 ** power)
  const directions = origins.map((at, i) => (random.real(-5, 5) - at) * lengths[Math.floor(i / 3)])
  return { origins, directions }
}
