// Rays and meshes that are too far from the world's origin for floats. The world only finds
// candidates, with a ball as wide as its rounding, and each is then cast at about the ray itself.
import { Matrix3, Vector3 } from 'three'
import { type Hit, Shape, World } from '../index.js'
import { MATRIX_SIZE } from './matrices.js'
import { findHits, reachOf, SAME_DISTANCE, type UnitRay } from './rays.js'
import type { Surface } from './surface.js'
import type { TrackedMesh } from './tracked-mesh.js'

/** Up to here, rounding to a float moves a point by under a thousandth. */
export const FAR = 2 ** 14

export interface Candidate {
  tracked: TrackedMesh
  part: number
}

/** What a search needs to know of a world. */
interface Colliders {
  readonly world: World
  readonly byId: ReadonlyMap<number, TrackedMesh>
  /** The greatest coordinate of any collider's position, if that is beyond FAR. */
  readonly farReach: number
}

const ROUNDING = 2 ** -21 // Twice what the origin, the direction and a position can add up to.
const GROWTH = 16 // Of each stretch of the ray, so that the ball is never much wider than it must.
const ALL_LAYERS = 0xffffffff

const linear = new Matrix3()
const centre = new Vector3()
const position = new Vector3()

/** Leaves a part's matrix in `linear` and `position`. */
function readPlace({ places }: TrackedMesh, part: number): void {
  linear.fromArray(places, MATRIX_SIZE * part)
  position.fromArray(places, MATRIX_SIZE * part + 9)
}

/** How far a ray surely goes before it meets a part; infinitely far if it passes its sphere by. */
function findClearRun(tracked: TrackedMesh, part: number, { origin, direction }: UnitRay): number {
  const { center, radius } = (tracked.surfaceOf(part) as Surface).sphere
  readPlace(tracked, part)
  let squaredScale = 0
  for (const entry of linear.elements) squaredScale += entry * entry
  const reach = radius * Math.sqrt(squaredScale) * SAME_DISTANCE
  const along = centre.copy(center).applyMatrix3(linear).add(position).sub(origin).dot(direction)
  const isPassed = along < -reach || centre.addScaledVector(direction, -along).length() > reach
  return isPassed ? Infinity : Math.max(along - reach, 0)
}

/** The parts that a ray may meet from `start` on. */
export function findCandidates(colliders: Colliders, ray: UnitRay, start: number): Candidate[] {
  const { world, byId, farReach } = colliders
  const found = new Map<string, Candidate>()
  const predicate = (id: number, part: number): boolean => {
    const tracked = byId.get(id) as TrackedMesh
    if (findClearRun(tracked, part, ray) < Infinity) found.set(`${id} ${part}`, { tracked, part })
    return false
  }
  const offset = ray.origin.length()
  let end = Math.max(offset, FAR) / GROWTH
  for (let from = Math.max(start, ray.minDistance); from <= ray.maxDistance; from = end) {
    while (end <= from) end *= GROWTH
    const radius = ROUNDING * (offset + end)
    const isLast = end >= Math.min(offset + 2 * Math.max(farReach, FAR), ray.maxDistance)
    const maxDistance = (isLast ? ray.maxDistance : end) + radius
    const ball = Shape.sphere({ radius })
    world.sweepAll(ball, { ...ray, minDistance: from, maxDistance }, { predicate })
    ball.dispose()
    if (isLast) break
  }
  return [...found.values()]
}

/** A world for one collider at a time. */
export class Bench {
  readonly #world = new World()

  /** Every hit on one part, whatever its layers. Distances and positions are in doubles. */
  findHits(tracked: TrackedMesh, part: number, ray: UnitRay): Hit[] {
    const shape = tracked.surfaceOf(part)?.shape
    if (!shape) return []
    readPlace(tracked, part)
    const isNear = reachOf(centre.subVectors(position, ray.origin)) < FAR / GROWTH
    const run = isNear ? 0 : findClearRun(tracked, part, ray)
    if (run === Infinity || run > ray.maxDistance) return []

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
