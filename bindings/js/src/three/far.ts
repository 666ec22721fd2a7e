// Rays and meshes that are too far from the world's origin for floats. The world only finds
// candidates, with a ball as wide as its rounding, and each is then cast at about the ray itself.
import { Matrix3, Vector3 } from 'three'
import { type Hit, type Key, type ReadonlyWorld, Shape, World } from '../index.js'
import { MATRIX_SIZE } from './matrices.js'
import { findHits, reachOf, type UnitRay } from './rays.js'
import type { TrackedMesh } from './tracked-mesh.js'

/** Up to here, rounding to a float moves a point by under a thousandth. */
export const FAR = 2 ** 14

const ROUNDING = 2 ** -21 // Twice what the origin, the direction and a position can add up to.
const GROWTH = 16 // Of each stretch of the ray, so that the ball is never much wider than it must.
const ALL_LAYERS = 0xffffffff

const linear = new Matrix3()
const centre = new Vector3()
const position = new Vector3()

/**
 * The colliders that a ray may meet from `start` on.
 * @param reach The greatest coordinate of any collider's position.
 */
export function findCandidates(
  world: ReadonlyWorld,
  ray: UnitRay,
  start: number,
  reach: number
): Key[] {
  const found = new Map<string, Key>()
  const predicate = (id: number, part: number): boolean => !found.set(`${id} ${part}`, { id, part })
  const offset = ray.origin.length()
  let end = Math.max(offset, FAR) / GROWTH
  for (let from = Math.max(start, ray.minDistance); from <= ray.maxDistance; from = end) {
    while (end <= from) end *= GROWTH
    const radius = ROUNDING * (offset + end)
    const isLast = end >= Math.min(offset + 2 * reach, ray.maxDistance)
    const maxDistance = (isLast ? ray.maxDistance : end) + radius
    const ball = Shape.sphere({ radius })
    world.sweepAll(ball, { ...ray, minDistance: from, maxDistance }, { predicate })
    ball.dispose()
    if (isLast) break
  }
  return [...found.values()]
}

/** How far a ray surely goes before it meets a shape that is placed by `linear` and `position`. */
function findClearRun(shape: Shape, { origin, direction }: UnitRay): number {
  if (reachOf(centre.subVectors(position, origin)) < FAR / GROWTH) return 0
  const { min, max } = shape.info.bounds
  const radius = centre.copy(max).distanceTo(min) * Math.hypot(...linear.elements)
  centre.add(min).divideScalar(2).applyMatrix3(linear).add(position)
  return Math.max(centre.sub(origin).dot(direction) - radius, 0)
}

/** A world for one collider at a time. */
export class Bench {
  readonly #world = new World()

  /** Every hit on one part, whatever its layers. Distances and positions are in doubles. */
  findHits(tracked: TrackedMesh, part: number, ray: UnitRay): Hit[] {
    const shape = tracked.surfaceOf(part)?.shape
    if (!shape) return []
    linear.fromArray(tracked.places, MATRIX_SIZE * part)
    position.fromArray(tracked.places, MATRIX_SIZE * part + 9)
    const run = findClearRun(shape, ray)
    if (run > ray.maxDistance) return []

    // The ray starts at whatever rounding takes from the shape's position, so nothing is lost.
    position.sub(ray.origin).addScaledVector(ray.direction, -run)
    const matrix = [...linear.elements, ...position].map(Math.fround)
    const near = {
      origin: new Vector3().fromArray(matrix, 9).sub(position),
      direction: ray.direction,
      minDistance: Math.max(ray.minDistance - run, 0),
      maxDistance: ray.maxDistance - run,
      mask: ALL_LAYERS
    }
    const key = { id: tracked.id, part }
    this.#world.add({ ...key, shape, matrix })
    try {
      return findHits(this.#world, near).map((hit) => {
        hit.distance += run
        hit.position = ray.origin.clone().addScaledVector(ray.direction, hit.distance)
        return hit
      })
    } finally {
      this.#world.remove(key)
    }
  }

  dispose(): void {
    this.#world.dispose()
  }
}
