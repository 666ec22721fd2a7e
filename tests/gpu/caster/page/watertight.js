// No ray aimed at an edge or a vertex slips through a surface.
import { Shape, World } from 'rayprobe'
import { seeded } from 'support/random.js'
import { equal } from './check.js'
import { casterOf } from './device.js'
import { gridIndices, placeOf, reals, torus } from './worlds.js'

const COUNT = 16384

const pointAt = (values, index) => [...values.slice(3 * index, 3 * index + 3)]
const between = (a, b, share) => a.map((value, i) => value + (b[i] - value) * share)

function placed(matrix, [x, y, z]) {
  const along = (i) => matrix[i] * x + matrix[4 + i] * y + matrix[8 + i] * z
  return [0, 1, 2].map((i) => along(i) + matrix[12 + i])
}

/** `aim` gives each ray's start, and a point that it passes through. Every ray must hit. */
async function checkNoneEscapes(world, count, aim) {
  const pairs = Array.from({ length: count }, (_, i) => aim(i))
  const origins = Float32Array.from(pairs.flatMap(([from]) => from))
  const directions = Float32Array.from(pairs.flatMap(([, to]) => to), (to, i) => to - origins[i])
  const [rays, gpu] = [{ origins, directions }, casterOf(world)]
  equal(world.castBatch(rays, { inside: 'exit' }).hitCount, count)
  equal((await gpu.castBatch(rays, { inside: 'exit' })).hitCount, count)
  equal((await gpu.castAnyBatch(rays, { inside: 'exit' })).indexOf(0), -1)
}

/** The same for points of a shape's own space, as it stands and under each kind of transform. */
async function checkClosed(shape, aim) {
  const random = seeded(8)
  for (const place of [{}, ...[0, 1, 2, 3, 4].map((turn) => placeOf(random, turn, 50))]) {
    const world = new World()
    world.add({ id: 1, shape, ...place })
    const { matrix } = world.get(1)
    const count = place.position || place.matrix ? COUNT / 4 : COUNT
    await checkNoneEscapes(world, count, (i) => aim(random, i).map((at) => placed(matrix, at)))
  }
}

/** Rays from above at the seams and the corners of 8 by 8 tiles, `size` wide, from `corner` on. */
function checkSeams(world, corner, size) {
  const random = seeded(9)
  return checkNoneEscapes(world, COUNT, (i) => {
    const along = [i % 3 === 0, i % 3 === 1].map((isFree) =>
      corner + size * (isFree ? random.real(1, 7) : 1 + random.below(7))
    )
    const to = [along[0], 0, along[1]]
    const slant = i % 5 === 0 ? [0, 0] : reals(random, 2, -size, size)
    return [[to[0] + slant[0], size * random.real(2, 9), to[2] + slant[1]], to]
  })
}

function tiles(placeAt) {
  const world = new World()
  for (let id = 0; id < 64; id++) world.add({ id, ...placeAt(id % 8, Math.floor(id / 8)) })
  return world
}

const square = (x0, z0, x1, z1) =>
  Shape.mesh({ vertices: [x0, 0, z0, x1, 0, z0, x0, 0, z1, x1, 0, z1], indices: gridIndices(1, 1) })

export default {
  'no ray leaves a tetrahedron whose T-junction is stitched by a triangle with no area'() {
    const [A, B, C, D, M] = [0, 1, 2, 3, 4]
    const vertices = [0, 0, 0, 4, 0, 0, 2, 3, 1, 2, 1, 3, 1, 0, 0]
    const indices = [A, C, M, M, C, B, A, M, B, A, B, D, B, C, D, C, A, D]
    return checkClosed(Shape.mesh({ vertices, indices }), (random) => {
      const from = [2, 1, 1].map((middle) => middle + random.real(-0.2, 0.2))
      return [from, [random.real(0, 4), 0, 0]]
    })
  },

  'no ray leaves a closed mesh by an edge or a vertex'() {
    const { vertices, indices } = torus()
    return checkClosed(Shape.mesh({ vertices, indices }), (random, i) => {
      const first = 3 * random.below(indices.length / 3)
      const [a, b] = [i, i + 1].map((corner) => pointAt(vertices, indices[first + (corner % 3)]))
      const reach = Math.hypot(a[0], a[2])
      const from = [a[0] / reach, 0, a[2] / reach].map((value) => value + random.real(-0.1, 0.1))
      return [from, between(a, b, i % 4 ? random.real(0, 1) : 0)]
    })
  },

  'no ray leaves a hull by an edge or a vertex'() {
    const points = [1, 0, 0, 0, 1, 0, 0, 0, 1, -1, 0, 0, 0, -1, 0, 0, 0, -1]
    return checkClosed(Shape.hull({ points }), (random, i) => {
      const [a, b] = [i % 6, (i + 1 + random.below(2)) % 6].map((at) => pointAt(points, at))
      return [[...reals(random, 3, -0.2, 0.2)], between(a, b, i % 5 ? random.real(0, 1) : 0)]
    })
  },

  async 'no ray passes between tiles that are meshes of their own'() {
    const edge = (i) => Math.fround(0.7 * i - 3.1)
    const world = tiles((x, z) => ({ shape: square(edge(x), edge(z), edge(x + 1), edge(z + 1)) }))
    await checkSeams(world, -3.1, 0.7)
  },

  async 'no ray passes between tiles that are instances of one mesh, height field or box'() {
    const shapes = [
      square(0, 0, 2, 2),
      Shape.heightfield({ heights: new Float32Array(9), columns: 3, spacing: [1, 1] })
    ]
    for (const shape of shapes) {
      await checkSeams(tiles((x, z) => ({ shape, position: [2 * x - 5, 0, 2 * z - 5] })), -5, 2)
    }
    const [shape, scale] = [square(0, 0, 1, 1), 3]
    await checkSeams(tiles((x, z) => ({ shape, scale, position: [3 * x, 0, 3 * z] })), 0, 3)
    const box = Shape.box({ size: [2, 0.5, 2] })
    const at = (x, z) => [2 * x - 4, -0.25, 2 * z - 4]
    await checkSeams(tiles((x, z) => ({ shape: box, position: at(x, z) })), -5, 2)
  }
}
