// A Raycaster's ray, and every place at which it meets the world's meshes.
import { type Raycaster, Vector3 } from 'three'
import { type Hit, RayprobeError, type ReadonlyWorld } from '../index.js'

/** In doubles, from a world's origin. */
export interface UnitRay {
  origin: Vector3
  direction: Vector3
  minDistance: number
  maxDistance: number
  mask: number
}

/** Two triangles can put the same point of their shared edge a rounding apart. */
export const SAME_DISTANCE = 1 + 2 ** -22

const MOST_COORDINATE = 2 ** 100

export function checkRaycaster(raycaster: Raycaster): void {
  if (raycaster?.ray && raycaster.layers) return
  throw new RayprobeError('argument', 'raycaster must be a three.js Raycaster')
}

export function reachOf({ x, y, z }: Vector3): number {
  return Math.max(Math.abs(x), Math.abs(y), Math.abs(z))
}

/** Returns `target`, or null if nothing can be hit. As in three.js, a limit of NaN is none. */
export function readRay(raycaster: Raycaster, origin: Vector3, target: UnitRay): UnitRay | null {
  const { ray, near, far, layers } = raycaster
  const length = ray.direction.length()
  target.origin.subVectors(ray.origin, origin)
  target.direction.copy(ray.direction).divideScalar(length)
  target.minDistance = near > 0 ? near : 0
  target.maxDistance = Number.isNaN(far) ? Infinity : far
  target.mask = layers.mask >>> 0
  const isInRange = reachOf(target.origin) + target.minDistance < MOST_COORDINATE
  const isValid = isInRange && length > 0 && length < Infinity
  return isValid && target.minDistance <= target.maxDistance ? target : null
}

export function emptyRay(): UnitRay {
  const [origin, direction] = [new Vector3(), new Vector3()]
  return { origin, direction, minDistance: 0, maxDistance: 0, mask: 0 }
}

/**
 * Each crossing, nearest first. A ray exactly on the border of a floor or the edge of a box may
 * cross nothing, yet Raycaster and `cast` both hit it. So each collider's first touch is added.
 */
export function findHits(world: ReadonlyWorld, ray: UnitRay): Hit[] {
  const touches = world.castAll(ray)
  if (touches.length === 0) return touches
  const hits = world.castThrough(ray)
  const crossings = hits.length
  // Both lists are in order of distance, so a touch's crossing is among the few that are as far.
  let first = 0
  for (const touch of touches) {
    while (first < crossings && distanceAt(hits, first) * SAME_DISTANCE < touch.distance) first++
    let isCrossed = false
    for (let i = first; i < crossings && !isCrossed; i++) {
      const { id, part, distance } = hits[i] as Hit
      if (distance > touch.distance * SAME_DISTANCE) break
      isCrossed = id === touch.id && part === touch.part
    }
    if (!isCrossed) hits.push(touch)
  }
  if (hits.length === crossings) return hits
  return hits.sort((a, b) => a.distance - b.distance || a.id - b.id || a.part - b.part)
}

const distanceAt = (hits: Hit[], index: number): number => (hits[index] as Hit).distance
