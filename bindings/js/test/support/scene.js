// A seeded scene of every type of shape, as the colliders of a scene file, and rays into it.
import { Shape, World } from 'rayprobe'

const list = Object.values

export function randomSolid(random) {
  const size = () => random.real(0.5, 3)
  const points = () => Array.from({ length: 12 }, () => list(random.vector(-2, 2)))
  return random.pick([
    () => ({ type: 'box', size: [size(), size(), size()] }),
    () => ({ type: 'wedge', size: [size(), size(), size()] }),
    () => ({ type: 'corner_wedge', size: [size(), size(), size()] }),
    () => ({ type: 'sphere', radius: size() }),
    () => ({ type: 'capsule', radius: size(), height: size() }),
    () => ({ type: 'cylinder', radius: size(), height: size() }),
    () => ({ type: 'cylinder', radius_top: size(), radius_bottom: size(), height: size() }),
    () => ({ type: 'cone', radius: size(), height: size() }),
    () => ({ type: 'hull', points: points() })
  ])()
}

function randomMesh(random) {
  const vertices = Array.from({ length: 20 }, () => list(random.vector(-3, 3)))
  const triangles = Array.from({ length: 30 }, () => [0, 0, 0].map(() => random.below(20)))
  return { type: 'mesh', vertices, triangles }
}

export function shapeOf({ type, size, radius, height, ...more }) {
  if (type === 'mesh') {
    return Shape.mesh({ vertices: more.vertices.flat(), indices: more.triangles.flat() })
  }
  if (type === 'hull') return Shape.hull({ points: more.points.flat() })
  if (type === 'sphere') return Shape.sphere({ radius })
  if (size) return Shape[type === 'corner_wedge' ? 'cornerWedge' : type]({ size })
  if (radius) return Shape[type]({ radius, height })
  return Shape.cylinder({ radiusTop: more.radius_top, radiusBottom: more.radius_bottom, height })
}

export function randomColliders(random, count) {
  return Array.from({ length: count }, (_, i) => ({
    id: 2 ** 40 + i,
    layers: 1 << random.below(3),
    position: list(random.vector(-20, 20)),
    rotation: list(random.rotation()),
    scale: [random.real(0.5, 2), random.real(-2, -0.5), random.real(0.5, 2)],
    ...(i % 3 ? randomSolid(random) : randomMesh(random))
  }))
}

export function worldOf(colliders) {
  const world = new World()
  const placed = colliders.map((collider) => ({ ...collider, shape: shapeOf(collider) }))
  world.addBatch(placed)
  for (const { shape } of placed) shape.dispose()
  return world
}

export function randomRays(random, count) {
  return Array.from({ length: count }, () => ({
    origin: list(random.vector(-20, 20)),
    direction: list(random.vector(-1, 1)),
    minDistance: random.pick([0, 0, 2]),
    maxDistance: random.real(5, 60),
    mask: 1 + random.below(7),
    ignoreId: 2 ** 40 + random.below(100)
  }))
}

export function batchOf(rays) {
  const column = (name) => rays.map((ray) => ray[name])
  return {
    origins: Float32Array.from(column('origin').flat()),
    directions: Float32Array.from(column('direction').flat()),
    minDistance: column('minDistance'),
    maxDistance: Float32Array.from(column('maxDistance')),
    mask: Uint32Array.from(column('mask')),
    ignoreId: column('ignoreId')
  }
}
